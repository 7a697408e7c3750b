// Reads the values that a morph goes through.
#include "scene/motion/morph.h"
#include "scene/page/edit.h"

// The caller releases the value.
static bool read_value(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	if (property->read) {
		return property_read(reader, place, json, property, value);
	}
	value->shared = points_read(reader, place, json);
	return value->shared;
}

static void release(const struct property *property, union value *value) {
	shared_unref(property->flags & PROPERTY_SHARED ? value->shared : NULL);
}

static bool try_model(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, const char *id, struct animation **morph) {
	const bool may_be_model =
		(property->flags & PROPERTY_LIST) || (property->read == read_ink && json_object_get(json, "stops"));
	union value model;
	if (*morph || !json || !may_be_model) {
		return true;
	}
	if (!read_value(reader, place, json, property, &model)) {
		return false;
	}
	bool ok = morph_is_needed(property, &model) || reader_invalid(reader, place, "must not be empty");
	*morph = ok ? morph_create(property, &model, id) : NULL;
	release(property, &model);
	return ok &&
		(*morph ? reader_charge(reader, place, (uint64_t)(*morph)->count * sizeof(float[4]))
				: reader_out_of_memory(reader));
}

bool morph_read_model(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, const char *id, struct animation **morph) {
	if (property->flags & PROPERTY_TEXT) {
		*morph = morph_create(property, &property->initial, id);
		return *morph || reader_out_of_memory(reader);
	}
	const json_t *keyframes = json_object_get(json, "keyframes");
	bool ok = try_model(reader, PLACE_KEY(place, "to"), json_object_get(json, "to"), property, id, morph) &&
		try_model(reader, PLACE_KEY(place, "from"), json_object_get(json, "from"), property, id, morph);
	for (size_t i = 0; ok && !*morph && i < json_array_size(keyframes); i++) {
		ok = try_model(reader, PLACE_INDEX(PLACE_KEY(place, "keyframes"), i), json_array_get(keyframes, i),
			property, id, morph);
	}
	return ok &&
		(*morph || !(property->flags & PROPERTY_LIST) ||
			reader_invalid(reader, place, "needs \"to\", or an array of \"keyframes\""));
}

bool morph_read_value(struct reader *reader, const struct place *place, const json_t *json,
	const struct animation *morph, float *floats) {
	const struct property *property = morph->property;
	union value value;
	if (!read_value(reader, place, json, property, &value)) {
		return false;
	}
	const bool fits = morph_take(morph, &value, floats);
	release(property, &value);
	if (fits) {
		return true;
	}
	return property->read == read_ink
		? reader_invalid(reader, place,
			  "must be a colour, or a gradient with the others' type, units, spread and number of stops")
		: reader_invalid(reader, place, "must have %u numbers, as the others do", (unsigned)morph->count);
}
