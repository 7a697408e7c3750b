#include "raster/page/brush.h"

// A level is shrunk by up to 2. From this ratio on it fades into the next, so that a zoom shows no jump.
static const double fade_ratio = 1.9;

static void prepare_solid(struct brush *brush, uint32_t color) {
	brush->kind = BRUSH_SOLID;
	brush->is_opaque = color >> 24 == 255;
	brush->color = color;
}

// As in SVG, a gradient of no size has its last colour, and one between equal circles has none.
static void prepare_gradient(struct brush *brush, const struct raster_paint *paint, struct matrix inverse) {
	const struct raster_ramp *ramp = paint->gradient.ramp;
	struct point from = paint->gradient.from, to = paint->gradient.to;
	bool is_linear = paint->kind == RASTER_PAINT_LINEAR;
	double x = (double)to.x - from.x, y = (double)to.y - from.y;
	double growth = is_linear ? 0 : (double)paint->gradient.to_radius - paint->gradient.from_radius;
	double distance = hypot(x, y), unit = fmax(distance, fabs(growth));
	if (is_linear ? distance == 0 : paint->gradient.to_radius == 0) {
		prepare_solid(brush, ramp->last_color);
		return;
	}
	if (!(unit > 0)) {
		prepare_solid(brush, 0);
		return;
	}
	struct matrix frame = is_linear ? (struct matrix){ .a = x / (unit * unit), .c = y / (unit * unit) }
									: (struct matrix){ .a = 1 / unit, .d = 1 / unit };
	inverse.e -= from.x;
	inverse.f -= from.y;
	brush->kind = is_linear ? BRUSH_LINEAR : distance < 0.99 * unit ? BRUSH_RADIAL : BRUSH_CONE;
	brush->is_opaque = ramp->is_opaque && brush->kind != BRUSH_CONE;
	brush->gradient = (struct gradient){
		.ramp = ramp,
		.spread = paint->spread,
		.from_surface = matrix_multiply(frame, inverse),
		.travel = { (float)(x / unit), (float)(y / unit) },
		.radius = (float)(paint->gradient.from_radius / unit),
		.growth = (float)(growth / unit),
	};
}

// Along a side of one pixel there is nothing to filter, however far it is shrunk.
static double level_scale(int size, int full_size) {
	return size > 1 ? (double)size / full_size : 0;
}

// Rounding errors must not take an upright image off the fast path.
static double snap_to_zero(double step) {
	return fabs(step) < 1e-7 ? 0 : step;
}

// Returns how far the level is shrunk. The axis that is shrunk less decides, to keep it sharp, as long as
// a filter can span the other.
static double sample_level(
	struct sampler *sampler, const struct raster_paint *paint, struct matrix inverse, int index) {
	const struct bitmap *full = paint->image.source->levels, *level = full + index;
	struct matrix scale = {
		.a = level_scale(level->width, full->width),
		.d = level_scale(level->height, full->height),
	};
	struct matrix map = matrix_multiply(scale, inverse);
	map.b = snap_to_zero(map.b);
	map.c = snap_to_zero(map.c);
	double across = sqrt(map.a * map.a + map.c * map.c), down = sqrt(map.b * map.b + map.d * map.d);
	*sampler = (struct sampler){ *level, map, filter_of(FILTER_KIND_TENT, across),
		filter_of(FILTER_KIND_TENT, down), (enum edge)paint->spread };
	return fmax(fmin(across, down), fmax(across, down) * 2 / MAX_FILTER_RADIUS);
}

static void prepare_image(struct brush *brush, const struct raster_paint *paint, struct matrix inverse) {
	const struct raster_image *image = paint->image.source;
	brush->kind = BRUSH_IMAGE;
	brush->is_opaque = image->is_opaque;
	brush->image.coarseness = 0;
	brush->image.video = image->video;
	struct sampler *fine = &brush->image.fine;
	double ratio = sample_level(fine, paint, inverse, 0);
	if (paint->image.is_nearest) {
		fine->across = fine->down = filter_of(FILTER_KIND_NEAREST, 1);
		return;
	}
	int next = 1;
	for (; ratio >= 2 && next < image->level_count; next++) {
		ratio = sample_level(fine, paint, inverse, next);
	}
	if (ratio > fade_ratio && next < image->level_count) {
		sample_level(&brush->image.coarse, paint, inverse, next);
		brush->image.coarseness = (float)((ratio - fade_ratio) / (2 - fade_ratio));
	}
}

void brush_prepare(struct brush *brush, const struct raster_paint *paint) {
	struct matrix inverse;
	if (!matrix_invert(paint->to_surface, &inverse)) {
		prepare_solid(brush, 0);
	} else if (paint->kind == RASTER_PAINT_IMAGE) {
		prepare_image(brush, paint, inverse);
	} else {
		prepare_gradient(brush, paint, inverse);
	}
}
