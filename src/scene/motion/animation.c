// A node's list of animations, and what changes do to it.
#include <stdlib.h>
#include <string.h>

#include "scene/edit/change.h"
#include "scene/motion/animate.h"
#include "scene/motion/morph.h"
#include "scene/page/edit.h"
#include "scene/world/node.h"

const struct property transition_property = { .name = "transition" };
const struct property expires_property = { .name = "expires" };
const struct property clock_property = { .name = "clock" };
const struct property refresh_property = { .name = "" };

// Of a fill or a stroke, only the colour moves, and of a clip only the rectangle.
static size_t skipped_bytes(const struct property *property) {
	if (property->read == read_clip) {
		return offsetof(struct clip, rect);
	}
	return property->read == read_ink ? offsetof(struct ink, color)
		: property->read == read_aim  ? offsetof(struct aim, point)
									  : 0;
}

const float *animation_floats(const struct property *property, const union value *value) {
	if ((property->flags & PROPERTY_LIST) ||
		(property->read == read_ink && (value->ink.paint || value->ink.is_none)) ||
		(property->read == read_aim && value->aim.target) ||
		(property->read == read_clip && value->clip.kind != CLIP_RECT)) {
		return NULL;
	}
	return (const float *)((const char *)value + skipped_bytes(property));
}

union value animation_value(const struct animation *animation, const float *floats) {
	union value value = { 0 };
	memcpy((char *)&value + skipped_bytes(animation->property), floats, animation->count * sizeof(float));
	if (animation->property->read == read_clip) {
		value.clip.kind = CLIP_RECT;
	}
	return value;
}

static bool moves(const struct animation *animation) {
	return animation->kind <= ANIMATION_MORPH;
}

struct animation *animation_create_sized(
	enum animation_kind kind, const struct property *property, const char *id, size_t count) {
	// A morph has its present floats after those of its ends.
	const size_t floats = (kind == ANIMATION_MORPH ? 3 : 2) * count;
	struct animation *animation = calloc(1, sizeof(*animation) + floats * sizeof(float) + strlen(id) + 1);
	if (animation) {
		*animation =
			(struct animation){ .kind = kind, .count = count, .property = property, .timing.repeat = 1 };
		animation->from = animation->storage;
		animation->to = animation->from + count;
		animation->id = memcpy(animation->from + floats, id, strlen(id) + 1);
	}
	return animation;
}

struct animation *animation_create(
	enum animation_kind kind, const struct property *property, const char *id) {
	if (kind > ANIMATION_MORPH) {
		return animation_create_sized(kind, property, id, 0);
	}
	struct animation *animation = animation_create_sized(
		kind, property, id, skipped_bytes(property) ? 4 : property->size / sizeof(float));
	if (animation) {
		animation->offset = property->offset + skipped_bytes(property);
	}
	return animation;
}

void animation_simplify(struct animation *animation) {
	if (animation->kind == ANIMATION_SHAPED && !animation->keyframes && !animation->timing.easing &&
		animation->timing.direction == DIRECTION_NORMAL &&
		!(animation->property->flags & (PROPERTY_QUATERNION | PROPERTY_MATRIX))) {
		animation->kind = ANIMATION_PLAIN;
	}
}

void animations_free(struct animation *list) {
	for (struct animation *next; list; list = next) {
		next = list->next;
		shared_unref(list->timing.easing);
		shared_unref(list->keyframes);
		shared_unref(list->made);
		json_decref(list->spelling);
		free(list);
	}
}

static void drop(struct animation **link) {
	struct animation *animation = *link;
	*link = animation->next;
	animation->next = NULL;
	animation_unlist(animation);
	animations_free(animation);
}

void animations_end(struct animation **list, void *node, const struct property *property, int64_t time_ns) {
	while (*list) {
		if (!property || (moves(*list) && (*list)->property == property)) {
			animation_run(*list, time_ns, node);
			drop(list);
		} else {
			list = &(*list)->next;
		}
	}
}

static void begin(struct animation *animation, struct tree *tree, int64_t time_ns) {
	animation->start_ns = time_ns + animation->timing.delay_ns;
	if (!animation->is_awaited && *animation->id && animation->kind != ANIMATION_RULE &&
		(animation_end(animation) != INT64_MAX || animation->is_reported)) {
		animation->is_awaited = true;
		LIST_INSERT_HEAD(&tree->awaited, animation, awaited_link);
	}
}

bool animations_refresh(struct animation *list, void *node, struct tree *tree, int64_t time_ns) {
	for (; list; list = list->next) {
		if (list->kind == ANIMATION_EXPIRY) {
			begin(list, tree, time_ns);
			animation_run(list, time_ns, node);
			return true;
		}
	}
	return false;
}

// A property's own rule comes before that for all.
static const struct animation *find_rule(const struct animation *list, const struct property *property) {
	const struct animation *rule = NULL;
	for (; list; list = list->next) {
		if (list->kind == ANIMATION_RULE && (list->property == property || (!list->property && !rule))) {
			rule = list;
		}
	}
	return rule;
}

static bool is_on_its_way(const struct animation *list, const struct animation *transition) {
	while (list && !(list->is_transition && list->property == transition->property)) {
		list = list->next;
	}
	// Two gradients may differ in more than their numbers.
	return list && list->count == transition->count &&
		memcmp(list->to, transition->to, list->count * sizeof(float)) == 0 &&
		(!list->made || list->property->read != read_ink || gradients_match(list->made, transition->made));
}

// Returns NULL for a value that jumps, as any does if there is no memory.
static struct animation *create_transition(const struct animation *rule, const struct change *change) {
	const struct property *property = change->property;
	struct animation *transition = NULL;
	if (morph_is_needed(property, &change->value)) {
		transition = morph_create(property, &change->value, rule->id);
		if (transition) {
			morph_take(transition, &change->value, transition->to);
		}
	} else if (animation_floats(property, &change->value)) {
		transition = animation_create(ANIMATION_SHAPED, property, rule->id);
		if (transition) {
			memcpy(transition->to, animation_floats(property, &change->value),
				transition->count * sizeof(float));
		}
	}
	if (transition) {
		transition->is_transition = true;
		transition->timing = rule->timing;
		shared_ref(rule->timing.easing);
		animation_simplify(transition);
	}
	return transition;
}

static struct animation *admit_value(
	struct animation **list, void *node, const struct change *change, int64_t time_ns) {
	const struct property *property = change->property;
	bool can_move = (property->flags & PROPERTY_ANIMATES) &&
		!(change->is_unset && change->element &&
			(element_inherits(property) || (property->flags & PROPERTY_TEXT)));
	const struct animation *rule = can_move ? find_rule(*list, property) : NULL;
	struct animation *transition = rule ? create_transition(rule, change) : NULL;
	if (transition && is_on_its_way(*list, transition)) {
		animations_free(transition);
		return NULL;
	}
	animations_end(list, node, property, time_ns);
	return transition;
}

static bool is_replaced(const struct animation *animation, const struct property *property) {
	if (animation->kind == ANIMATION_RULE) {
		return property == &transition_property;
	}
	return property ? animation->property == property : moves(animation);
}

struct animation *animations_admit(
	struct animation **list, void *node, struct change *change, int64_t time_ns) {
	animations_refresh(*list, node, change->tree, time_ns);
	if (change->kind != CHANGE_ANIMATION) {
		return *list ? admit_value(list, node, change, time_ns) : NULL;
	}
	while (*list) {
		if (is_replaced(*list, change->property)) {
			if ((*list)->kind == ANIMATION_EXPIRY && change->animation) {
				change->animation->is_reported = (*list)->is_reported;
			}
			animation_run(*list, time_ns, node);
			drop(list);
		} else {
			list = &(*list)->next;
		}
	}
	struct animation *admitted = change->animation;
	change->animation = NULL;
	if (admitted && !moves(admitted)) {
		begin(admitted, change->tree, time_ns);
		*list = admitted;
		return NULL;
	}
	return admitted;
}

void animation_start(struct animation **list, const void *node, struct animation *animation,
	struct tree *tree, int64_t time_ns) {
	const size_t size = animation->count * sizeof(float);
	if (!animation->has_from && animation->kind != ANIMATION_MORPH) {
		memcpy(animation->from, (const char *)node + animation->offset, size);
	}
	if (animation->is_transition && memcmp(animation->from, animation->to, size) == 0) {
		animations_free(animation);
		return;
	}
	animation->next = *list;
	*list = animation;
	begin(animation, tree, time_ns);
}

void animations_change(struct animation **list, void *node, struct change *change, int64_t time_ns) {
	struct animation *animation = animations_admit(list, node, change, time_ns);
	if (animation) {
		animation_start(list, node, animation, change->tree, time_ns);
	}
}
