// Shadow maps: what each light that casts shadows sees of a view, drawn before the view is.
#pragma once

#include "base/array.h"
#include "raster/raster.h"

struct view;

struct shadow_map {
	const float *depths; // in padded rows; greater is nearer, and 0 is empty. NULL is no shadow.
	const float *bounds; // for each row of blocks: how near each comes, and then how far each goes
	int size, stride;
	bool is_parallel;
	float lift; // how far a place is moved off its surface before it is looked up, at a w of 1
	float from_eye[4][4]; // gives (x, y, depth, 1) times w, with x and y in texels
};

// A map, and the view that draws it. It is kept from one pass to the next, for as long as it would come out
// the same.
struct shadow {
	struct raster_view view;
	int size;
	uint64_t wanted, drawn; // digests of what the map is to show, and of what it does
	struct array draws, materials; // of the view
	struct array depths, bounds;
	struct array is_clear; // a bool for each tile of `depths`
};

// Zeroed is empty.
struct shadows {
	struct array items; // of struct shadow; the first `used` are this pass's
	size_t used;
	struct array maps; // of struct shadow_map: one for each light of each view that has shadows
};

// Starts a pass whose views have so many lights. These two return false when out of memory.
bool shadows_begin(struct shadows *shadows, size_t lights);
// Sets view->shadows. The maps that are wanted but not drawn are then the caller's to draw.
bool shadows_add_view(struct shadows *shadows, struct view *view, struct raster_rect rect);
void shadows_finish(struct shadows *shadows);

static inline struct shadow *shadows_at(const struct shadows *shadows, size_t index) {
	return (struct shadow *)shadows->items.items + index;
}

// One cache line more than a row keeps a column from crowding into a few sets of the cache.
static inline int shadow_stride(int size) {
	return size + 16;
}
