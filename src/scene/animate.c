// Reads the `animate` of a node.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "scene/node.h"

#define MAX_SECONDS 1e9

struct timing {
	double duration, repeat;
	enum easing easing;
};

static bool read_repeat(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	(void)property;
	bool is_forever = json_is_string(json) && strcmp(json_string_value(json), "forever") == 0;
	value->real = is_forever ? INFINITY : json_number_value(json);
	return reader_expect(reader, place, json, value->real >= 1 && value->real == floor(value->real),
		"a whole number from 1 up, or \"forever\"");
}

static const struct property timing_properties[] = {
	{ .name = "to" },
	{ "duration", read_real, FIELD(struct timing, duration), .max = MAX_SECONDS, .flags = PROPERTY_REQUIRED },
	{ "repeat", read_repeat, FIELD(struct timing, repeat), .initial.real = 1 },
	{ "easing", read_choice, FIELD(struct timing, easing),
		CHOICES("linear", "ease", "ease-in", "ease-out", "ease-in-out", "step-start", "step-end") },
};
static const struct property_table timing_table = { "an animation", PROPERTIES(timing_properties) };

// Of a fill or a stroke, only the colour moves.
static bool aim(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, struct animation *animation) {
	bool is_ink = property->read == read_ink;
	union value to = { .ink.is_none = true };
	if (!(is_ink && json_is_object(json)) && !property_read(reader, place, json, property, &to)) {
		return false;
	}
	if (is_ink && to.ink.is_none) {
		return reader_expect(reader, place, json, false, "a colour, since only colours animate");
	}
	size_t skipped = is_ink ? offsetof(struct ink, color) : 0;
	size_t size = is_ink ? sizeof(to.ink.color) : property->size;
	animation->offset = property->offset + skipped;
	animation->count = size / sizeof(float);
	memcpy(animation->to, (const char *)&to + skipped, size);
	return true;
}

static bool read_animation(
	struct reader *reader, const struct place *place, json_t *json, const char *id, struct change *change) {
	const struct property *property = change->property;
	if (!(property->flags & PROPERTY_ANIMATES)) {
		return reader_invalid(reader, place, "\"%s\" cannot be animated", property->name);
	}
	if (json_is_null(json)) {
		return true;
	}
	struct timing timing;
	if (!properties_read(reader, place, json, &timing_table, &timing)) {
		return false;
	}
	// Not marked as required, since null stands for the default of the animated property.
	const json_t *to_json = json_object_get(json, "to");
	if (!to_json) {
		return property_missing(reader, place, timing_table.noun, "to");
	}
	struct animation animation = {
		.duration_ns = round(timing.duration * 1e9),
		.repeat = timing.repeat,
		.easing = timing.easing,
		.property = property->name,
	};
	if (!aim(reader, PLACE_KEY(place, "to"), to_json, property, &animation)) {
		return false;
	}
	change->animation = malloc(sizeof(animation) + strlen(id) + 1);
	if (!change->animation) {
		return reader_out_of_memory(reader);
	}
	*change->animation = animation;
	memcpy(change->animation->id, id, strlen(id) + 1);
	return true;
}

bool animate_read(const struct edit *edit, const struct place *node_place, const json_t *node_json,
	const char *id, struct change change) {
	struct reader *reader = edit->reader;
	const struct place *place = PLACE_KEY(node_place, "animate");
	json_t *animate = json_object_get(node_json, "animate");
	if (!animate) {
		return true;
	}
	change.kind = CHANGE_ANIMATION;
	if (json_is_null(animate)) {
		return edit_change(edit, &change);
	}
	if (!reader_expect_object(reader, place, animate)) {
		return false;
	}
	const struct property_table *table = change.element
		? &element_tables[change.element->type]
		: &node_tables[tree_node(edit->tree, change.index)->type];
	const char *key;
	json_t *member;
	json_object_foreach(animate, key, member) {
		const struct place *here = PLACE_KEY(place, key);
		change.property = property_find(reader, here, table);
		change.animation = NULL;
		if (!change.property || !read_animation(reader, here, member, id ? id : "", &change) ||
			!edit_change(edit, &change)) {
			return false;
		}
	}
	return true;
}
