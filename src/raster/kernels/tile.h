// Everything that a worker holds while it draws a view in a tile, small enough to stay in its cache.
#pragma once

#include "raster/kernels/canvas.h"
#include "raster/kernels/pairs.h"
#include "raster/kernels/planes.h"

enum {
	PATCHES_PER_VECTOR = LANES * TILE_BLOCKS, // at most, from one vector of shapes
	PENDING_PATCHES = 1024, // are enough to be worth shading
};

struct tile {
	struct pass *pass;
	struct worker *worker;
	const struct view *view;
	const struct array *visits; // struct keyed, in the order of drawing
	const struct draw *draw; // of the shapes
	struct tile_frame frame;
	size_t pending_count;
	bool paints_pending; // rather than blending them
	bool has_colorless; // some patches of the z-buffer only hide others
	struct edges edges;
	struct line_planes lines;
	struct pairs pairs;
	struct group group;
	struct batch batch;
	struct shapes shapes;
	struct canvas canvas;
	struct patch pending[PENDING_PATCHES + PATCHES_PER_VECTOR]; // to blend, or to test against a cutoff
	struct depth_buffer depth;
};

// Leaves the view, over `under`, in the worker's canvas. Returns false if it has nothing to add to `under`.
bool tile_draw_view(struct pass *pass, struct worker *worker, const struct view *view,
	struct tile_frame frame, const struct layer *under) PER_ISA(tile_draw_view);

// Draws a tile of view->shadow. They are numbered row by row.
void tile_draw_shadow(struct pass *pass, struct worker *worker, const struct view *view, size_t index)
	PER_ISA(tile_draw_shadow);

// Fills tile->shapes, with none if the cluster is hidden, and returns its draw.
const struct draw *assemble_visit(struct tile *tile, size_t index) PER_ISA(assemble_visit);
// These three are in blend.c. The first readies the tile for an ordered draw.
void blend_begin_draw(struct tile *tile, const struct draw *draw) PER_ISA(blend_begin_draw);
// Adds to tile->pending what passes the draw's tests, of the vector of tile->shapes that starts at `first`.
void blend_cover(struct tile *tile, int first) PER_ISA(blend_cover);
// Covers tile->shapes in order. Some of their patches may be left pending.
void blend_shapes(struct tile *tile) PER_ISA(blend_shapes);
void blend_pending(struct tile *tile) PER_ISA(blend_pending);
