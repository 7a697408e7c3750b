// A node's list of animations, and what changes do to it.
#include <stdlib.h>
#include <string.h>

#include "scene/animate.h"
#include "scene/change.h"
#include "scene/node.h"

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
	if ((property->read == read_ink && (value->ink.paint || value->ink.is_none)) ||
		(property->read == read_aim && value->aim.target) ||
		(property->read == read_clip && value->clip.kind != CLIP_RECT)) {
		return NULL;
	}
	return (const float *)((const char *)value + skipped_bytes(property));
}

static bool moves(const struct animation *animation) {
	return animation->kind == ANIMATION_PLAIN || animation->kind == ANIMATION_SHAPED;
}

struct animation *animation_create(
	enum animation_kind kind, const struct property *property, const char *id) {
	struct animation head = { .kind = kind, .property = property, .timing.repeat = 1 };
	if (moves(&head)) {
		head.offset = property->offset + skipped_bytes(property);
		head.count = skipped_bytes(property) ? 4 : property->size / sizeof(float);
	}
	struct animation *animation = calloc(1, sizeof(head) + 2 * sizeof(float) * head.count + strlen(id) + 1);
	if (animation) {
		*animation = head;
		animation->from = animation->storage;
		animation->to = animation->from + head.count;
		animation->id = memcpy(animation->to + head.count, id, strlen(id) + 1);
	}
	return animation;
}

void animation_simplify(struct animation *animation) {
	if (!animation->keyframes && !animation->timing.easing &&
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

static bool is_on_its_way(const struct animation *list, const struct property *property, const float *to) {
	while (list && !(list->is_transition && list->property == property)) {
		list = list->next;
	}
	return list && memcmp(list->to, to, list->count * sizeof(float)) == 0;
}

// With no memory for a transition, the value just jumps.
static struct animation *admit_value(
	struct animation **list, void *node, const struct change *change, int64_t time_ns) {
	const struct property *property = change->property;
	bool can_move = (property->flags & PROPERTY_ANIMATES) &&
		!(change->is_unset && change->element && element_inherits(property));
	const struct animation *rule = can_move ? find_rule(*list, property) : NULL;
	const float *to = rule ? animation_floats(property, &change->value) : NULL;
	if (to && is_on_its_way(*list, property, to)) {
		return NULL;
	}
	animations_end(list, node, property, time_ns);
	struct animation *transition = to ? animation_create(ANIMATION_SHAPED, property, rule->id) : NULL;
	if (transition) {
		memcpy(transition->to, to, transition->count * sizeof(float));
		transition->is_transition = true;
		transition->timing = rule->timing;
		shared_ref(rule->timing.easing);
		animation_simplify(transition);
	}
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
	if (!animation->has_from) {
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
