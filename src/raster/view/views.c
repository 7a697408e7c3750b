#include "raster/view/views.h"

static struct view *add_view(
	struct views *views, const struct raster_view *source, struct raster_rect rect, struct area area) {
	struct view *view = array_push(&views->items, sizeof(*view));
	if (!view) {
		return NULL;
	}
	struct area tiles = area_cells(area, TILE_SIZE);
	*view = (struct view){
		.source = source,
		.area = area,
		.tiles = tiles,
		.first_bin = views->bin_count,
		.lamps.items = (struct lamp *)views->lamps.items + views->lamps.count,
	};
	view_prepare(view, rect);
	views->lamps.count += source->light_count;
	views->draws.count += source->draw_count;
	views->bin_count += (size_t)(tiles.right - tiles.left) * (tiles.bottom - tiles.top);
	return view;
}

static bool add_planned_views(struct views *views, const struct plan *plan, const struct raster_job *job) {
	const uint32_t *items = plan->views.items;
	size_t lights = 1;
	for (size_t i = 0; i < plan->views.count; i++) {
		lights += job->items[items[i]].view->light_count;
	}
	bool ok =
		array_reserve(&views->lamps, lights, sizeof(struct lamp)) && shadows_begin(&views->shadows, lights);
	for (size_t i = 0; ok && i < plan->views.count; i++) {
		const struct raster_item *item = &job->items[items[i]];
		struct view *view = add_view(views, item->view, item->rect, plan_step(plan, items[i])->area);
		ok = view && shadows_add_view(&views->shadows, view, item->rect);
	}
	return ok;
}

static bool add_shadow_views(struct views *views) {
	for (size_t i = 0; i < views->shadows.used; i++) {
		struct shadow *shadow = shadows_at(&views->shadows, i);
		if (shadow->wanted == shadow->drawn) {
			continue;
		}
		int size = shadow->size;
		struct view *view = add_view(views, &shadow->view, (struct raster_rect){ 0, 0, size, size },
			(struct area){ 0, 0, size, size });
		if (!view) {
			return false;
		}
		view->shadow = shadow;
	}
	return true;
}

bool views_prepare(struct views *views, const struct plan *plan, const struct raster_job *job) {
	views->items.count = views->draws.count = views->lamps.count = views->bin_count = 0;
	if (!add_planned_views(views, plan, job) || !add_shadow_views(views)) {
		return false;
	}
	size_t draw_count = views->draws.count;
	views->draws.count = 0;
	if (!array_reserve(&views->draws, draw_count + 1, sizeof(struct draw))) {
		return false;
	}
	struct draw *draws = views->draws.items;
	for (size_t i = 0; i < views->items.count; i++) {
		struct view *view = (struct view *)views->items.items + i;
		view->draws = draws;
		draws += view->source->draw_count;
	}
	return true;
}

void views_finish(struct views *views) {
	array_finish(&views->items);
	array_finish(&views->draws);
	array_finish(&views->lamps);
	shadows_finish(&views->shadows);
}
