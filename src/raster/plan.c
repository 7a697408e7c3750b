#include "raster/plan.h"

// Work is counted in points of paths, and is worth a thread's while from this much.
enum { ERRAND_WORK = 1024, ITEM_WORK = 8, HUGE_PATH = 8 * ERRAND_WORK };

struct planner {
	struct plan *plan;
	const struct raster_job *job;
	struct area surface;
	uint32_t group;
	int depth;
	size_t work; // in the last errand
};

static bool list_tiles(struct plan *plan, const struct raster_job *job) {
	int count = plan->columns * howmany(job->surface.height, TILE_SIZE);
	if (!array_reserve(&plan->tiles, count, sizeof(uint16_t))) {
		return false;
	}
	uint16_t *tiles = plan->tiles.items;
	struct area bounds = { 0 };
	size_t listed = 0;
	for (int tile = 0; tile < count; tile++) {
		if (!job->tiles || job->tiles[tile]) {
			tiles[listed++] = (uint16_t)tile;
		}
	}
	for (size_t i = 0; job->tiles && i < listed; i++) {
		bounds = area_union(bounds, tile_area(tiles[i] % plan->columns, tiles[i] / plan->columns));
	}
	plan->tiles.count = listed;
	plan->bounds = job->tiles ? bounds : (struct area){ 0, 0, job->surface.width, job->surface.height };
	return true;
}

inline bool plan_reaches(const struct plan *plan, const struct raster_job *job, struct area area) {
	area = area_intersect(area, plan->bounds);
	if (area_is_empty(area) || !job->tiles) {
		return !area_is_empty(area);
	}
	struct area tiles = area_cells(area, TILE_SIZE);
	for (int row = tiles.top; row < tiles.bottom; row++) {
		for (int column = tiles.left; column < tiles.right; column++) {
			if (job->tiles[row * plan->columns + column]) {
				return true;
			}
		}
	}
	return false;
}

static struct area find_area(const struct planner *planner, struct raster_rect rect) {
	struct area area = area_intersect(
		planner->group == NO_GROUP ? planner->surface : plan_step(planner->plan, planner->group)->area,
		area_move((struct area){ 0, 0, rect.width, rect.height }, rect.x, rect.y));
	return plan_reaches(planner->plan, planner->job, area) ? area : (struct area){ 0 };
}

static bool begin_errand(struct planner *planner, uint32_t index, struct path part) {
	struct errand *errand = array_push(&planner->plan->errands, sizeof(*errand));
	if (errand) {
		*errand = (struct errand){ index, index + 1, part };
	}
	planner->work = part.points.count;
	return errand;
}

static bool share_out_path(struct planner *planner, struct path rest, uint32_t index) {
	bool ok = true;
	while (ok && rest.verbs.count) {
		ok = begin_errand(planner, index, path_take(&rest, ERRAND_WORK));
	}
	return ok;
}

static bool share_out(struct planner *planner, const struct raster_item *item, uint32_t index) {
	size_t work = item->kind == RASTER_ITEM_PATH ? item->path.path->points.count : 0;
	if (work > HUGE_PATH) {
		return share_out_path(planner, *item->path.path, index);
	}
	work += item->kind == RASTER_ITEM_GLYPHS ? item->glyphs.count : 0;
	if (planner->work >= ERRAND_WORK && !begin_errand(planner, index, (struct path){ 0 })) {
		return false;
	}
	struct array *errands = &planner->plan->errands;
	((struct errand *)errands->items)[errands->count - 1].end = index + 1;
	planner->work += ITEM_WORK + work;
	return true;
}

static bool plan_drawing(struct planner *planner, const struct raster_item *item, uint32_t index) {
	struct plan *plan = planner->plan;
	struct step *step = plan_step(plan, index);
	bool has_view = item_has_view(item);
	if (!has_view && !(item->color[3] > 0)) {
		return true;
	}
	step->area = find_area(planner, item->rect);
	if (area_is_empty(step->area)) {
		return true;
	}
	step->brush = item->paint ? plan->brush_count++ : 0;
	if (has_view) {
		step->view = plan->views.count;
		uint32_t *view = array_push(&plan->views, sizeof(*view));
		if (!view) {
			return false;
		}
		*view = index;
	}
	return share_out(planner, item, index);
}

static void plan_grouping(struct planner *planner, const struct raster_item *item, uint32_t index) {
	struct plan *plan = planner->plan;
	if (item->kind == RASTER_ITEM_BEGIN_GROUP) {
		struct step *step = plan_step(plan, index);
		step->area = item->group.opacity > 0 ? find_area(planner, item->rect) : (struct area){ 0 };
		step->mask = step->end = planner->job->item_count;
		planner->group = index;
		planner->depth++;
		plan->depth = MAX(plan->depth, planner->depth);
		return;
	}
	struct step *group = plan_step(plan, planner->group);
	group->mask = MIN(group->mask, index);
	if (item->kind == RASTER_ITEM_END_GROUP) {
		group->end = index;
		planner->group = group->group;
		planner->depth--;
	}
}

// A group that only clips has done its work, on the areas of its items.
static void dissolve_groups(struct plan *plan, const struct raster_job *job) {
	for (uint32_t index = 0; plan->depth > 0 && index < job->item_count; index++) {
		struct step *step = plan_step(plan, index);
		if (step->group == NO_GROUP) {
			continue;
		}
		const struct step *group = plan_step(plan, step->group);
		const struct raster_group *effects = &job->items[step->group].group;
		if (group->mask == group->end && effects->opacity >= 1 && !(effects->grayscale > 0) &&
			!effects->is_isolated) {
			step->group = group->group;
		}
	}
}

bool plan_make(struct plan *plan, const struct raster_job *job) {
	struct planner planner = {
		.plan = plan,
		.job = job,
		.surface = { 0, 0, job->surface.width, job->surface.height },
		.group = NO_GROUP,
		.work = ERRAND_WORK,
	};
	plan->errands.count = plan->views.count = plan->brush_count = 0;
	plan->depth = 0;
	plan->columns = howmany(job->surface.width, TILE_SIZE);
	if (!list_tiles(plan, job) || !array_reserve(&plan->steps, job->item_count, sizeof(struct step))) {
		return false;
	}
	for (uint32_t index = 0; index < job->item_count; index++) {
		const struct raster_item *item = &job->items[index];
		*plan_step(plan, index) = (struct step){ .group = planner.group };
		if (!item_draws(item)) {
			plan_grouping(&planner, item, index);
		} else if (!plan_drawing(&planner, item, index)) {
			return false;
		}
	}
	dissolve_groups(plan, job);
	return true;
}

void plan_finish(struct plan *plan) {
	array_finish(&plan->steps);
	array_finish(&plan->errands);
	array_finish(&plan->tiles);
	array_finish(&plan->views);
}
