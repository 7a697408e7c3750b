#include "frame/page/placing.h"

#include "base/pool.h"
#include "frame/page/artwork.h"
#include "frame/page/culling.h"
#include "frame/page/layout.h"
#include "frame/page/overhang.h"
#include "frame/page/slides.h"
#include "frame/page/viewport.h"
#include "frame/page/wrapping.h"
#include "frame/world/world.h"

// Of the instances in one task: some tens of microseconds.
enum { BRANCH_WEIGHT = 600 };

// One thread's way through some of the tree.
struct walk {
	const struct scenery *scenery;
	uint64_t visited, placed;
	bool has_failed;
};

static void add_damage(const struct scenery *scenery, const struct instance *instance, struct area area) {
	if (!area_is_empty(area)) {
		damage_add(scenery->damage, area_widen(area, instance->reach),
			scenery->is_in_backdrop && instance->is_under_view);
	}
}

void placing_erase(const struct scenery *scenery, struct instance *instance) {
	if (instance->is_shown) {
		add_damage(scenery, instance, instance->is_wrapped ? instance->area : instance->artwork.area);
		FOR_EACH_CHILD(child, instance) {
			placing_erase(scenery, child);
		}
		artwork_clear(&instance->artwork);
	}
	instance->is_shown = instance->is_wrapped = instance->is_animating = instance->has_anchor = false;
	instance->area = (struct area){ 0 };
	instance->footprint = (struct footprint){ 0 };
	instance->period = PERIOD_ALWAYS;
}

// Opacity needs no group where there is just one thing to fade.
static bool apply_alpha(struct draft *draft) {
	struct array *items = &draft->instance->artwork.items;
	size_t children = draft->instance->brood ? draft->instance->brood->count : 0;
	if (draft->setting.space.alpha == 1) {
		return true;
	}
	if (items->count + children > 1) {
		return wrapping_fade(draft);
	}
	if (items->count == 1) {
		((struct raster_item *)items->items)->color[3] *= (float)draft->setting.space.alpha;
	}
	return true;
}

static void mark_children(struct instance *instance, unsigned marks) {
	FOR_EACH_CHILD(child, instance) {
		instance_add_marks(child, MARK_VISIT | MARK_PLACE | (marks & MARK_RESTYLE));
	}
}

static void hand_down(const struct draft *draft, unsigned marks) {
	struct brood *brood = draft->instance->brood;
	const struct setting *setting = &draft->setting;
	// A drawing is fitted to its image's box.
	if ((marks & MARK_RESTYLE) || brood->drawing ||
		!same_bytes(&setting->showing, &brood->setting.showing, sizeof(setting->showing)) ||
		!same_bytes(&setting->space, &brood->setting.space, sizeof(setting->space)) ||
		!same_bytes(&setting->flow, &brood->setting.flow, sizeof(setting->flow))) {
		mark_children(draft->instance, marks);
	}
	brood->setting = *setting;
	brood->layout = draft->layout;
}

static void apply_tint(struct draft *draft) {
	const struct instance *instance = draft->instance;
	struct setting *setting = &draft->setting;
	setting->tint =
		instance->role == ROLE_DRAWING ? element_own_fill(instance->parent->element) : instance->from->tint;
	if (setting->tint && setting->style.fill.is_tint) {
		setting->style.fill = *setting->tint;
	}
	if (setting->tint && setting->style.stroke.is_tint) {
		setting->style.stroke = *setting->tint;
	}
}

static const struct style *inherited_style(const struct instance *instance) {
	return instance->role == ROLE_CHILD && instance->parent ? &instance->from->style
															: &instance->element->drawing->root->style;
}

static struct layout lay_out(struct instance *instance, struct point page_size) {
	const struct element *element = instance->element;
	struct layout layout = layout_measure(instance, page_size);
	layout.has_overhang = element->shadow.color[3] > 0 && element->clip.kind == CLIP_NONE &&
		(element->type == ELEMENT_RECT || element->type == ELEMENT_ELLIPSE) &&
		overhang_exists(instance, inherited_style(instance), page_size);
	return layout;
}

static bool place(const struct scenery *scenery, struct instance *instance, const struct layout *layout) {
	const struct element *element = instance->element;
	const struct setting *from = instance->from;
	const struct style *inherited = inherited_style(instance);
	struct draft draft = {
		.scenery = scenery,
		.instance = instance,
		.element = element,
		.layout = *layout,
		.setting = { .space = from->space, .flow = layout->flow, .style = style_cascade(inherited, element) },
	};
	apply_tint(&draft);
	draft.setting.space.matrix = layout_matrix(instance, layout->box);
	draft.setting.space.alpha *= element->opacity;

	const struct area old_area = instance->artwork.area;
	const bool was_wrapped = instance->is_wrapped;
	bool ok = wrapping_plan(&draft) && artwork_paint(&draft) && apply_alpha(&draft);
	const bool fades = instance->brood && slides_plan(&draft);
	if (was_wrapped || instance->is_wrapped || fades) {
		add_damage(scenery, instance, instance->area);
		instance_add_marks(instance, MARK_REWRAPPED);
	}
	const struct viewport *viewport = instance->artwork.viewport;
	if (!(viewport && viewport->is_unchanged && !area_is_empty(old_area))) {
		add_damage(scenery, instance, old_area);
		instance->reach = draft.setting.space.reach;
		add_damage(scenery, instance, instance->artwork.area);
	}
	if (instance->brood) {
		if (!element_is_container(element)) {
			draft.setting.style = *inherited;
		}
		hand_down(&draft, instance->is_shown ? instance_marks(instance) : MARK_RESTYLE);
	}
	return ok;
}

static bool needs_visit(const struct walk *walk, const struct instance *instance) {
	return (instance_marks(instance) & MARK_VISIT) || !period_holds(instance->period, walk->scenery->time_ns);
}

static void finish_visit(struct instance *instance) {
	instance_clear_marks(instance, MARK_VISIT | MARK_PLACE | MARK_RESTYLE | MARK_REWRAPPED);
}

static bool pass_over(const struct scenery *scenery, struct instance *instance) {
	placing_erase(scenery, instance);
	finish_visit(instance);
	return false;
}

// On the way down. Returns whether to go on to its children, and then to leave it.
static bool enter(struct walk *walk, struct instance *instance) {
	const struct scenery *scenery = walk->scenery;
	const struct element *element = instance->element;
	const unsigned marks = instance_marks(instance);
	walk->visited++;
	if (instance->role == ROLE_BUNDLE) {
		if (instance->from->flow.culls && culling_hides(instance, scenery->page_size)) {
			return pass_over(scenery, instance);
		}
		if ((marks & MARK_PLACE) || !instance->is_shown) {
			mark_children(instance, instance->is_shown ? marks : MARK_RESTYLE);
		}
	} else if (!element->visible || (instance->from->showing.current && slides_hide(instance))) {
		return pass_over(scenery, instance);
	} else if (!(element->opacity > 0) || (element->anchor && !instance->is_pinned)) {
		pass_over(scenery, instance);
		instance->has_anchor = element->anchor;
		instance->is_animating = instance->is_running;
		instance->period.until = instance->still_until;
		return false;
	} else {
		struct layout layout = lay_out(instance, scenery->page_size);
		// Any change below may be one of which slides are visible.
		if ((marks & MARK_PLACE) || !instance->is_shown || element_has_slides(element) ||
			!period_holds(instance->artwork.period, scenery->time_ns) ||
			(instance->brood && !same_bytes(&layout, &instance->brood->layout, sizeof(layout)))) {
			walk->placed++;
			walk->has_failed |= !place(scenery, instance, &layout);
		}
	}
	instance->is_shown = true;
	if (instance->brood) {
		layout_line_up(instance);
	}
	return true;
}

// On the way up: sums up all below it.
static void leave(const struct scenery *scenery, struct instance *instance) {
	struct footprint footprint = { 0 };
	struct area area = instance->artwork.area;
	const struct area *mask = NULL;
	footprint_add(&footprint, damage_tiles(scenery->damage, area_widen(area, instance->reach)));
	instance->period = instance->artwork.period;
	instance->period.until = MIN(instance->period.until, instance->still_until);
	instance->has_anchor = instance->element && instance->element->anchor;
	instance->is_animating = instance->is_running;
	if (instance->artwork.viewport && world_is_animating(scenery->worlds, instance->element)) {
		instance->is_animating = true;
	} else if (instance->artwork.viewport) {
		instance->period.until =
			MIN(instance->period.until, world_holds_until(scenery->worlds, instance->element));
	}
	FOR_EACH_CHILD(child, instance) {
		footprint_join(&footprint, &child->footprint);
		instance->period = period_intersect(instance->period, child->period);
		instance->is_animating |= child->is_animating;
		instance->has_anchor |= child->has_anchor;
		if (child->role == ROLE_MASK) {
			mask = &child->area;
		} else {
			area = area_union(area, child->area);
		}
	}
	if (instance->is_wrapped) {
		area = wrapping_fit(instance->wrapping, area, mask);
		// How a blur rounds depends on its area.
		if (instance->reach > instance->from->space.reach &&
			!same_bytes(&area, &instance->area, sizeof(area))) {
			add_damage(scenery, instance, area_union(area, instance->area));
		}
		if (instance->wrapping->has_shadow) {
			footprint_add(&footprint, damage_tiles(scenery->damage, area_widen(area, instance->reach)));
		}
	}
	if (instance_marks(instance) & MARK_REWRAPPED) {
		add_damage(scenery, instance, area);
	}
	instance->footprint = footprint;
	instance->area = area;
	finish_visit(instance);
}

static void visit(struct walk *walk, struct instance *instance) {
	if (!enter(walk, instance)) {
		return;
	}
	FOR_EACH_CHILD(child, instance) {
		if (needs_visit(walk, child)) {
			visit(walk, child);
		}
	}
	leave(walk->scenery, instance);
}

static bool remember(struct array *list, struct instance *instance) {
	struct instance **slot = (struct instance **)array_push(list, sizeof(*slot));
	if (slot) {
		*slot = instance;
	}
	return slot;
}

// Enters the heavy instances, and lists the light branches that they bear. Children are listed first.
static void enter_trunk(struct placing *placing, struct walk *walk, struct instance *instance) {
	if (!needs_visit(walk, instance)) {
		return;
	}
	if (instance->weight <= BRANCH_WEIGHT) {
		if (!remember(&placing->branches, instance)) {
			visit(walk, instance);
		}
	} else if (enter(walk, instance)) {
		FOR_EACH_CHILD(child, instance) {
			enter_trunk(placing, walk, child);
		}
		walk->has_failed |= !remember(&placing->trunks, instance);
	}
}

struct crew {
	const struct scenery *scenery;
	struct instance **branches;
	_Atomic uint64_t visited, placed;
	atomic_bool has_failed;
};

static void visit_branch(void *context, size_t index, int worker) {
	(void)worker;
	struct crew *crew = context;
	struct walk walk = { .scenery = crew->scenery };
	visit(&walk, crew->branches[index]);
	crew->visited += walk.visited;
	crew->placed += walk.placed;
	if (walk.has_failed) {
		crew->has_failed = true;
	}
}

bool placing_run(struct placing *placing, struct pool *pool, const struct scenery *scenery,
	struct instance *root, struct frame_stats *stats) {
	struct walk walk = { .scenery = scenery };
	placing->branches.count = placing->trunks.count = 0;
	enter_trunk(placing, &walk, root);
	struct crew crew = { .scenery = scenery, .branches = (struct instance **)placing->branches.items };
	pool_run(pool, placing->branches.count, visit_branch, &crew);
	for (size_t i = 0; i < placing->trunks.count; i++) {
		leave(scenery, ((struct instance **)placing->trunks.items)[i]);
	}
	if (stats) {
		stats->nodes_visited += walk.visited + crew.visited;
		stats->nodes_placed += walk.placed + crew.placed;
	}
	return !walk.has_failed && !crew.has_failed;
}

void placing_finish(struct placing *placing) {
	array_finish(&placing->branches);
	array_finish(&placing->trunks);
}
