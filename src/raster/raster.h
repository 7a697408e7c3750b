// The rasterizer: pure computation, from meshes, paths and paints to a surface of pixels.
//
// Callers validate. Sizes are within the limits below and indices are in range; any float is safe.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "raster/material.h"
#include "raster/page/paint.h"
#include "vector/outline.h"

struct pool;

enum {
	RASTER_MAX_SURFACE_SIZE = 8192,
	RASTER_MAX_POINT_SIZE = 256, // and width of a line
	RASTER_MAX_CLIP_PLANES = 6,
	RASTER_MAX_SHADOWS = 8, // in one view; later lights cast none
	RASTER_MAX_SHADOW_SIZE = 4096,
	RASTER_MAX_PRIMITIVES = 1 << 26, // in one mesh
};

// Meshes are immutable, and may be created on any thread.

// The value is the number of vertices that one primitive takes.
enum raster_primitive { RASTER_POINTS = 1, RASTER_LINES = 2, RASTER_TRIANGLES = 3 };

struct raster_mesh_data {
	enum raster_primitive primitive;
	size_t vertex_count;
	const float *positions; // 3 each
	const float *normals; // 3 each; without them, triangles are flat and the rest face the viewer
	const float *uvs; // 2 each, or NULL
	const float *colors; // 4 each, or NULL
	size_t index_count;
	const uint32_t *indices; // NULL takes the vertices in order
	const float *uvs2; // 2 each, or NULL
	const float *ws; // the third texture coordinate: 1 each, or NULL
	bool is_strip; // a line that starts where the one before it ends carries on its stipple
};

struct raster_box {
	float min[3], max[3];
};

// Copies the data. Returns NULL when out of memory, or once *cancel (optional) is set.
struct raster_mesh *raster_mesh_create(const struct raster_mesh_data *data, const atomic_bool *cancel);
// The same, but much quicker, for data that differs from `mesh`'s only in the values of its vertices.
struct raster_mesh *raster_mesh_refit(const struct raster_mesh *mesh, const struct raster_mesh_data *data);
// Quicker still, from the second time on, if few vertices differ. `changed` says for each whether it may.
struct raster_mesh *raster_mesh_patch(
	const struct raster_mesh *mesh, const struct raster_mesh_data *data, const bool *changed);
// A mesh that came from raster_mesh_refit() can also change in place, while it is not being drawn, with no
// allocation. It takes the positions and the normals of `data`. Deform each of its parts, on any threads, and
// then finish.
size_t raster_mesh_part_count(const struct raster_mesh *mesh);
void raster_mesh_deform_part(struct raster_mesh *mesh, const struct raster_mesh_data *data, size_t part);
void raster_mesh_finish_deforming(struct raster_mesh *mesh);
void raster_mesh_destroy(struct raster_mesh *mesh);
// An empty mesh has min > max.
struct raster_box raster_mesh_bounds(const struct raster_mesh *mesh);

// What to draw. The caller owns all of it, and leaves it alone during raster_render().

// The top three rows of a matrix that multiplies column vectors: rows[i][3] is the translation.
struct raster_affine {
	float rows[3][4];
};

// Where depths are equal, the earlier draw shows, and within a draw the earlier primitive.
struct raster_draw {
	const struct raster_mesh *mesh; // NULL draws nothing
	const struct raster_material *material;
	struct raster_affine to_world; // a mirroring one keeps the outside of the mesh in front
	float opacity; // below 1, the draw is blended whatever its material says
	bool casts_no_shadow; // nor do lines, points, and what is less than half opaque
};

// As in glFrustum, on the near plane, or as in glOrtho.
struct raster_window {
	float left, right, bottom, top;
};

struct raster_camera {
	struct raster_affine to_eye; // from the world
	float fov; // vertical, in degrees, between 0 and 180
	float near, far; // near < far, and 0 < near unless it is parallel
	struct raster_window window; // fills the view; if left equals right, `fov` gives it
	bool is_parallel; // orthographic or oblique; needs a window
	float shear[2]; // if parallel: what is d in front of the camera shows d times this further right and up
};

enum raster_resolve {
	RASTER_RESOLVE_BOX,
	RASTER_RESOLVE_TENT, // two pixels wide: the mean of four shifted pictures, of at least 4 samples each
};

struct raster_view {
	int samples; // 1, 2, 4 or 8
	float opacity; // of the finished view as a whole
	struct raster_camera camera;
	float ambient[3];
	const struct raster_light *lights;
	size_t light_count;
	const struct raster_draw *draws;
	size_t draw_count;
	bool supersamples; // shades every sample
	enum raster_resolve resolve;
	float clip_planes[RASTER_MAX_CLIP_PLANES][4]; // in the world; what has ax + by + cz + d >= 0 is kept
	int clip_plane_count;
	struct raster_environment environment;
};

// In pixels. It may reach outside the surface, by up to 2^24.
struct raster_rect {
	int x, y, width, height;
};

enum raster_item_kind {
	RASTER_ITEM_COAT, // the colour, then a view if there is one, over the whole rectangle
	RASTER_ITEM_PATH,
	RASTER_ITEM_BOX,
	RASTER_ITEM_GLYPHS,
	// What is between a beginning and its end is drawn by itself, and then laid over what came before.
	// If a mask begins in between, what follows that says how much of the group shows. Only the
	// beginning's rectangle counts, and it clips the group at no cost.
	RASTER_ITEM_BEGIN_GROUP,
	RASTER_ITEM_BEGIN_MASK,
	RASTER_ITEM_END_GROUP,
};

// Coverage is the mean winding over a pixel, put through the rule. That is the exact area, except in a pixel
// that has more than two windings, or two that are not neighbours.
struct raster_path {
	const struct path *path;
	struct matrix matrix;
	const struct stroke *stroke; // NULL fills it
	bool is_even_odd, is_aliased;
};

// An upright rounded rectangle, which needs no path.
struct raster_rounded_box {
	struct bounds bounds;
	float radii[4]; // clockwise from the top left; they fit
	float border; // above 0, only so much inside its edge is drawn
	float blur; // a standard deviation, and it reaches 3 * blur + 1; only with no border
};

// Coverage, a byte for each pixel, in whatever layout the kernels read fastest. Immutable.
// The path is filled by the non-zero rule, and `rect` is the part of the plane that the mask holds, no
// larger than a surface. Any thread may call it. Returns NULL when out of memory.
struct raster_mask *raster_mask_create(
	const struct path *path, const struct matrix *matrix, struct raster_rect rect);
void raster_mask_destroy(struct raster_mask *mask);

struct raster_glyph {
	const struct raster_mask *mask;
	int x, y; // of its top left pixel
};

// Blurs are standard deviations in pixels. A group needs its items within raster_blur_reach() of a redrawn
// pixel.
struct raster_group {
	float opacity, grayscale;
	float blur;
	struct {
		struct point offset;
		float blur, color[4];
	} shadow; // none if its alpha is 0
	// These are for a group with no blur or shadow. An isolated one is drawn by itself whatever its opacity,
	// and may then be added to what is under it rather than laid over that.
	bool is_isolated, is_added;
};

enum { RASTER_MAX_BLUR = 512 }; // of a group; more counts as this

int raster_blur_reach(float blur);

enum { RASTER_MAX_GROUP_DEPTH = 256 };

struct raster_item {
	enum raster_item_kind kind;
	struct raster_rect rect; // nothing outside it changes; the tighter, the faster
	float color[4]; // alpha not premultiplied; with a paint, only the alpha counts
	const struct raster_paint *paint; // or NULL
	const struct raster_view *view; // or NULL
	union {
		struct raster_path path;
		struct raster_rounded_box box;
		struct {
			const struct raster_glyph *items;
			size_t count;
		} glyphs;
		struct raster_group group;
		bool masks_by_luminance; // rather than by alpha
	};
};

// XRGB8888, with X written as 0xff. Pixels are written once and never read.
struct raster_surface {
	void *pixels; // aligned to 4 bytes, like the pitch; 64 is fastest
	int width, height;
	size_t pitch; // in bytes
	bool has_alpha; // premultiplied ARGB8888 instead, which starts clear rather than black
};

enum raster_format {
	RASTER_XRGB8888,
	RASTER_RGB565, // with ordered dithering; aligned to 2 bytes
};

// Of the picture, clockwise, on its way into a target.
enum raster_rotation { RASTER_ROTATE_0, RASTER_ROTATE_90, RASTER_ROTATE_180, RASTER_ROTATE_270 };

// A display's buffer, which shows a rectangle of the picture. raster/target.h has its geometry.
struct raster_target {
	struct raster_surface surface; // as it lies in memory, with no alpha
	enum raster_format format;
	enum raster_rotation rotation;
	struct raster_rect rect; // within the picture; scaled to fit between black bars if its size differs
	// Only if it is scaled: raster_target_copy_size() bytes, which the caller keeps from job to job. All of a
	// display's buffers may share them.
	void *copy;
};

enum raster_stage {
	RASTER_STAGE_BIN, // cull draws and clusters, and sort them into tiles
	RASTER_STAGE_COVER, // transform, set up and depth-test primitives
	RASTER_STAGE_SHADE,
	RASTER_STAGE_STORE, // resolve and write out
	RASTER_STAGE_COUNT,
};

enum raster_counter {
	RASTER_CLUSTERS, // in the draws whose bounds are in view
	RASTER_CLUSTERS_CULLED, // by frustum or normal cone
	RASTER_CLUSTER_VISITS, // one for each tile that a cluster reaches
	RASTER_CLUSTER_VISITS_OCCLUDED,
	RASTER_PRIMITIVES_SET_UP, // once per tile, like the next
	RASTER_PRIMITIVES_SHADED,
	RASTER_FRAGMENTS_SHADED, // one for each pixel and primitive
	RASTER_LANES_SHADED, // fragments, and the idle lanes beside them
	RASTER_TILES_SURROUNDED, // by one primitive, in front of all before it
	RASTER_SHADOW_MAPS_DRAWN,
	RASTER_COUNTER_COUNT,
};

struct raster_stats {
	uint64_t stage_ns[RASTER_STAGE_COUNT]; // summed over threads
	uint64_t counters[RASTER_COUNTER_COUNT];
};

// The names of the instruction sets that this build and CPU can run, best first; NULL past the last.
const char *raster_isa_name(size_t index);

// Draws on the pool's threads. `isa` is NULL for the best one.
// Returns NULL with errno set to ENOMEM, or to ENOTSUP if raster_isa_name() does not list `isa`.
struct raster *raster_create(struct pool *pool, const char *isa);
void raster_destroy(struct raster *raster);
const char *raster_isa(const struct raster *raster);

enum { RASTER_TILE_SIZE = 64 };

struct raster_job {
	const struct raster_item *items; // painted in order, over black
	size_t item_count;
	struct raster_surface surface;
	// Optional: a byte for each tile, row by row. Tiles with 0 are left alone, and the rest come out as in a
	// whole picture, even if items whose rectangles miss them are left out.
	const uint8_t *tiles;
	const struct raster_surface
		*backdrop; // optional, of the same size: the items are painted over it instead
	const atomic_bool *cancel; // optional
	struct raster_stats *stats; // optional; added to, at a small cost in time
	// Optional: tiles are stored in these instead, and `surface` gives only the picture's size. A tile that
	// none of them shows is not drawn.
	const struct raster_target *targets;
	size_t target_count;
};

// Returns 0, -ECANCELED or -ENOMEM; after a failure the surface holds no whole picture.
// The picture does not depend on the number of threads. Working memory is kept for the next call.
int raster_render(struct raster *raster, const struct raster_job *job);
