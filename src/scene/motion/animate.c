// Reads the `animate`, `transition` and `expires` of a node.
#include "scene/motion/animate.h"

#include <math.h>
#include <string.h>

#include "scene/motion/morph.h"
#include "scene/page/edit.h"
#include "scene/resource/material.h"
#include "scene/world/node.h"

struct settings {
	double duration, delay, repeat;
	enum direction direction;
	enum interpolation interpolation;
};

#define SETTING(member) FIELD(struct settings, member)

static bool read_repeat(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	(void)property;
	bool is_forever = json_is_string(json) && strcmp(json_string_value(json), "forever") == 0;
	value->real = is_forever ? INFINITY : json_number_value(json);
	return reader_expect(reader, place, json, value->real >= 1 && value->real == floor(value->real),
		"a whole number from 1 up, or \"forever\"");
}

static const struct property timing_properties[] = {
	{ "duration", read_real, SETTING(duration), .initial.real = -1, .max = ANIMATION_MAX_SECONDS },
	{ "delay", read_real, SETTING(delay), .min = -ANIMATION_MAX_SECONDS, .max = ANIMATION_MAX_SECONDS },
	{ .name = "easing" },
};
static const struct property_table timing_table = { "a transition", PROPERTIES(timing_properties) };

static const struct property animation_properties[] = {
	{ .name = "to" },
	{ .name = "from" },
	{ .name = "keyframes" },
	{ .name = "times" },
	{ "interpolation", read_choice, SETTING(interpolation), CHOICES("linear", "step", "cubic") },
	{ "repeat", read_repeat, SETTING(repeat), .initial.real = 1 },
	{ "direction", read_choice, SETTING(direction),
		CHOICES("normal", "reverse", "alternate", "alternate-reverse") },
};
const struct property_table animation_table = { "an animation", PROPERTIES(animation_properties),
	.base = &timing_table };

static bool read_timing(struct reader *reader, const struct place *place, json_t *json,
	const struct property_table *table, struct settings *settings, struct timing *timing) {
	*settings = (struct settings){ .repeat = 1 };
	if (!properties_read(reader, place, json, table, settings)) {
		return false;
	}
	if (settings->duration < 0 && !member_of(json, "times")) {
		return property_missing(reader, place, table->noun, "duration");
	}
	*timing = (struct timing){ round(settings->duration * 1e9), settings->repeat,
		llround(settings->delay * 1e9), settings->direction, NULL };
	const json_t *easing = json_object_get(json, "easing");
	return (json_is_array(easing) && member_of(json, "keyframes")) ||
		easing_read(reader, PLACE_KEY(place, "easing"), easing, &timing->easing);
}

bool animation_read_value(struct reader *reader, const struct place *place, const json_t *json,
	const struct animation *animation, float *floats) {
	const struct property *property = animation->property;
	union value value = { .ink.is_none = true };
	if (animation->kind == ANIMATION_MORPH) {
		return morph_read_value(reader, place, json, animation, floats);
	}
	if (property->read == read_aim && json_is_string(json)) {
		return reader_expect(reader, place, json, false, "a point, since only points animate");
	}
	if (property->read == read_clip && !json_is_array(json)) {
		return reader_expect(
			reader, place, json, false, "[x, y, width, height], since only rectangles animate");
	}
	if (!(property->read == read_ink && json_is_object(json)) &&
		!property_read(reader, place, json, property, &value)) {
		return false;
	}
	const float *read = animation_floats(property, &value);
	if (read) {
		memcpy(floats, read, animation->count * sizeof(float));
	}
	return reader_expect(reader, place, json, read, "a colour or a gradient, since only those animate");
}

// A null end stands for the property's default.
static bool read_ends(
	struct reader *reader, const struct place *place, const json_t *json, struct animation *animation) {
	const json_t *from = json_object_get(json, "from");
	const json_t *to = json_object_get(json, "to");
	if (!to) {
		return property_missing(reader, place, animation_table.noun, "to");
	}
	animation->has_from = from;
	return (!from ||
			   animation_read_value(reader, PLACE_KEY(place, "from"), from, animation, animation->from)) &&
		animation_read_value(reader, PLACE_KEY(place, "to"), to, animation, animation->to);
}

static bool check_form(struct reader *reader, const struct place *place, const json_t *json) {
	static const char *const strays[2][2] = { { "times", "interpolation" }, { "from", "to" } };
	const bool has_keyframes = member_of(json, "keyframes");
	for (int i = 0; i < 2; i++) {
		const char *stray = strays[has_keyframes][i];
		if (member_of(json, stray)) {
			return reader_invalid(reader, PLACE_KEY(place, stray),
				has_keyframes ? "cannot be used with \"keyframes\"" : "needs \"keyframes\"");
		}
	}
	return true;
}

static bool read_animation(
	struct reader *reader, const struct place *place, json_t *json, struct animation *animation) {
	struct settings settings;
	if (!read_timing(reader, place, json, &animation_table, &settings, &animation->timing) ||
		!check_form(reader, place, json)) {
		return false;
	}
	bool ok = member_of(json, "keyframes")
		? keyframes_read(reader, place, json, settings.interpolation, animation)
		: read_ends(reader, place, json, animation);
	animation_simplify(animation);
	animation->spelling = json_incref(json);
	return ok;
}

// A node, and the change that is being made ready for it.
struct subject {
	const struct edit *edit;
	const struct property_table *table;
	const char *id;
	struct change change;
};

static struct subject subject_of(const struct edit *edit, const char *id, struct change change) {
	const struct property_table *table = change.element ? &element_tables[change.element->type]
		: change.node                                   ? &node_tables[change.node->type]
														: &material_table;
	change.kind = CHANGE_ANIMATION;
	return (struct subject){ edit, table, id ? id : "", change };
}

static struct animation *add(
	struct subject *subject, enum animation_kind kind, const struct property *property) {
	struct animation *animation = animation_create(kind, property, subject->id);
	if (!animation) {
		(void)reader_out_of_memory(subject->edit->reader);
		return NULL;
	}
	animation->next = subject->change.animation;
	subject->change.animation = animation;
	return animation;
}

// Sends what has been added, or frees it after a failure.
static bool send(struct subject *subject, const struct property *property, bool ok) {
	struct change change = subject->change;
	change.property = property;
	subject->change.animation = NULL;
	if (!ok) {
		animations_free(change.animation);
	}
	return ok && edit_change(subject->edit, &change);
}

static const struct property *find_animated(const struct subject *subject, const struct place *place) {
	struct reader *reader = subject->edit->reader;
	const struct property *property = property_find(reader, place, subject->table);
	bool ok = property &&
		((property->flags & PROPERTY_ANIMATES) ||
			reader_invalid(reader, place, "\"%s\" cannot be animated", property->name));
	if (ok && (property->flags & PROPERTY_TEXT) && subject->change.element->type != ELEMENT_TEXT) {
		ok = reader_invalid(reader, place, "\"%s\" can be animated only on a text", property->name);
	}
	return ok ? property : NULL;
}

static bool add_moving(
	struct subject *subject, const struct place *place, const json_t *json, const struct property *property) {
	struct animation **added = &subject->change.animation;
	return morph_read_model(subject->edit->reader, place, json, property, subject->id, added) &&
		(*added || add(subject, ANIMATION_SHAPED, property));
}

static bool read_animations(struct subject *subject, const struct place *place, json_t *animate) {
	struct reader *reader = subject->edit->reader;
	if (json_is_null(animate)) {
		return send(subject, NULL, true);
	}
	const char *key;
	json_t *json;
	json_object_foreach(animate, key, json) {
		const struct place *here = PLACE_KEY(place, key);
		const struct property *property = find_animated(subject, here);
		bool ok = property &&
			(json_is_null(json) ||
				(add_moving(subject, here, json, property) &&
					read_animation(reader, here, json, subject->change.animation)));
		if (!send(subject, property, ok)) {
			return false;
		}
	}
	return reader_expect_object(reader, place, animate);
}

static bool read_seconds(
	struct reader *reader, const struct place *place, const json_t *json, double *time_ns) {
	union value seconds;
	bool ok = read_real(reader, place, json, &timing_properties[0], &seconds);
	*time_ns = round(seconds.real * 1e9);
	return ok;
}

static bool read_rule(
	struct subject *subject, const struct place *place, json_t *json, const struct property *property) {
	struct reader *reader = subject->edit->reader;
	struct animation *rule = add(subject, ANIMATION_RULE, property);
	struct settings settings;
	return rule &&
		(json_is_object(json) ? read_timing(reader, place, json, &timing_table, &settings, &rule->timing)
							  : read_seconds(reader, place, json, &rule->timing.duration_ns));
}

static bool read_transition(struct subject *subject, const struct place *place, json_t *transition) {
	const char *key = json_object_iter_key(json_object_iter(transition));
	if (!key || property_named(&timing_table, key)) {
		return json_is_null(transition) || read_rule(subject, place, transition, NULL);
	}
	json_t *json;
	json_object_foreach(transition, key, json) {
		const struct place *here = PLACE_KEY(place, key);
		const bool is_for_all = strcmp(key, "all") == 0;
		const struct property *property = is_for_all ? NULL : find_animated(subject, here);
		if (!(is_for_all || property) || !read_rule(subject, here, json, property)) {
			return false;
		}
	}
	return true;
}

static bool read_expiry(struct subject *subject, const struct place *place, const json_t *json) {
	if (json_is_null(json) && !subject->edit->transaction) {
		return true;
	}
	struct animation *expiry = add(subject, ANIMATION_EXPIRY, &expires_property);
	if (expiry) {
		expiry->offset = property_named(subject->table, "visible")->offset;
	}
	// One that never comes stays behind, to tell of the return of a node that had expired.
	if (expiry && json_is_null(json)) {
		expiry->timing.duration_ns = 0x1p62;
		return true;
	}
	return expiry && read_seconds(subject->edit->reader, place, json, &expiry->timing.duration_ns);
}

bool transition_read(const struct edit *edit, const struct place *node_place, const json_t *node_json,
	const char *id, struct change change) {
	json_t *transition = json_object_get(node_json, "transition");
	if (!transition) {
		return true;
	}
	struct subject subject = subject_of(edit, id, change);
	return send(&subject, &transition_property,
		read_transition(&subject, PLACE_KEY(node_place, "transition"), transition));
}

bool animate_read(const struct edit *edit, const struct place *node_place, const json_t *node_json,
	const char *id, struct change change) {
	struct subject subject = subject_of(edit, id, change);
	if (json_object_size(node_json) == 0) {
		return send(&subject, &refresh_property, true);
	}
	json_t *animate = json_object_get(node_json, "animate");
	const json_t *expires = json_object_get(node_json, "expires");
	return (edit->transaction || transition_read(edit, node_place, node_json, id, change)) &&
		(!animate || read_animations(&subject, PLACE_KEY(node_place, "animate"), animate)) &&
		(!expires ||
			send(&subject, &expires_property,
				read_expiry(&subject, PLACE_KEY(node_place, "expires"), expires)));
}
