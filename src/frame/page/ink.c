#include "frame/page/ink.h"

#include <stdlib.h>

#include "frame/page/layout.h"

static size_t frame_at(const struct picture *picture, uint64_t time_ns) {
	size_t low = 0;
	for (size_t high = picture->frame_count - 1; low < high;) {
		size_t middle = (low + high) / 2;
		if (picture->frames[middle].end_ns <= time_ns) {
			low = middle + 1;
		} else {
			high = middle;
		}
	}
	return low;
}

const struct raster_image *ink_frame(struct draft *draft, const struct picture *picture, int64_t start_ns) {
	const size_t last = picture->frame_count - 1;
	if (last == 0) {
		return picture->frames[0].image;
	}
	const uint64_t play_ns = picture->frames[last].end_ns;
	const uint64_t last_play = picture->plays > 0 ? picture->plays - 1 : UINT64_MAX;
	uint64_t elapsed_ns = MAX(draft->scenery->time_ns, start_ns) - start_ns;
	uint64_t play = MIN(elapsed_ns / play_ns, last_play);
	size_t index = frame_at(picture, elapsed_ns - play * play_ns);

	int64_t play_start_ns = start_ns + (int64_t)(play * play_ns);
	struct period period = PERIOD_ALWAYS;
	if (play > 0 || index > 0) {
		period.from = play_start_ns + (index > 0 ? (int64_t)picture->frames[index - 1].end_ns : 0);
	}
	if (play < last_play || index < last) {
		period.until = play_start_ns + (int64_t)picture->frames[index].end_ns;
	}
	draft->instance->artwork.period = period_intersect(draft->instance->artwork.period, period);
	return picture->frames[index].image;
}

const struct raster_paint *ink_keep(
	struct draft *draft, enum ink_slot slot, const struct raster_paint *paint) {
	struct artwork *artwork = &draft->instance->artwork;
	if (!artwork->paints && !(artwork->paints = calloc(INK_SLOT_COUNT, sizeof(*artwork->paints)))) {
		return NULL;
	}
	artwork->paints[slot] = *paint;
	return &artwork->paints[slot];
}

static struct matrix units_of(const struct paint *paint, struct bounds box) {
	if (paint->raster.kind == RASTER_PAINT_IMAGE) {
		return paint->fit == FIT_NONE ? MATRIX_IDENTITY : layout_fit(paint->picture->size, paint->fit, box);
	}
	return paint->units == UNITS_PIXELS ? MATRIX_IDENTITY : layout_fit((float[]){ 1, 1 }, FIT_FILL, box);
}

bool ink_apply(struct draft *draft, enum ink_slot slot, const struct ink *ink, float opacity,
	struct bounds bounds, struct raster_item *item) {
	memcpy(item->color, ink->color, sizeof(item->color));
	item->color[3] *= opacity;
	const struct paint *paint = ink->paint;
	if (!paint) {
		return true;
	}
	struct raster_paint placed = paint->raster;
	placed.to_surface = matrix_multiply(draft->setting.space.matrix,
		matrix_multiply(units_of(paint, bounds), matrix_from_floats(paint->transform)));
	if (placed.kind == RASTER_PAINT_IMAGE) {
		placed.image.source = ink_frame(draft, paint->picture, 0);
	}
	item->paint = ink_keep(draft, slot, &placed);
	return item->paint;
}
