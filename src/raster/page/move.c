#include "raster/page/move.h"

static bool move_glyphs(struct raster_item *item, int x, int y, struct scratch *scratch) {
	struct raster_glyph *glyphs = scratch_take(scratch, (uint64_t)item->glyphs.count * sizeof(*glyphs));
	for (size_t i = 0; glyphs && i < item->glyphs.count; i++) {
		glyphs[i] = item->glyphs.items[i];
		glyphs[i].x += x;
		glyphs[i].y += y;
	}
	item->glyphs.items = glyphs;
	return glyphs;
}

bool move_item(struct raster_item *item, int x, int y, struct scratch *scratch) {
	struct matrix move = matrix_translation(x, y);
	item->rect.x += x;
	item->rect.y += y;
	if (item->paint) {
		struct raster_paint *paint = scratch_take(scratch, sizeof(*paint));
		if (!paint) {
			return false;
		}
		*paint = *item->paint;
		paint->to_surface = matrix_multiply(move, paint->to_surface);
		item->paint = paint;
	}
	if (item->kind == RASTER_ITEM_PATH) {
		item->path.matrix = matrix_multiply(move, item->path.matrix);
	} else if (item->kind == RASTER_ITEM_BOX) {
		struct bounds box = item->box.bounds;
		item->box.bounds = (struct bounds){ box.left + x, box.top + y, box.right + x, box.bottom + y };
	}
	return item->kind != RASTER_ITEM_GLYPHS || move_glyphs(item, x, y, scratch);
}
