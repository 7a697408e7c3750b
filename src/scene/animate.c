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

static bool read_animation(
	struct reader *reader, const struct place *place, json_t *json, struct change *change) {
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
	union value to;
	if (!property_read(reader, PLACE_KEY(place, "to"), to_json, property, &to)) {
		return false;
	}
	change->animation = malloc(sizeof(*change->animation));
	if (!change->animation) {
		return reader_out_of_memory(reader);
	}
	*change->animation = (struct animation){
		.duration_ns = round(timing.duration * 1e9),
		.repeat = timing.repeat,
		.easing = timing.easing,
		.offset = property->offset,
		.count = property->size / sizeof(float),
	};
	memcpy(change->animation->to, to.floats, property->size);
	return true;
}

bool animate_read(struct reader *reader, const struct place *node_place, const json_t *node_json,
	struct tree *tree, uint32_t node, change_sink *sink, void *context) {
	const struct place *place = PLACE_KEY(node_place, "animate");
	json_t *animate = json_object_get(node_json, "animate");
	if (!animate) {
		return true;
	}
	struct change change = { .kind = CHANGE_ANIMATION, .tree = tree, .index = node };
	if (json_is_null(animate)) {
		return sink(reader, &change, context);
	}
	if (!reader_expect_object(reader, place, animate)) {
		return false;
	}
	const struct property_table *table = &node_tables[tree_node(tree, node)->type];
	const char *key;
	json_t *member;
	json_object_foreach(animate, key, member) {
		const struct place *here = PLACE_KEY(place, key);
		change.property = property_find(reader, here, table);
		change.animation = NULL;
		if (!change.property || !read_animation(reader, here, member, &change) ||
			!sink(reader, &change, context)) {
			return false;
		}
	}
	return true;
}
