#include "raster/kernels/box.h"

#include <math.h>

#include "raster/kernels/brush.h"

// A rounded corner within a strip. Distances are outwards from the centre of its circle, up to the radius.
struct corner {
	vf near, far; // across, of the sides of each pixel
	vf near_height, far_height; // of the circle at those
	float radius, center_y, direction;
	uint64_t rows; // in which it takes anything away
};

// A rounded rectangle within a strip.
struct slice {
	vf widths;
	float top, bottom;
	uint64_t changes; // the rows that may differ from the one above
	int corner_count;
	struct corner corners[4];
};

struct strip {
	vf strengths;
	int slice_count;
	struct slice slices[2]; // the box, and the hole in a border
};

// NaN gives `low`.
INLINE float clamp(float value, float low, float high) {
	value = value > low ? value : low;
	return value < high ? value : high;
}

INLINE vf vf_between(vf value, vf low, vf high) {
	return vf_min(vf_max(value, low), high);
}

// The rows that reach between two heights, and `more` after them.
INLINE uint64_t rows_around(float a, float b, int more) {
	int top = (int)clamp(MIN(a, b), 0, TILE_SIZE), bottom = (int)clamp(MAX(a, b) + 1, 0, TILE_SIZE);
	return rows_between(top, MIN(bottom + more, TILE_SIZE));
}

INLINE vf circle_height(float radius, vf across) {
	return vf_sqrt((radius - across) * (radius + across));
}

INLINE void add_corner(struct slice *slice, struct bounds box, int index, float radius, vf lefts, vf rights) {
	bool is_right = index == 1 || index == 2, is_bottom = index >= 2;
	float center_x = is_right ? box.right - radius : box.left + radius;
	if (!(radius > 0 && (is_right ? rights[LANES - 1] > center_x : lefts[0] < center_x))) {
		return;
	}
	struct corner *corner = &slice->corners[slice->corner_count];
	corner->radius = radius;
	corner->center_y = is_bottom ? box.bottom - radius : box.top + radius;
	corner->direction = is_bottom ? 1 : -1;
	corner->near = vf_clamp(is_right ? lefts - center_x : center_x - rights, 0, radius);
	corner->far = vf_clamp(is_right ? rights - center_x : center_x - lefts, 0, radius);
	corner->near_height = circle_height(radius, corner->near);
	corner->far_height = circle_height(radius, corner->far);
	float low = corner->center_y + corner->direction * corner->far_height[is_right ? LANES - 1 : 0];
	float high = corner->center_y + corner->direction * corner->near_height[is_right ? 0 : LANES - 1];
	corner->rows = rows_around(low, is_bottom ? box.bottom : box.top, 0);
	slice->changes |= rows_around(low, high, 1);
	slice->corner_count += corner->rows != 0;
}

static void slice_box(struct slice *slice, const struct raster_rounded_box *box, int x) {
	struct bounds bounds = box->bounds;
	vf columns = vf_from(vi_lanes() + x);
	vf lefts = vf_clamp(columns, bounds.left, bounds.right),
	   rights = vf_clamp(columns + 1, bounds.left, bounds.right);
	slice->widths = rights - lefts;
	slice->top = bounds.top;
	slice->bottom = bounds.bottom;
	slice->changes = rows_around(bounds.top, bounds.top, 1) | rows_around(bounds.bottom, bounds.bottom, 1);
	slice->corner_count = 0;
	unrolled (i, 4) {
		add_corner(slice, bounds, i, box->radii[i], lefts, rights);
	}
}

// The area of each pixel that is outside the circle: what is outside its chord, less the sliver on that.
INLINE vf corner_cut(const struct corner *corner, float top, float bottom) {
	float radius = corner->radius;
	float a = clamp((top - corner->center_y) * corner->direction, 0, radius);
	float b = clamp((bottom - corner->center_y) * corner->direction, 0, radius);
	vf low = vf_splat(MIN(a, b)), high = vf_splat(MAX(a, b));
	vf enter_x = vf_between(circle_height(radius, high), corner->near, corner->far);
	vf leave_x = vf_between(circle_height(radius, low), corner->near, corner->far);
	vf enter_y = vf_between(corner->near_height, low, high),
	   leave_y = vf_between(corner->far_height, low, high);
	vf run = leave_x - enter_x, fall = enter_y - leave_y, chord_squared = run * run + fall * fall;
	vf chord_share = vf_sqrt(chord_squared) * (1 / radius);
	vf sliver = chord_squared * chord_share * (1 / 12.0f + chord_share * chord_share * (1 / 116.0f));
	return (corner->far - leave_x) * (high - low) + run * (high - (enter_y + leave_y) * 0.5f) - sliver;
}

INLINE vf slice_coverage(const struct slice *slice, int y) {
	float top = clamp((float)y, slice->top, slice->bottom),
		  bottom = clamp((float)y + 1, slice->top, slice->bottom);
	vf coverage = slice->widths * (bottom - top);
	for (int i = 0; i < slice->corner_count; i++) {
		if (slice->corners[i].rows >> y & 1) {
			coverage -= corner_cut(&slice->corners[i], top, bottom);
		}
	}
	return coverage;
}

INLINE vi strip_share(void *context, int y) {
	const struct strip *strip = context;
	vf coverage = slice_coverage(&strip->slices[0], y);
	if (strip->slice_count > 1) {
		coverage -= slice_coverage(&strip->slices[1], y);
	}
	return vi_round(vf_clamp(coverage, 0, 1) * strip->strengths);
}

static struct raster_rounded_box inset_box(const struct raster_rounded_box *box, float inset, int x, int y) {
	struct bounds bounds = box->bounds;
	struct raster_rounded_box inner = { .bounds = { bounds.left - (float)x + inset,
											bounds.top - (float)y + inset, bounds.right - (float)x - inset,
											bounds.bottom - (float)y - inset } };
	for (int i = 0; i < 4; i++) {
		inner.radii[i] = box->radii[i] - inset;
	}
	return inner;
}

static bool has_area(struct bounds bounds) {
	return bounds.left < bounds.right && bounds.top < bounds.bottom;
}

static bool box_contains(const struct raster_rounded_box *box, float inset, struct area area) {
	struct bounds bounds = box->bounds;
	// Clockwise from the left, so that corner i is between sides i and i + 1.
	float margins[] = { (float)area.left - bounds.left, (float)area.top - bounds.top,
		bounds.right - (float)area.right, bounds.bottom - (float)area.bottom };
	bool contains = true;
	unrolled (i, 4) {
		float radius = box->radii[i], a = radius - margins[i], b = radius - margins[(i + 1) % 4];
		contains = contains && margins[i] >= inset &&
			(a <= 0 || b <= 0 || a * a + b * b <= (radius - inset) * (radius - inset));
	}
	return contains;
}

enum extent box_extent(const struct raster_rounded_box *box, struct area area) {
	if (box->border > 0) {
		return box_contains(box, box->border, area) ? COVERS_NONE : COVERS_PART;
	}
	bool covers = box->blur > 0 ? area_contains(soft_box_middle(box), area) : box_contains(box, 0, area);
	return covers ? COVERS_ALL : COVERS_PART;
}

static void draw_soft(struct ink ink, const int32_t *levels) {
	for (int x = ink.area.left & -LANES; x < ink.area.right; x += LANES) {
		vf scale = ink_strengths(&ink, x) / 255;
		for (int at = ink.area.top * TILE_SIZE + x; at < ink.area.bottom * TILE_SIZE; at += TILE_SIZE) {
			ink_vector(&ink, at, vi_round(vf_from(vi_load(levels + at)) * scale));
		}
	}
}

// The columns, as `left` and `right`, in which neither a side nor a corner is.
static struct area find_middle(const struct raster_rounded_box *box, struct area area) {
	float left = MAX(MAX(box->radii[0], box->radii[3]), MAX(box->border, 0));
	float right = MAX(MAX(box->radii[1], box->radii[2]), MAX(box->border, 0));
	area.left = (int)ceilf(clamp(box->bounds.left + left, (float)area.left, TILE_SIZE));
	area.right = (int)clamp(box->bounds.right - right, 0, (float)area.right);
	return area;
}

void box_draw(const struct raster_rounded_box *box, int x, int y, const struct ink *ink, int32_t *spare) {
	if (box->blur > 0 && !(box->border > 0)) {
		soft_box_cover(box, area_move(ink->area, x, y), spare);
		draw_soft(*ink, spare);
		return;
	}
	struct raster_rounded_box shapes[] = { inset_box(box, 0, x, y), inset_box(box, box->border, x, y) };
	if (!has_area(shapes[0].bounds)) {
		return;
	}
	struct strip strip;
	strip.slice_count = box->border > 0 && has_area(shapes[1].bounds) ? 2 : 1;
	shapes[0].border = box->border;
	struct area middle = find_middle(&shapes[0], ink->area);
	for (int left = ink->area.left & -LANES, count; left < ink->area.right; left += count * LANES) {
		count = left >= middle.left ? MAX((middle.right - left) / LANES, 1) : 1;
		uint64_t changes = 0;
		for (int i = 0; i < strip.slice_count; i++) {
			slice_box(&strip.slices[i], &shapes[i], left);
			changes |= strip.slices[i].changes;
		}
		strip.strengths = ink_strengths(ink, left);
		ink_strips(ink, left, count, changes, strip_share, &strip);
	}
}
