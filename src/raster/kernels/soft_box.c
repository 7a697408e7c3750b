// A blurred rectangle is the product of two blurred intervals. A rounded one is that, less a few thin
// rectangles for what each corner cuts away.
#include "raster/kernels/brush.h"
#include "raster/kernels/paint.h"

enum { MAX_SLICES = 4096 };

struct softness {
	double deviation, reach;
};

// A pixel's own area blurs a little too.
static struct softness find_softness(const struct raster_rounded_box *box) {
	double deviation = sqrt((double)box->blur * box->blur + 1.0 / 12);
	return (struct softness){ deviation, 3 * deviation };
}

// A blurred interval at the pixels from `first` to `end`. It may be given backwards.
static void blur_interval(
	float *shares, int first, int end, double from, double to, struct softness softness) {
	float rate = (float)(1 / softness.deviation), low = (float)(MIN(from, to) - 0.5),
		  high = (float)(MAX(from, to) - 0.5);
	for (int i = first & -LANES; i < end; i += LANES) {
		vf place = count_from(i);
		vf_store(shares + i, gaussian_below((place - low) * rate) - gaussian_below((place - high) * rate));
	}
}

// The pixels from `first` to `end` that a blurred interval reaches.
static void narrow_to_reach(int *first, int *end, double from, double to, struct softness softness) {
	double low = MIN(from, to) - softness.reach, high = MAX(from, to) + softness.reach + 1;
	*first = low > *first ? (int)MIN(low, *end) : *first;
	*end = high < *end ? (int)MAX(high, *first) : *end;
}

// From the tile's top left.
struct corner {
	double x, y;
	double width, height; // the radius, signed to lead into the box
};

// Takes away the rectangle between the corner's side and `inset`.
static void cut_slice(
	struct window window, double side, double inset, double from, double to, struct softness softness) {
	struct area *area = &window.area;
	narrow_to_reach(&area->left, &area->right, side, inset, softness);
	narrow_to_reach(&area->top, &area->bottom, from, to, softness);
	if (area_is_empty(*area)) {
		return;
	}
	ALIGNED float across[TILE_SIZE], down[TILE_SIZE];
	blur_interval(across, area->left, area->right, side, inset, softness);
	blur_interval(down, area->top, area->bottom, from, to, softness);
	for (int x = area->left & -LANES; x < area->right; x += LANES) {
		vf shares = vf_load(across + x) * 255;
		for (int y = area->top; y < area->bottom; y++) {
			int32_t *coverage = window_at(&window, x, y);
			vi_store(coverage, (vi)((vf)vi_load(coverage) - shares * down[y]));
		}
	}
}

// The angle from the top or bottom at which the corner's arc passes a height.
static double angle_at(struct corner corner, double y) {
	return acos(1 - fmin(fmax((y - corner.y) / corner.height, 0), 1));
}

// Steps along the arc of about a standard deviation are lost in the blur.
static void cut_corner(struct window window, struct corner corner, struct softness softness) {
	int count = (int)fmin(fabs(corner.width) * M_PI_2 / softness.deviation + 2, MAX_SLICES);
	double step = M_PI_2 / count;
	double above = angle_at(corner, window.area.top - softness.reach) / step,
		   below = angle_at(corner, window.area.bottom + softness.reach) / step;
	for (int i = (int)MIN(above, below); i < count && i < MAX(above, below); i++) {
		double from = i * step, to = from + step, near = cos(from), far = cos(to);
		// The slice is as wide as the arc is on average.
		double mean_sine = (step + near * sin(from) - far * sin(to)) / (2 * (near - far));
		cut_slice(window, corner.x, corner.x + corner.width * (1 - mean_sine),
			corner.y + corner.height * (1 - near), corner.y + corner.height * (1 - far), softness);
	}
}

// Returns how many of them reach the window.
static int find_corners(struct corner corners[4], const struct raster_rounded_box *box,
	const struct window *window, struct softness softness) {
	int count = 0;
	for (int i = 0; i < 4; i++) {
		bool is_left = i == 0 || i == 3, is_top = i < 2;
		double radius = box->radii[i];
		struct corner corner = {
			(double)(is_left ? box->bounds.left : box->bounds.right) - window->x,
			(double)(is_top ? box->bounds.top : box->bounds.bottom) - window->y,
			is_left ? radius : -radius,
			is_top ? radius : -radius,
		};
		struct area area = window->area;
		narrow_to_reach(&area.left, &area.right, corner.x, corner.x + corner.width, softness);
		narrow_to_reach(&area.top, &area.bottom, corner.y, corner.y + corner.height, softness);
		if (radius > 0 && !area_is_empty(area)) {
			corners[count++] = corner;
		}
	}
	return count;
}

void soft_box_cover(const struct raster_rounded_box *box, struct area area, int32_t *tile) {
	struct window window = window_open(area, tile, TILE_SIZE);
	struct softness softness = find_softness(box);
	struct bounds bounds = box->bounds;
	ALIGNED float across[TILE_SIZE], down[TILE_SIZE];
	blur_interval(across, window.area.left, window.area.right, (double)bounds.left - window.x,
		(double)bounds.right - window.x, softness);
	blur_interval(down, window.area.top, window.area.bottom, (double)bounds.top - window.y,
		(double)bounds.bottom - window.y, softness);
	struct corner corners[4];
	int corner_count = find_corners(corners, box, &window, softness);
	for (int x = window.area.left; x < window.area.right; x += LANES) {
		vf shares = vf_load(across + x) * 255;
		for (int y = window.area.top; y < window.area.bottom; y++) {
			vi_store(
				window_at(&window, x, y), corner_count ? (vi)(shares * down[y]) : vi_round(shares * down[y]));
		}
	}
	if (corner_count == 0) {
		return;
	}
	for (int i = 0; i < corner_count; i++) {
		cut_corner(window, corners[i], softness);
	}
	each_vector (x, y, window) {
		int32_t *coverage = window_at(&window, x, y);
		vi_store(coverage, vi_round(vf_clamp((vf)vi_load(coverage), 0, 255)));
	}
}

struct area soft_box_middle(const struct raster_rounded_box *box) {
	float radius = fmaxf(fmaxf(box->radii[0], box->radii[1]), fmaxf(box->radii[2], box->radii[3]));
	// An arc's middle is this far from both sides.
	double inset = find_softness(box).reach + (1 - M_SQRT1_2) * radius;
	double left = ceil(box->bounds.left + inset), top = ceil(box->bounds.top + inset);
	double right = floor(box->bounds.right - inset), bottom = floor(box->bounds.bottom - inset);
	if (!(left < right && top < bottom)) {
		return (struct area){ 0 };
	}
	double limit = RASTER_MAX_SURFACE_SIZE;
	return (struct area){ (int)CLAMP(left, 0, limit), (int)CLAMP(top, 0, limit), (int)CLAMP(right, 0, limit),
		(int)CLAMP(bottom, 0, limit) };
}
