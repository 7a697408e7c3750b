#include "scene/pressed.h"

#include <stdlib.h>
#include <string.h>

#include "scene/interaction_tables.h"
#include "scene/page/edit.h"
#include "scene/world/node.h"

struct pressed {
	struct shared shared;
	bool is_shown; // then the changes hold the node's own values, and these two what else it had
	uint32_t own_style;
	struct animation *parked;
	size_t count;
	struct change changes[];
};

static void pressed_destroy(void *object) {
	struct pressed *pressed = object;
	for (size_t i = 0; i < pressed->count; i++) {
		change_finish(&pressed->changes[i]);
	}
	free(pressed);
}

// The rest are content or links, or would change what the finger is doing.
static bool can_be_pressed(const struct property *property) {
	return ((property->flags & PROPERTY_ANIMATES) && property->read != read_aim) ||
		property == property_named(&style_table, property->name) || property->read == read_material ||
		strcmp(property->name, "visible") == 0;
}

static bool add_change(struct reader *reader, const struct place *place, const json_t *json,
	const struct property_table *table, struct pressed *pressed) {
	struct change *change = &pressed->changes[pressed->count];
	*change = (struct change){ .kind = CHANGE_ELEMENT,
		.property = property_find(reader, place, table),
		.is_unset = json_is_null(json) };
	if (change->property && !(change->property->read && can_be_pressed(change->property))) {
		return reader_invalid(reader, place, "cannot be part of a pressed state");
	}
	if (!change->property || !property_read(reader, place, json, change->property, &change->value)) {
		return false;
	}
	pressed->count++;
	return true;
}

static bool read_pressed(struct reader *reader, const struct place *place, const json_t *json,
	const struct property_table *table, union value *value) {
	if (!reader_expect_object(reader, place, json)) {
		return false;
	}
	struct pressed *pressed = reader_allocate(
		reader, sizeof(*pressed) + json_object_size(json) * sizeof(struct change), pressed_destroy);
	const char *key;
	json_t *member;
	json_object_foreach((json_t *)json, key, member) {
		if (!pressed || !add_change(reader, PLACE_KEY(place, key), member, table, pressed)) {
			shared_unref(pressed);
			return false;
		}
	}
	value->shared = pressed;
	return pressed;
}

bool read_pressed_element(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	(void)property;
	return read_pressed(reader, place, json,
		&(struct property_table){ "a pressed state", .base = &element_tables[ELEMENT_RECT] }, value);
}

bool read_pressed_node(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	(void)property;
	return read_pressed(reader, place, json,
		&(struct property_table){ "a pressed state", .base = &node_tables[NODE_GROUP] }, value);
}

// A view has rows of its own for some properties, so it is the field that tells.
static bool is_overridden(const struct pressed *pressed, const struct animation *animation) {
	for (size_t i = 0; i < pressed->count; i++) {
		if (animation->property && !(animation->property->flags & PROPERTY_TEXT) &&
			animation->property->offset == pressed->changes[i].property->offset) {
			return true;
		}
	}
	return false;
}

// Takes the animations that would overwrite the pressed values off the node's list, or puts them back.
static void park_animations(struct pressed *pressed, struct animation **list) {
	struct animation **from = pressed->is_shown ? list : &pressed->parked;
	struct animation **to = pressed->is_shown ? &pressed->parked : list;
	while (*from) {
		struct animation *animation = *from;
		if (is_overridden(pressed, animation)) {
			*from = animation->next;
			animation->next = *to;
			*to = animation;
		} else {
			from = &animation->next;
		}
	}
}

static bool toggle(struct pressed *pressed, bool is_pressed, struct animation **animations) {
	if (!pressed || pressed->is_shown == is_pressed) {
		return false;
	}
	pressed->is_shown = is_pressed;
	park_animations(pressed, animations);
	return true;
}

void element_show_pressed(struct tree *tree, struct element *element, bool is_pressed) {
	struct pressed *pressed = element->interaction.pressed;
	if (!toggle(pressed, is_pressed, &element->animations)) {
		return;
	}
	const uint32_t own_style = is_pressed ? element->own_style : pressed->own_style;
	for (size_t i = 0; i < pressed->count; i++) {
		pressed->changes[i].element = element;
		element_store(&pressed->changes[i]);
	}
	*(is_pressed ? &pressed->own_style : &element->own_style) = own_style;
	element_touch(tree, element, TOUCH_STYLE);
	element_list_if_animated(tree, element);
}

void node_show_pressed(struct tree *tree, struct node *node, bool is_pressed) {
	struct pressed *pressed = node->interaction.pressed;
	if (!toggle(pressed, is_pressed, &node->animations)) {
		return;
	}
	for (size_t i = 0; i < pressed->count; i++) {
		struct change *change = &pressed->changes[i];
		tree->is_restructured |= property_swap(change->property, &change->value, node);
		node_notice(node, change->property);
	}
	node_touch(tree, node, false);
}
