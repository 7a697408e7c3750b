// Views and draws, in the form that one frame's kernels need.
//
// Clip space here is in pixels: x/w and y/w are a place on the surface, y down. Depth, z/w, runs from 1 at
// the near plane to 0 at the far one, which is where floats are densest.
#pragma once

#include "raster/grid.h"
#include "raster/lamp.h"
#include "raster/raster.h"
#include "raster/shadow.h"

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
	bool blended; // and so writes no depth
	bool tests_alpha;
	float distance; // of the middle, along the view direction
};

struct view {
	const struct raster_view *source;
	struct area area; // the part on the surface
	struct area tiles;
	size_t first_bin;
	float focal_length, center_x, center_y; // in pixels
	float projection[4][4];
	struct lamps lamps;
	const struct shadow_map *shadows; // one for each light, or NULL if none casts any
	struct draw *draws; // each is filled in when it is binned
};

// Needs view->lamps to have room.
void view_prepare(struct view *view, struct raster_rect rect);
void draw_prepare(struct draw *draw, const struct view *view, const struct raster_draw *source);
// Where the viewer is in the mesh's own space, unless the draw is flattened.
void draw_find_eye(const struct draw *draw, float eye[3]);

static inline bool shader_equal(const struct shader *a, const struct shader *b) {
	return a->material == b->material && a->opacity == b->opacity && a->primitive == b->primitive &&
		a->has_normals == b->has_normals && a->has_colors == b->has_colors &&
		a->blends_by_alpha == b->blends_by_alpha;
}

// How far a primitive reaches past its vertices, in pixels.
static inline float shader_reach(const struct shader *shader) {
	if (shader->primitive != RASTER_POINTS) {
		return shader->primitive == RASTER_LINES ? 0.5f : 0;
	}
	float size = shader->material->point_size;
	return size > 0 ? MIN(size, RASTER_MAX_POINT_SIZE) / 2 : 0;
}
