#include "scene/reading/property.h"

#include <string.h>

const struct property *property_named(const struct property_table *table, const char *name) {
	for (; table; table = table->base) {
		for (size_t i = 0; i < table->count; i++) {
			const struct property *property = &table->properties[i];
			if (*property->name == *name && strcmp(property->name, name) == 0) {
				return property;
			}
		}
	}
	return NULL;
}

const struct property *property_look_up(
	struct reader *reader, const struct place *place, const struct property_table *table, const char *name) {
	const char *noun = table->noun;
	const struct property *property = property_named(table, name);
	if (property) {
		return property;
	}
	struct suggestion suggestion = { .word = name };
	for (const struct property_table *part = table; part; part = part->base) {
		for (size_t i = 0; i < part->count; i++) {
			suggestion_consider(&suggestion, part->properties[i].name);
		}
	}
	reader_report(reader, place, SCENE_ERROR_UNKNOWN_PROPERTY, "%s has no property %s%s", noun,
		quote(name).text, suggestion_phrase(&suggestion).text);
	return NULL;
}

const struct property *property_find(
	struct reader *reader, const struct place *place, const struct property_table *table) {
	return property_look_up(reader, place, table, place->key);
}

bool property_read(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	*value = property->initial;
	if (json_is_null(json)) {
		return !(property->flags & PROPERTY_REQUIRED) ||
			reader_invalid(reader, place, "has no default, so it cannot be null");
	}
	return !property->read || property->read(reader, place, json, property, value);
}

bool property_check_updatable(
	struct reader *reader, const struct place *place, const struct property *property) {
	return !(property->flags & PROPERTY_FIXED) ||
		reader_invalid(reader, place, "cannot be updated; use %s",
			strcmp(property->name, "children") == 0 ? "node.set_children" : "node.remove and node.add");
}

void property_store(const struct property *property, const union value *value, void *object) {
	if (property->size > 0) {
		memcpy((char *)object + property->offset, value, property->size);
	}
}

const struct property *property_set(struct reader *reader, const struct place *place, const json_t *json,
	const struct property_table *table, void *object) {
	const struct property *property = property_find(reader, place, table);
	union value value;
	if (!property || !property_read(reader, place, json, property, &value)) {
		return NULL;
	}
	property_store(property, &value, object);
	return property;
}

void property_copy(const struct property *property, const void *from, void *to) {
	memcpy((char *)to + property->offset, (const char *)from + property->offset, property->size);
}

bool property_swap(const struct property *property, union value *value, void *object) {
	char *field = (char *)object + property->offset;
	char old[sizeof(*value)];
	memcpy(old, field, property->size);
	memcpy(field, value, property->size);
	memcpy(value, old, property->size);
	return (property->flags & PROPERTY_SHARED) && value->shared != *(void **)field;
}

bool property_missing(struct reader *reader, const struct place *place, const char *noun, const char *name) {
	return reader_fail(
		reader, PLACE_KEY(place, name), SCENE_ERROR_MISSING_PROPERTY, "%s needs \"%s\"", noun, name);
}

void properties_reset(const struct property_table *table, void *object) {
	for (; table; table = table->base) {
		for (size_t i = 0; i < table->count; i++) {
			property_store(&table->properties[i], &table->properties[i].initial, object);
		}
	}
}

void properties_release(const struct property_table *table, void *object) {
	for (; table; table = table->base) {
		for (size_t i = 0; i < table->count; i++) {
			if (table->properties[i].flags & PROPERTY_SHARED) {
				shared_unref(*(void **)((char *)object + table->properties[i].offset));
			}
		}
	}
}

bool properties_update(struct reader *reader, const struct place *place, json_t *json,
	const struct property_table *table, void *object) {
	if (!json_is_object(json)) {
		return place ? reader_expect_object(reader, place, json)
					 : reader_invalid(reader, NULL, "%s must be a JSON object", table->noun);
	}
	const char *key;
	json_t *member;
	json_object_foreach(json, key, member) {
		if (!property_set(reader, PLACE_KEY(place, key), member, table, object)) {
			return false;
		}
	}
	return true;
}

bool properties_check_required(struct reader *reader, const struct place *place, const json_t *json,
	const struct property_table *table) {
	for (const struct property_table *part = table; part; part = part->base) {
		for (size_t i = 0; i < part->count; i++) {
			const struct property *property = &part->properties[i];
			if ((property->flags & PROPERTY_REQUIRED) && !json_object_get(json, property->name)) {
				return property_missing(reader, place, table->noun, property->name);
			}
		}
	}
	return true;
}

bool properties_read(struct reader *reader, const struct place *place, json_t *json,
	const struct property_table *table, void *object) {
	properties_reset(table, object);
	return properties_update(reader, place, json, table, object) &&
		properties_check_required(reader, place, json, table);
}

bool properties_refuse(struct reader *reader, const struct place *place, const json_t *json,
	const char *cause, const char *const *keys) {
	for (; *keys; keys++) {
		if (member_of(json, *keys)) {
			return reader_invalid(reader, PLACE_KEY(place, *keys), "%s", cause);
		}
	}
	return true;
}
