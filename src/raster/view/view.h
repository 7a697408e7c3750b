// Views and draws, in the form that one frame's kernels need.
//
// Clip space here is in pixels: x/w and y/w are a place on the surface, y down. Depth, z/w, runs from 1 at
// the near plane to 0 at the far one, which is where floats are densest.
#pragma once

#include "raster/grid.h"
#include "raster/raster.h"
#include "raster/view/clip.h"
#include "raster/view/lamp.h"
#include "raster/view/sampling.h"
#include "raster/view/shadow.h"

// Draws with equal shaders are shaded together.
struct shader {
	const struct raster_material *material;
	float opacity;
	uint8_t primitive; // enum raster_primitive
	bool has_normals, has_colors;
	bool blends_by_alpha;
};

struct draw {
	float to_clip[4][4];
	struct raster_affine to_eye;
	struct raster_affine normal_to_eye; // to no particular scale
	struct shader shader;
	const struct raster_mesh *mesh;
	bool mirrored, flattened;
	bool blended, writes_depth;
	bool is_ordered; // drawn in its turn, after the z-buffer has chosen among the rest
	bool shows_behind; // its depth test may pass where something is nearer
	bool is_smooth, is_stippled; // of lines
	bool is_aliased; // its lines are a whole number of pixels high or wide, rather than rectangles
	float radius; // half the size of its points, or half the width of its lines, in pixels
	bool tests_alpha;
	float distance; // of the middle, along the view direction
	// If it is stippled: which worker's WORKER_PHASES has its lines', and from where.
	uint8_t phase_owner;
	uint32_t first_phase;
	// If a BSP tree has ranked its triangles, the same for WORKER_RANKS.
	bool is_ranked;
	uint8_t rank_owner;
	uint32_t first_rank;
};

struct view {
	const struct raster_view *source;
	struct area area; // the part on the surface
	struct area tiles;
	size_t first_bin;
	float projection[4][4];
	struct lamps lamps;
	float eye[4]; // in eye space: the origin, or with a last 0 the direction of a parallel camera
	bool is_flipped; // by a window that runs backwards
	struct sampling sampling;
	const struct shadow_map *shadows; // one for each light, or NULL if none casts any
	struct shadow *shadow; // if this view draws a map, and no colours
	struct draw *draws; // each is filled in when it is binned
};

// The part of view_prepare() that needs only view->source's camera.
void view_set_projection(struct view *view, struct raster_rect rect);
// Needs view->lamps to have room.
void view_prepare(struct view *view, struct raster_rect rect);
void draw_prepare(struct draw *draw, const struct view *view, const struct raster_draw *source);
// Gives view->eye in the mesh's own space, unless the draw is flattened.
void draw_find_eye(const struct draw *draw, const struct view *view, float eye[4]);
void draw_find_clip_planes(const struct draw *draw, const struct view *view, struct clip_planes *planes);

static inline const struct raster_draw *draw_source(const struct draw *draw, const struct view *view) {
	return &view->source->draws[draw - view->draws];
}

static inline const struct raster_state *draw_state(const struct draw *draw) {
	return &draw->shader.material->state;
}

static inline bool shader_equal(const struct shader *a, const struct shader *b) {
	return a->material == b->material && a->opacity == b->opacity && a->primitive == b->primitive &&
		a->has_normals == b->has_normals && a->has_colors == b->has_colors &&
		a->blends_by_alpha == b->blends_by_alpha;
}
