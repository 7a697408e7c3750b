#include "raster/kernels/easel.h"

#include "raster/kernels/brush.h"
#include "raster/kernels/fill.h"
#include "raster/kernels/glyphs.h"

INLINE bool is_even_odd(const struct raster_path *path) {
	return path->is_even_odd && !path->stroke;
}

static enum extent path_extent(const struct raster_path *path, struct pile pile) {
	int32_t winding = 0;
	for (const struct keyed *keyed = pile.top; keyed < pile.end; keyed++) {
		if (entry_of(keyed)->trace.chain) {
			return COVERS_PART;
		}
		winding += entry_of(keyed)->trace.winding;
	}
	return (is_even_odd(path) ? winding & 1 : winding) ? COVERS_ALL : COVERS_NONE;
}

static enum extent find_extent(
	const struct easel *easel, const struct raster_item *item, struct pile pile, struct area area) {
	switch (item->kind) {
	case RASTER_ITEM_PATH:
		return path_extent(&item->path, pile);
	case RASTER_ITEM_BOX:
		return box_extent(&item->box, area_move(area, easel->x, easel->y));
	default:
		return item->kind == RASTER_ITEM_COAT ? COVERS_ALL : COVERS_PART;
	}
}

INLINE const struct brush *find_brush(const struct pass *pass, uint32_t item) {
	return pass->job->items[item].paint ? &pass->brushes[plan_step(&pass->plan, item)->brush] : NULL;
}

INLINE bool is_opaque(const struct raster_item *item, const struct brush *brush) {
	return item->color[3] >= 1 && (!brush || brush->is_opaque);
}

bool easel_hides(const struct easel *easel, struct pile pile, const struct layer *layer) {
	uint32_t index = entry_of(pile.top)->item;
	const struct raster_item *item = &easel->pass->job->items[index];
	return area_contains(easel_area(easel, index, layer), layer->area) &&
		is_opaque(item, find_brush(easel->pass, index)) &&
		find_extent(easel, item, pile, layer->area) == COVERS_ALL;
}

INLINE vi opaque_color(const float color[4]) {
	quad channels[QUADS] = { quad_load(color) };
	vi levels = quantize((vf)vi_join(channels), 255);
	return vi_splat(OPAQUE_BLACK | levels[0] << 16 | levels[1] << 8 | levels[2]);
}

static void draw_path(
	struct easel *easel, const struct raster_path *path, struct pile pile, const struct ink *ink) {
	enum chain_style style = CHAIN_SMOOTH;
	if (path->is_aliased) {
		style = path_is_hairline(path) ? CHAIN_DOTS : CHAIN_ALIASED;
	}
	int32_t winding = 0;
	easel->cells.cancel = easel->pass->job->cancel;
	for (const struct keyed *keyed = pile.top; keyed < pile.end; keyed++) {
		const struct entry *entry = entry_of(keyed);
		cells_add(&easel->cells, entry->memory, entry->trace.chain, style);
		winding += entry->trace.winding;
	}
	fill_cells(&easel->cells, winding, is_even_odd(path), ink);
}

static void draw_part(
	struct easel *easel, const struct raster_item *item, struct pile pile, const struct ink *ink) {
	if (item->kind == RASTER_ITEM_PATH) {
		draw_path(easel, &item->path, pile, ink);
	} else if (item->kind == RASTER_ITEM_BOX) {
		box_draw(&item->box, easel->x, easel->y, ink, easel->spare);
	} else {
		while (pile.end > pile.top) {
			const struct entry *entry = entry_of(--pile.end);
			glyphs_draw(item->glyphs.items + entry->glyphs.first, item->glyphs.items + entry->glyphs.end,
				easel->x, easel->y, ink);
		}
	}
}

void easel_draw(struct easel *easel, struct pile pile, struct layer *layer) {
	uint32_t index = entry_of(pile.top)->item;
	const struct raster_item *item = &easel->pass->job->items[index];
	struct ink ink = {
		.color = opaque_color(item->color),
		.strength = alpha_strength(item->color[3]),
		.area = easel_area(easel, index, layer),
	};
	enum extent extent =
		area_is_empty(ink.area) || ink.strength == 0 ? COVERS_NONE : find_extent(easel, item, pile, ink.area);
	if (extent == COVERS_NONE) {
		return;
	}
	const struct brush *brush = find_brush(easel->pass, index);
	if (brush) {
		bool hides = extent == COVERS_ALL && is_opaque(item, brush) && area_contains(ink.area, layer->area);
		brush_fill(brush, area_move(ink.area, easel->x, easel->y), hides ? layer->pixels : easel->paint);
		if (hides) {
			layer->is_solid = false;
			return;
		}
		ink.source = easel->paint;
		ink.is_translucent = !brush->is_opaque;
	}
	if (extent == COVERS_ALL) {
		ink_flood(&ink, layer);
		return;
	}
	ink.pixels = layer_pixels(layer);
	draw_part(easel, item, pile, &ink);
}
