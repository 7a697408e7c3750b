#include "raster/page/ramp.h"

#include <math.h>
#include <stdlib.h>

// NaN gives 0.
static float saturate(float value) {
	return value > 0 ? fminf(value, 1) : 0;
}

static uint32_t pack_color(const float rgba[4]) {
	static const int shifts[4] = { 16, 8, 0, 24 };
	uint32_t color = 0;
	for (int i = 0; i < 4; i++) {
		color |= (uint32_t)(saturate(rgba[i]) * 255 + 0.5f) << shifts[i];
	}
	return color;
}

static void add_piece(struct raster_ramp *ramp, float start, float end, uint32_t from, uint32_t to) {
	if (start < end) {
		float rate = from == to ? 0 : 1 / fmaxf(end - start, 1e-20f);
		ramp->pieces[ramp->count++] = (struct ramp_piece){ start, rate, from, to };
	}
}

struct raster_ramp *raster_ramp_create(const struct raster_stop *stops, size_t count) {
	struct raster_ramp *ramp = malloc(sizeof(*ramp) + (count + 3) * sizeof(struct ramp_piece));
	if (ramp) {
		raster_ramp_fill(ramp, stops, count);
	}
	return ramp;
}

void raster_ramp_fill(struct raster_ramp *ramp, const struct raster_stop *stops, size_t count) {
	*ramp = (struct raster_ramp){ .is_opaque = true, .last_color = pack_color(stops[0].color) };
	float start = -RAMP_LIMIT;
	for (size_t i = 0; i < count; i++) {
		float end = fmaxf(start, saturate(stops[i].offset));
		uint32_t color = pack_color(stops[i].color);
		add_piece(ramp, start, end, ramp->last_color, color);
		ramp->is_opaque &= color >> 24 == 255;
		ramp->last_color = color;
		start = end;
	}
	add_piece(ramp, start, RAMP_NOWHERE, ramp->last_color, ramp->last_color);
	add_piece(ramp, RAMP_NOWHERE, INFINITY, 0, 0);
	ramp->pieces[ramp->count].start = INFINITY;
}

void raster_ramp_destroy(struct raster_ramp *ramp) {
	free(ramp);
}
