#include "scene/query/describe.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "scene/edit/naming.h"
#include "scene/page/edit.h"
#include "scene/page/lettering.h"
#include "scene/reading/each_property.h"
#include "scene/reading/spelling.h"
#include "scene/world/node.h"

// The writers of values give null for a default, and NULL when out of memory.

json_t *float_write(float number) {
	char text[32];
	for (int digits = FLT_DIG; digits <= FLT_DECIMAL_DIG; digits++) {
		snprintf(text, sizeof(text), "%.*g", digits, isfinite(number) ? number : 0);
		if (strtof(text, NULL) == number) {
			break;
		}
	}
	return number_write(CLAMP(strtod(text, NULL), -FLT_MAX, FLT_MAX));
}

// An easing may carry a value out of its range.
static json_t *clamped_write(const float *floats, size_t count, float min, float max) {
	json_t *array = json_array();
	for (size_t i = 0; array && i < count; i++) {
		if (json_array_append_new(array, float_write(CLAMP(floats[i], min, max))) < 0) {
			json_decref(array);
			return NULL;
		}
	}
	return array;
}

json_t *floats_write(const float *floats, size_t count) {
	return clamped_write(floats, count, -FLT_MAX, FLT_MAX);
}

static json_t *numbers_write(const struct property *property, const float *floats, size_t count) {
	const float min = (float)property->min;
	const float max = (float)property->max;
	return count == 1 ? float_write(CLAMP(*floats, min, max)) : clamped_write(floats, count, min, max);
}

json_t *color_write(const float color[4]) {
	return clamped_write(color, color[3] == 1 ? 3 : 4, 0, 1);
}

static json_t *spelt(const struct entry *entry, const struct property *property) {
	return json_deep_copy((entry ? spelling_find(entry, property) : NULL) ?: json_null());
}

static json_t *ink_write(const struct entry *entry, const struct property *property, const struct ink *ink) {
	if (ink->paint) {
		return ink->paint->is_copy ? describe_gradient(ink->paint, ink->paint->numbers)
								   : spelt(entry, property);
	}
	return ink->is_none ? json_string("none") : color_write(ink->color);
}

static json_t *object_write(const struct property_table *table, const void *object);

// NOLINTBEGIN(misc-no-recursion): the limits on levels bound them.

static json_t *moving_write(
	const struct entry *entry, const struct property *property, const union value *value) {
	property_reader *read = property->read;
	if (read == read_ink) {
		return ink_write(entry, property, &value->ink);
	}
	if (read == read_dashes) {
		const struct dash_list *dash = value->shared;
		return dash ? floats_write(dash->lengths, dash->count) : json_array();
	}
	if (read == read_clip && value->clip.kind == CLIP_RECT) {
		return floats_write(value->clip.rect, LENGTH(value->clip.rect));
	}
	if (property->table && !(property->flags & PROPERTY_SHARED)) {
		return object_write(property->table, value);
	}
	if (read == read_aim) {
		return value->aim.target ? spelt(entry, property) : floats_write(value->aim.point, 3);
	}
	if (read == read_size || read == read_pair_or_default) {
		return value->floats[2] == 0 ? numbers_write(property, value->floats, 2) : spelt(entry, property);
	}
	return property->takes == TAKES_NUMBERS || property->takes == TAKES_NUMBER
		? numbers_write(property, value->floats, property->size / sizeof(float))
		: spelt(entry, property);
}

static json_t *plain_write(const struct property *property, const union value *value) {
	property_reader *read = property->read;
	if (read == read_floats) {
		return numbers_write(property, value->floats, property->size / sizeof(float));
	}
	if (read == read_color) {
		return value->floats[3] < -1 ? json_null() : color_write(value->floats);
	}
	if (read == read_flag) {
		return json_boolean(value->flag);
	}
	if (read == read_choice) {
		return json_string(property->choices[value->index]);
	}
	return number_write(read == read_count ? value->index : value->real);
}

// An inherited property that a node sets counts even at its default.
static bool is_set(const struct entry *entry, const struct property *property, const union value *value) {
	const struct element *element = entry_element(entry);
	if (element && element_inherits(property)) {
		return element->own_style >> (property - style_table.properties) & 1;
	}
	return memcmp(value, &property->initial, property->size) != 0;
}

static json_t *points_write(const struct element *element) {
	const struct point_list *list = element->points.list;
	return element->points.sides ? json_null() : floats_write((const float *)list->points, 2 * list->count);
}

json_t *describe_value(const struct property *property, const union value *value) {
	return property_is_plain(property) ? plain_write(property, value) : moving_write(NULL, property, value);
}

static const struct animation *animations_of(const struct entry *entry) {
	return entry->kind == ENTRY_NODE ? entry->node->animations : entry->element->animations;
}

// `entry` is NULL for the page.
static json_t *property_write(
	const struct entry *entry, const struct property *property, const void *object) {
	if (entry_element(entry) && strcmp(property->name, "points") == 0) {
		return points_write(object);
	}
	if (property->flags & PROPERTY_TEXT) {
		const struct element *element = entry_element(entry);
		return element && element->type == ELEMENT_TEXT && lettering_has_moved(element->text, property)
			? numbers_write(
				  property, lettering_numbers(element->text, property), property->size / sizeof(float))
			: spelt(entry, property);
	}
	if (entry && strcmp(property->name, "animate") == 0) {
		return describe_animations(animations_of(entry));
	}
	const bool is_plain = property_is_plain(property);
	if (!is_plain && !(property->flags & PROPERTY_ANIMATES)) {
		return spelt(entry, property);
	}
	union value value = { 0 };
	memcpy(&value, (const char *)object + property->offset, property->size);
	if (!is_set(entry, property, &value)) {
		return json_null();
	}
	return is_plain ? plain_write(property, &value) : moving_write(entry, property, &value);
}

// Takes over the value.
static bool put(json_t *object, const char *key, json_t *value) {
	return json_is_null(value) || json_object_set_new_nocheck(object, key, value) == 0;
}

static bool put_properties(
	json_t *json, const struct property_table *table, const struct entry *entry, const void *object) {
	FOR_EACH_PROPERTY(property, table) {
		if (!put(json, property->name, property_write(entry, property, object))) {
			return false;
		}
	}
	return true;
}

bool entry_has_expired(const struct entry *entry) {
	const struct animation *animation = animations_of(entry);
	while (animation && !(animation->kind == ANIMATION_EXPIRY && animation->has_hidden)) {
		animation = animation->next;
	}
	return animation;
}

static const struct entry *next_child(const struct entry *parent, const struct entry *child) {
	if (!entry_holds_3d(parent)) {
		const struct element *next = child ? child->element->next_sibling : parent->element->first_child;
		return next ? next->entry : NULL;
	}
	const struct node *above = entry_node(parent) ?: parent->element->view.root;
	const struct node *next = child ? child->node->next_sibling : above->first_child;
	return next ? next->entry : NULL;
}

// A model brings its own parts.
static bool put_children(json_t *json, const struct entry *entry) {
	json_t *children = json_array();
	bool ok = children;
	for (const struct entry *child = NULL; ok && (child = next_child(entry, child));) {
		ok = child->is_imported != entry->is_imported ||
			json_array_append_new(children, describe_node(child, true)) == 0;
	}
	ok = ok && (json_array_size(children) == 0 || json_object_set(json, "children", children) == 0);
	json_decref(children);
	return ok;
}

static json_t *keep_if(bool ok, json_t *json) {
	if (!ok) {
		json_decref(json);
	}
	return ok ? json : NULL;
}

static json_t *object_write(const struct property_table *table, const void *object) {
	json_t *json = json_object();
	return keep_if(json && put_properties(json, table, NULL, object), json);
}

json_t *describe_node(const struct entry *entry, bool with_children) {
	const char *type = entry->kind == ENTRY_NODE ? node_type_property.choices[entry->node->type]
												 : element_type_property.choices[entry->element->type];
	json_t *json = json_pack("{s:s, s:s*}", "type", type, "id", entry_shown_id(entry));
	bool ok = json && put_properties(json, entry_table(entry), entry, entry->object) &&
		(!with_children || put_children(json, entry));
	if (ok && entry_has_expired(entry)) {
		json_object_del(json, "visible");
	}
	return keep_if(ok, json);
}

// NOLINTEND(misc-no-recursion)

json_t *describe_page(const struct tree *tree, bool with_children) {
	json_t *json = object_write(&page_table, tree);
	return keep_if(json && (!with_children || put_children(json, tree->page->root->entry)), json);
}
