#include "raster/page/effects.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "raster/isa.h"
#include "raster/page/blur.h"
#include "raster/page/move.h"
#include "raster/rect.h"

// The job is started again with more scratch memory.
enum { SCRATCH_FULL = -ENOSPC };

struct effects {
	effects_draw *draw;
	void *context;
	struct blur_tools tools;
	struct array items; // plain ones: those for the surface, and after them those of the groups being drawn
	const struct raster_job *job;
};

// The group's blurred self, or its shadow.
struct layer {
	struct blur blur;
	struct sheet sheet;
};

struct blurred_group {
	const struct raster_item *begin, *end;
	bool has_mask;
	struct area content; // what its items may cover
	// It is drawn on this as if on a surface. The demand has no say in it, for it affects rounding.
	struct area frame;
	struct layer layers[2]; // from the back
	int layer_count;
};

struct effects *effects_create(struct pool *pool, const struct isa *isa, effects_draw *draw, void *context) {
	struct effects *effects = malloc(sizeof(*effects));
	if (effects) {
		*effects = (struct effects){ draw, context, .tools = { .pool = pool, .kernels = isa->images } };
	}
	return effects;
}

void effects_destroy(struct effects *effects) {
	if (effects) {
		scratch_finish(&effects->tools.scratch);
		array_finish(&effects->items);
		free(effects);
	}
}

static bool has_effect(const struct raster_item *item) {
	return item->kind == RASTER_ITEM_BEGIN_GROUP && (item->group.blur > 0 || item->group.shadow.color[3] > 0);
}

static int add_item(struct effects *effects, struct raster_item item) {
	struct raster_item *added = array_push(&effects->items, sizeof(item));
	if (!added) {
		return -ENOMEM;
	}
	*added = item;
	return 0;
}

// Planning a group

static struct blurred_group scan_group(const struct raster_item *begin, const struct raster_item *limit) {
	struct blurred_group group = { .begin = begin };
	int depth = 0;
	for (group.end = begin + 1; group.end < limit; group.end++) {
		enum raster_item_kind kind = group.end->kind;
		if (depth == 0 && kind == RASTER_ITEM_END_GROUP) {
			break;
		}
		group.has_mask |= depth == 0 && kind == RASTER_ITEM_BEGIN_MASK;
		if (depth == 0 && !group.has_mask) {
			group.content = area_union(group.content, rect_area(group.end->rect));
		}
		depth += (kind == RASTER_ITEM_BEGIN_GROUP) - (kind == RASTER_ITEM_END_GROUP);
	}
	return group;
}

static float tame_blur(float blur) {
	return blur > 0 ? fminf(blur, RASTER_MAX_BLUR) : 0;
}

// A coarse fraction keeps every sum that it enters exact.
static float tame_offset(float offset) {
	return roundf(fminf(fmaxf(offset, -0x1p16f), 0x1p16f) * 64) / 64;
}

// As far around the surface as the largest surface reaches.
static struct area drawable_area(const struct raster_surface *surface) {
	int size = RASTER_MAX_SURFACE_SIZE;
	return area_move((struct area){ 0, 0, size, size }, -((size - surface->width) / 2 & -TILE_SIZE),
		-((size - surface->height) / 2 & -TILE_SIZE));
}

// Leaves out the layers that nothing demands.
static void plan_layers(struct blurred_group *group, const struct demand *demand, struct area drawable) {
	const struct raster_group *style = &group->begin->group;
	struct area clip = area_intersect(rect_area(group->begin->rect), demand->area);
	struct blur own = { .deviation = tame_blur(style->blur), .clip = clip, .demand = demand }, shadow = own;
	shadow.deviation = tame_blur(hypotf(own.deviation, tame_blur(style->shadow.blur)));
	shadow.offset =
		(struct point){ tame_offset(style->shadow.offset.x), tame_offset(style->shadow.offset.y) };
	shadow.tint = style->shadow.color;
	const struct blur blurs[2] = { shadow, own };
	for (int i = shadow.tint[3] > 0 ? 0 : 1; i < 2; i++) {
		struct area source = area_intersect(blur_source_area(&blurs[i]), drawable);
		struct area content = area_intersect(source, group->content);
		group->frame = area_union(group->frame, area_align(source, TILE_SIZE));
		if (!area_is_empty(content) && blur_needs(&blurs[i], content)) {
			group->layers[group->layer_count++].blur = blurs[i];
		}
	}
	group->content = area_intersect(group->content, group->frame);
}

static uint8_t *mark_tiles(struct effects *effects, const struct blurred_group *group) {
	struct area frame = group->frame;
	size_t columns = (frame.right - frame.left) / TILE_SIZE, rows = (frame.bottom - frame.top) / TILE_SIZE;
	uint8_t *marks = scratch_take(&effects->tools.scratch, columns * rows);
	if (!marks) {
		return NULL;
	}
	memset(marks, 0, columns * rows);
	struct area tiles = area_cells(area_move(group->content, -frame.left, -frame.top), TILE_SIZE);
	for (int row = tiles.top; row < tiles.bottom; row++) {
		for (int column = tiles.left; column < tiles.right; column++) {
			struct area tile = area_move(tile_area(column, row), frame.left, frame.top);
			for (int i = 0; i < group->layer_count; i++) {
				marks[row * columns + column] |= blur_needs(&group->layers[i].blur, tile);
			}
		}
	}
	return marks;
}

// Drawing it by itself

// Draws the plain items from `first` on. The sheet holds only the part of the frame that has marked tiles.
static int draw_items(
	struct effects *effects, size_t first, const struct demand *demand, const struct sheet *sheet) {
	struct area frame = demand->area;
	struct raster_item *items = effects->items.items;
	for (size_t i = first; i < effects->items.count; i++) {
		if (!move_item(&items[i], -frame.left, -frame.top, &effects->tools.scratch)) {
			return SCRATCH_FULL;
		}
	}
	struct raster_job job = {
		.items = items + first,
		.item_count = effects->items.count - first,
		.surface = {
			.pixels = bitmap_at(&sheet->bitmap, frame.left - sheet->cells.left, frame.top - sheet->cells.top),
			.width = frame.right - frame.left,
			.height = frame.bottom - frame.top,
			.pitch = sheet->bitmap.stride * sizeof(int32_t),
			.has_alpha = true,
		},
		.tiles = demand->tiles,
		.cancel = effects->job->cancel,
		.stats = effects->job->stats,
	};
	return effects->draw(effects->context, &job);
}

static int add_items(struct effects *effects, const struct raster_item *item, const struct raster_item *end,
	const struct demand *demand);

static int draw_content(
	struct effects *effects, const struct blurred_group *group, const struct sheet *sheet) {
	size_t first = effects->items.count, used = effects->tools.scratch.used;
	struct demand demand = { group->frame, mark_tiles(effects, group) };
	struct raster_item masked = { RASTER_ITEM_BEGIN_GROUP, area_rect(group->content), .group.opacity = 1 };
	int error = !demand.tiles ? SCRATCH_FULL : group->has_mask ? add_item(effects, masked) : 0;
	error = error ?: add_items(effects, group->begin + 1, group->end, &demand);
	masked.kind = RASTER_ITEM_END_GROUP;
	error = error ?: group->has_mask ? add_item(effects, masked) : 0;
	error = error ?: draw_items(effects, first, &demand, sheet);
	effects->items.count = first;
	effects->tools.scratch.used = used;
	return error;
}

static bool is_sharp(const struct layer *layer) {
	return layer->blur.deviation == 0 && !layer->blur.tint;
}

// The layers' sheets stay until what shows them has been drawn.
static int draw_layers(struct effects *effects, struct blurred_group *group) {
	struct scratch *scratch = &effects->tools.scratch;
	for (struct layer *layer = group->layers; layer < group->layers + group->layer_count; layer++) {
		layer->sheet = blur_plan(&layer->blur, group->content);
		if (!is_sharp(layer) && !sheet_allocate(&layer->sheet, scratch)) {
			return SCRATCH_FULL;
		}
	}
	size_t used = scratch->used;
	struct sheet tiles = { .cells = area_align(group->content, TILE_SIZE), .cell_size = 1 };
	int error = sheet_allocate(&tiles, scratch) ? draw_content(effects, group, &tiles) : SCRATCH_FULL;
	for (int i = 0; !error && i < group->layer_count; i++) {
		struct layer *layer = &group->layers[i];
		struct sheet content = sheet_crop(tiles, group->content);
		if (is_sharp(layer)) {
			layer->sheet = content;
			used = scratch->used;
		} else if (!blur_run(&effects->tools, &layer->blur, content, &layer->sheet)) {
			error = SCRATCH_FULL;
		}
	}
	scratch->used = used;
	return error;
}

// Showing it

static int add_layer(struct effects *effects, const struct layer *layer) {
	const struct sheet *sheet = &layer->sheet;
	struct area pixels = area_scale(sheet->cells, sheet->cell_size);
	struct point offset = layer->blur.offset;
	struct area shown = area_move(pixels, (int)floorf(offset.x), (int)floorf(offset.y));
	shown = area_intersect(shown, layer->blur.clip);
	if (area_is_empty(shown)) {
		return 0;
	}
	struct raster_image *image = scratch_take(&effects->tools.scratch, sizeof(*image));
	struct raster_paint *paint = scratch_take(&effects->tools.scratch, sizeof(*paint));
	if (!image || !paint) {
		return SCRATCH_FULL;
	}
	*image = (struct raster_image){ .level_count = 1, .levels[0] = sheet->bitmap };
	*paint = (struct raster_paint){
		.kind = RASTER_PAINT_IMAGE,
		.to_surface = { sheet->cell_size, 0, 0, sheet->cell_size, pixels.left + (double)offset.x,
			pixels.top + (double)offset.y },
		.image.source = image,
	};
	return add_item(effects,
		(struct raster_item){ RASTER_ITEM_BOX, area_rect(shown), .color[3] = 1, .paint = paint,
			.box.bounds = { shown.left, shown.top, shown.right, shown.bottom } });
}

static int add_group(struct effects *effects, struct blurred_group *group, const struct demand *demand) {
	struct raster_item plain = *group->begin;
	plain.group = (struct raster_group){ .opacity = plain.group.opacity, .grayscale = plain.group.grayscale };
	if (!(plain.group.opacity > 0) || !demand_touches(demand, rect_area(plain.rect))) {
		return 0;
	}
	plan_layers(group, demand, drawable_area(&effects->job->surface));
	if (group->layer_count == 0) {
		return 0;
	}
	int error = draw_layers(effects, group) ?: add_item(effects, plain);
	for (int i = 0; i < group->layer_count; i++) {
		error = error ?: add_layer(effects, &group->layers[i]);
	}
	plain.kind = RASTER_ITEM_END_GROUP;
	return error ?: add_item(effects, plain);
}

static int add_items(struct effects *effects, const struct raster_item *item, const struct raster_item *end,
	const struct demand *demand) {
	int error = 0;
	for (; item < end && !error; item++) {
		if (has_effect(item)) {
			struct blurred_group group = scan_group(item, end);
			error = add_group(effects, &group, demand);
			item = group.end;
		} else {
			error = add_item(effects, *item);
		}
	}
	return error;
}

static bool has_effects(const struct raster_job *job) {
	for (size_t i = 0; i < job->item_count; i++) {
		if (has_effect(&job->items[i])) {
			return true;
		}
	}
	return false;
}

int effects_render(struct effects *effects, const struct raster_job *job) {
	if (!has_effects(job)) {
		return effects->draw(effects->context, job);
	}
	struct demand demand = { { 0, 0, job->surface.width, job->surface.height }, job->tiles };
	effects->job = job;
	int error;
	do {
		effects->items.count = effects->tools.scratch.used = 0;
		error = add_items(effects, job->items, job->items + job->item_count, &demand);
	} while (error == SCRATCH_FULL && scratch_grow(&effects->tools.scratch));
	if (error) {
		return error == SCRATCH_FULL ? -ENOMEM : error;
	}
	struct raster_job plain = *job;
	plain.items = effects->items.items;
	plain.item_count = effects->items.count;
	return effects->draw(effects->context, &plain);
}
