#include "scene/edit/bulk.h"

#include "scene/edit/transaction.h"

struct survey {
	struct reader *reader;
	const struct place *place;
	struct bulk total; // its levels are the most of 2D nodes
	int32_t lights_before; // the view that is being measured
};

// A node on the way down.
struct step {
	const struct step *above;
	struct entry *entry;
	int level;
	const struct reference *jump; // that led to it from above, or NULL for a child
	bool is_copy; // a jump in 2D led to it or above it, which does not multiply the nodes of views
};

struct bulk bulk_add(struct bulk bulk, struct bulk more, int32_t times) {
	bulk.elements += more.elements * times;
	bulk.nodes += more.nodes * times;
	bulk.views += more.views * times;
	return bulk;
}

bool bulk_fits(struct bulk bulk) {
	// The root does not count.
	return bulk.elements <= SCENE_MAX_ELEMENTS + 1 && bulk.nodes <= SCENE_MAX_NODES &&
		bulk.views <= SCENE_MAX_VIEWS;
}

const struct place *entry_place(
	struct reader *reader, struct entry *entry, struct place steps[MAX_PLACE_STEPS]) {
	struct place *step = steps;
	for (const struct kin *kin = lineage_read(reader, entry); kin->parent && step < steps + MAX_PLACE_STEPS;
		 kin = lineage_read(reader, kin->parent), step += 2) {
		step[0] = (struct place){ .parent = &step[1] };
		step[1] = (struct place){ .parent = &step[2], .key = "children" };
		for (struct entry *other = kin->previous; other; other = lineage_read(reader, other)->previous) {
			step->index++;
		}
	}
	if (step == steps) {
		return NULL;
	}
	step[-1].parent = NULL;
	return steps;
}

static bool refuse_cycle(const struct survey *survey, const struct step *step) {
	struct place steps[MAX_PLACE_STEPS];
	const struct place *own = PLACE_KEY(
		survey->place ? NULL : entry_place(survey->reader, step->above->entry, steps), step->jump->key);
	return reader_invalid(
		survey->reader, survey->place ?: own, "%s would be drawn inside itself", quote(step->entry->id).text);
}

static bool is_inside_itself(const struct step *step) {
	const struct step *above = step->above;
	while (above && above->entry != step->entry) {
		above = above->above;
	}
	return above;
}

static bool check_most(const struct survey *survey, int32_t count, int most, const char *what) {
	return count <= most ||
		reader_fail(survey->reader, survey->place ?: PLACE_KEY(NULL, "children"), SCENE_ERROR_LIMIT_EXCEEDED,
			"a scene may have at most %d %s, counting all that uses, masks and SVG files bring in", most,
			what);
}

static bool count_element(struct survey *survey, const struct step *step, struct bulk imported) {
	struct bulk *total = &survey->total;
	total->elements += 1 + imported.elements;
	total->views += step->entry->element->type == ELEMENT_VIEW;
	total->levels = MAX(total->levels, step->level + imported.levels + 1);
	survey->lights_before = total->lights;
	return check_most(survey, total->levels - 1, SCENE_MAX_ELEMENT_DEPTH, "levels of 2D nodes") &&
		check_most(survey, total->views, SCENE_MAX_VIEWS, "views") &&
		check_most(survey, total->elements - 1, SCENE_MAX_ELEMENTS, "2D nodes");
}

static bool count_node(struct survey *survey, const struct step *step, struct bulk imported) {
	struct bulk *total = &survey->total;
	total->nodes += 1 + imported.nodes;
	total->lights += step->entry->node->type == NODE_LIGHT;
	if (total->lights - survey->lights_before > RASTER_MAX_LIGHTS) {
		struct place steps[MAX_PLACE_STEPS];
		return reader_too_many(survey->reader,
			survey->place ?: entry_place(survey->reader, step->entry, steps), "a view3d", RASTER_MAX_LIGHTS,
			"lights");
	}
	return check_most(survey, step->level + 1, SCENE_MAX_DEPTH, "levels of nodes") &&
		check_most(survey, total->nodes, SCENE_MAX_NODES, "nodes");
}

// NOLINTNEXTLINE(misc-no-recursion): the limits on levels bound it.
static bool measure(struct survey *survey, const struct step *step) {
	const struct kin kin = *lineage_read(survey->reader, step->entry);
	const bool is_flat = step->entry->kind == ENTRY_ELEMENT;
	if (step->jump && is_inside_itself(step)) {
		return refuse_cycle(survey, step);
	}
	if (!(is_flat ? count_element(survey, step, kin.imported) : count_node(survey, step, kin.imported))) {
		return false;
	}
	for (const struct reference *jump = kin.references; jump; jump = jump->next) {
		if (jump->draws &&
			!measure(survey, &(struct step){ step, jump->target, step->level + 1, jump, is_flat })) {
			return false;
		}
	}
	const bool is_view = is_flat && step->entry->element->type == ELEMENT_VIEW;
	struct step below = { step, kin.first_child, is_view ? 1 : step->level + 1, NULL, step->is_copy };
	for (; below.entry && !(is_view && step->is_copy);
		 below.entry = lineage_read(survey->reader, below.entry)->next) {
		if (!measure(survey, &below)) {
			return false;
		}
	}
	return true;
}

bool bulk_survey(struct reader *reader, const struct place *place, struct entry *root, struct bulk *bulk) {
	struct survey survey = { .reader = reader, .place = place };
	bool ok = measure(&survey, &(struct step){ .entry = root });
	*bulk = survey.total;
	return ok;
}

int bulk_depth(struct reader *reader, struct entry *entry) {
	const enum entry_kind kind = entry->kind;
	int depth = 0;
	for (struct entry *above = entry; above && above->kind == kind; depth++) {
		above = lineage_read(reader, above)->parent;
	}
	// The page is an element itself, but a view is no 3D node.
	return kind == ENTRY_ELEMENT ? depth - 1 : depth;
}

static bool is_drawn_elsewhere(struct reader *reader, struct entry *entry) {
	while (entry && lineage_read(reader, entry)->drawers == 0) {
		entry = lineage_read(reader, entry)->parent;
	}
	return entry;
}

static void account(struct reader *reader, struct entry *entry, int32_t times) {
	struct growth *growth = lineage_growth(reader);
	if (!growth || growth->needs_survey) {
		return;
	}
	struct survey survey = { .reader = reader, .place = PLACE_KEY(NULL, "") };
	growth->needs_survey = is_drawn_elsewhere(reader, entry) ||
		!measure(&survey, &(struct step){ .entry = entry, .level = bulk_depth(reader, entry) }) ||
		(times > 0 && survey.total.lights + survey.total.views > 0);
	growth->bulk = bulk_add(growth->bulk, survey.total, times);
	growth->needs_survey |= !bulk_fits(growth->bulk);
}

void bulk_withdraw(struct reader *reader, struct entry *entry) {
	account(reader, entry, -1);
}

void bulk_deposit(struct reader *reader, struct entry *entry) {
	account(reader, entry, 1);
}

bool bulk_check(struct reader *reader, const struct place *place) {
	struct growth *growth = lineage_growth(reader);
	if (!growth) {
		return lineage_proceed(reader);
	}
	pthread_mutex_lock(&reader->lineage->scene->lock);
	const struct bulk committed = reader->layer->bulk;
	pthread_mutex_unlock(&reader->lineage->scene->lock);
	if (!growth->needs_survey && bulk_fits(bulk_add(committed, growth->bulk, 1))) {
		return true;
	}
	struct bulk total;
	if (!bulk_survey(reader, place, reader->layer->tree.page->root->entry, &total)) {
		return false;
	}
	// Again, since a commit before the survey may have changed it. One after it overtakes the transaction.
	pthread_mutex_lock(&reader->lineage->scene->lock);
	growth->bulk = bulk_add(total, reader->layer->bulk, -1);
	pthread_mutex_unlock(&reader->lineage->scene->lock);
	growth->needs_survey = false;
	return true;
}
