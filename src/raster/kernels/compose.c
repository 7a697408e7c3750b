// Draws a tile: its entries from the bottom up, with a layer for each group that has any.
#include "raster/kernels/bin.h"
#include "raster/kernels/deliver.h"
#include "raster/kernels/easel.h"
#include "raster/kernels/fill.h"
#include "raster/kernels/store.h"
#include "raster/kernels/tile.h"

// NOLINTBEGIN(misc-no-recursion): groups nest no deeper than their limit

static void draw_contents(
	struct easel *easel, struct pile pile, uint32_t group, struct layer *layer, struct layer *spare);

INLINE const struct step *step_of(const struct easel *easel, uint32_t item) {
	return plan_step(&easel->pass->plan, item);
}

// Takes the entries of the items before `end`.
static struct pile take_before(struct pile *pile, uint32_t end) {
	struct pile taken = { pile->end, pile->end };
	while (taken.top > pile->top && entry_of(taken.top - 1)->item < end) {
		taken.top--;
	}
	pile->end = taken.top;
	return taken;
}

// Drops what is under the topmost item of the group's own that hides the whole layer. Returns whether any
// does.
static bool drop_hidden(
	const struct easel *easel, struct pile *pile, uint32_t group, const struct layer *layer) {
	for (struct pile own = { pile->top, pile->top }; own.end < pile->end; own.top = own.end) {
		uint32_t item = entry_of(own.top)->item;
		while (own.end < pile->end && entry_of(own.end)->item == item) {
			own.end++;
		}
		if (step_of(easel, item)->group == group && easel_hides(easel, own, layer)) {
			pile->end = own.end;
			return true;
		}
	}
	return false;
}

// The part of a layer that a pile may change.
static struct area find_reach(const struct easel *easel, struct pile pile, const struct layer *layer) {
	struct area reach = { 0 };
	for (const struct keyed *keyed = pile.top; keyed < pile.end; keyed++) {
		reach = area_union(reach, easel_area(easel, entry_of(keyed)->item, layer));
	}
	return reach;
}

// The layers after it are spare.
static void draw_apart(
	struct easel *easel, struct pile pile, uint32_t group, struct layer *layer, struct area area) {
	layer_begin(layer, area, 0);
	draw_contents(easel, pile, group, layer, layer + 1);
}

static void lay_over(struct layer *under, struct layer *over, float opacity) {
	struct ink ink = { .is_translucent = true, .strength = alpha_strength(opacity), .area = over->area };
	if (over->is_solid && under->is_solid && area_contains(over->area, under->area)) {
		vi faded = pixels_scale(vi_splat(over->color), vs_twice(vi_round(vf_splat(ink.strength))));
		under->color = pixels_over(vi_splat(under->color), faded)[0];
	} else if (!over->is_solid || over->color) {
		ink.source = layer_pixels(over);
		ink_flood(&ink, under);
	}
}

static void draw_group(
	struct easel *easel, struct pile pile, uint32_t group, struct layer *layer, struct layer *spare) {
	const struct raster_item *items = easel->pass->job->items;
	const struct step *step = step_of(easel, group);
	struct pile content = take_before(&pile, step->mask);
	struct area area = find_reach(easel, content, layer);
	bool has_mask = step->mask < step->end;
	area = has_mask ? area_intersect(area, find_reach(easel, pile, layer)) : area;
	if (area_is_empty(area)) {
		return;
	}
	float opacity = MIN(items[group].group.opacity, 1), grayscale = items[group].group.grayscale;
	struct layer *mask = spare, *own = spare + 1;
	if (has_mask) {
		draw_apart(easel, pile, group, mask, area);
		if (items[step->mask].masks_by_luminance) {
			layer_take_luminance(mask);
		}
		has_mask = !mask->is_solid;
		opacity *= has_mask ? 1 : (float)((uint32_t)mask->color >> 24) / 255;
	}
	if (opacity == 1 && !has_mask && !(grayscale > 0) && !items[group].group.is_isolated) {
		struct area outer = easel->clip;
		easel->clip = area;
		draw_contents(easel, content, group, layer, spare);
		easel->clip = outer;
	} else if (opacity > 0) {
		draw_apart(easel, content, group, own, area);
		if (has_mask) {
			layer_mask(own, mask);
		}
		if (grayscale > 0) {
			layer_turn_gray(own, grayscale);
		}
		(items[group].group.is_added ? layer_add : lay_over)(layer, own, opacity);
	}
}

// Returns whether the layer's pixels are now those in the canvas.
static bool draw_item(struct easel *easel, struct pile own, struct layer *layer) {
	struct pass *pass = easel->pass;
	uint32_t item = entry_of(own.top)->item;
	easel_draw(easel, own, layer);
	if (!item_has_view(&pass->job->items[item])) {
		return false;
	}
	struct tile_frame frame = { .x = easel->x, .y = easel->y, .area = easel_area(easel, item, layer) };
	return !area_is_empty(frame.area) &&
		tile_draw_view(pass, easel->worker, &pass->views[step_of(easel, item)->view], frame, layer);
}

// Draws the lowest item or group that is directly in `group`, and returns as draw_item() does.
static bool draw_lowest(
	struct easel *easel, struct pile *pile, uint32_t group, struct layer *layer, struct layer *spare) {
	uint32_t item = entry_of(pile->end - 1)->item;
	if (step_of(easel, item)->group == group) {
		return draw_item(easel, pile_take_item(pile), layer);
	}
	while (step_of(easel, item)->group != group) {
		item = step_of(easel, item)->group;
	}
	draw_group(easel, take_before(pile, step_of(easel, item)->end), item, layer, spare);
	return false;
}

// Returns as draw_item() does, so that a tile that ends with a view is not converted to rows.
static bool draw_pile(
	struct easel *easel, struct pile pile, uint32_t group, struct layer *layer, struct layer *spare) {
	bool is_in_canvas = false;
	while (pile.end > pile.top && !pass_stopped(easel->pass)) {
		if (is_in_canvas) {
			layer_take_canvas(layer, &easel->worker->tile->canvas);
		}
		is_in_canvas = draw_lowest(easel, &pile, group, layer, spare);
	}
	return is_in_canvas;
}

static void draw_contents(
	struct easel *easel, struct pile pile, uint32_t group, struct layer *layer, struct layer *spare) {
	drop_hidden(easel, &pile, group, layer);
	if (draw_pile(easel, pile, group, layer, spare)) {
		layer_take_canvas(layer, &easel->worker->tile->canvas);
	}
}

// NOLINTEND(misc-no-recursion)

static void draw_tile(struct pass *pass, struct worker *worker, int column, int row) {
	const struct raster_surface *surface = &pass->job->surface, *backdrop = pass->job->backdrop;
	struct easel *easel = worker->easel;
	int x = easel->x = column * TILE_SIZE, y = easel->y = row * TILE_SIZE;
	easel->pass = pass;
	easel->worker = worker;
	worker_start_clock(pass, worker);
	if (!entries_collect(pass, worker, (size_t)row * pass->plan.columns + column)) {
		return;
	}
	const struct keyed *entries = worker->arrays[WORKER_TILE_ENTRIES].items;
	struct pile pile = { entries, entries + worker->arrays[WORKER_TILE_ENTRIES].count };
	struct layer *layer = worker->layers;
	easel->clip =
		area_intersect(tile_area(0, 0), (struct area){ 0, 0, surface->width - x, surface->height - y });
	layer_begin(layer, easel->clip, surface->has_alpha ? 0 : OPAQUE_BLACK);
	if (!drop_hidden(easel, &pile, NO_GROUP, layer) && backdrop) {
		load_layer(layer, backdrop, x, y, backdrop->has_alpha && surface->has_alpha);
	}
	bool is_in_canvas = draw_pile(easel, pile, NO_GROUP, layer, layer + 1);
	worker_charge(pass, worker, RASTER_STAGE_COVER);
	if (pass->job->target_count > 0) {
		deliver_tile(pass->job, layer, is_in_canvas ? &worker->tile->canvas : NULL, x, y);
	} else if (is_in_canvas) {
		store_canvas(&worker->tile->canvas, layer->area, surface, x, y);
	} else {
		store_layer(layer, layer->area, surface, x, y);
	}
	worker_charge(pass, worker, RASTER_STAGE_STORE);
}

extern const struct kernels kernels PER_ISA(kernels);
const struct kernels kernels = { sizeof(struct tile), sizeof(struct easel), bin_draw, bin_run, draw_tile,
	tile_draw_shadow, fill_mask, deliver_scaled };
