// Reads the keyframes of an animation, from JSON or from bytes.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "scene/motion/animate.h"

enum { MAX_KEYFRAMES = 1 << 22 };

// Of packed float32s.
struct range {
	double offset, length;
	uint32_t components;
};

static const struct property range_properties[] = {
	{ .name = "src", .flags = PROPERTY_REQUIRED },
	{ "offset", read_whole, FIELD(struct range, offset), .max = INT32_MAX },
	{ "length", read_whole, FIELD(struct range, length), .initial.real = -1, .max = INT32_MAX },
	{ "components", read_count, FIELD(struct range, components), .min = 1, .max = UINT16_MAX },
};
static const struct property_table key_range_table = { "a range of bytes", PROPERTIES(range_properties) };

// Values of `width` floats each, in a JSON array or else in bytes.
struct series {
	const struct place *place;
	const json_t *array;
	const char *bytes;
	size_t count, width;
};

static bool open_range(struct reader *reader, const json_t *json, struct series *series) {
	const struct place *place = series->place;
	struct range range;
	struct scene_bytes bytes;
	if (!properties_read(reader, place, (json_t *)json, &key_range_table, &range) ||
		!reader_open(reader, PLACE_KEY(place, "src"), json_object_get(json, "src"), &bytes)) {
		return false;
	}
	if (range.components > series->width) {
		return reader_invalid(reader, PLACE_KEY(place, "components"), "must be at most %zu", series->width);
	}
	if (range.offset + MAX(range.length, 0) > (double)bytes.size) {
		return reader_invalid(reader, place, "reaches past the end of its %zu bytes", bytes.size);
	}
	series->width = range.components > 0 ? range.components : series->width;
	const size_t size = series->width * sizeof(float);
	const size_t length = range.length < 0 ? bytes.size - (size_t)range.offset : (size_t)range.length;
	series->bytes = (const char *)bytes.data + (size_t)range.offset;
	series->count = length / size;
	return length % size == 0 ||
		reader_invalid(reader, place, "has %zu bytes, which is no multiple of a value's %zu", length, size);
}

static bool open_series(struct reader *reader, const json_t *json, struct series *series) {
	if (json_is_object(json)) {
		return open_range(reader, json, series);
	}
	series->array = json;
	series->count = json_array_size(json);
	return reader_expect(reader, series->place, json, json_is_array(json), "an array, or a range of bytes");
}

static bool copy_floats(struct reader *reader, const struct series *series, size_t index, float *floats) {
	memcpy(floats, series->bytes + index * series->width * sizeof(float), series->width * sizeof(float));
	for (size_t i = 0; i < series->width; i++) {
		if (!isfinite(floats[i])) {
			return reader_invalid(reader, PLACE_INDEX(series->place, index), "must not be NaN or infinite");
		}
	}
	return true;
}

static bool read_values(
	struct reader *reader, const struct series *values, const struct animation *animation) {
	// A tangent is no value of the property, and may be anything.
	const struct property tangent = {
		.read = read_floats, .size = values->width * sizeof(float), ANY_FLOAT, .flags = PROPERTY_UNIFORM
	};
	const bool is_cubic = animation->keyframes->interpolation == INTERPOLATION_CUBIC;
	for (size_t i = 0; i < values->count; i++) {
		const struct place *place = PLACE_INDEX(values->place, i);
		const json_t *json = json_array_get(values->array, i);
		float *floats = animation->keyframes->values + i * values->width;
		if (!values->bytes && is_cubic && i % 3 != 1) {
			union value value;
			if (!read_floats(reader, place, json, &tangent, &value)) {
				return false;
			}
			memcpy(floats, &value, tangent.size);
		} else if (!values->bytes ? !animation_read_value(reader, place, json, animation, floats)
								  : !copy_floats(reader, values, i, floats)) {
			return false;
		}
	}
	return true;
}

static bool read_time(struct reader *reader, const struct series *times, size_t index, double *seconds) {
	const json_t *json = json_array_get(times->array, index);
	float packed = 0;
	bool ok = !times->bytes
		? reader_expect(reader, PLACE_INDEX(times->place, index), json, json_is_number(json), "a number")
		: copy_floats(reader, times, index, &packed);
	*seconds = !times->bytes ? json_number_value(json) : packed;
	return ok;
}

static bool read_times(
	struct reader *reader, const struct place *place, const json_t *json, struct keyframes *keys) {
	struct series times = { .place = place, .width = 1 };
	if (!open_series(reader, json, &times)) {
		return false;
	}
	if (times.count != keys->count) {
		return reader_invalid(reader, place, "must have a time for each of the %zu keyframes, not %zu",
			keys->count, times.count);
	}
	double earliest = 0;
	for (size_t i = 0; i < times.count; i++) {
		double seconds;
		if (!read_time(reader, &times, i, &seconds)) {
			return false;
		}
		if (seconds < earliest || seconds > ANIMATION_MAX_SECONDS) {
			return reader_invalid(reader, PLACE_INDEX(place, i), "must be from %g to %.0f, not %g", earliest,
				ANIMATION_MAX_SECONDS, seconds);
		}
		earliest = seconds;
		keys->times_ns[i] = round(seconds * 1e9);
	}
	return true;
}

static bool set_times(
	struct reader *reader, const struct place *place, const json_t *json, struct animation *animation) {
	struct keyframes *keys = animation->keyframes;
	double *duration_ns = &animation->timing.duration_ns;
	const json_t *times = member_of(json, "times");
	if (times && !read_times(reader, PLACE_KEY(place, "times"), times, keys)) {
		return false;
	}
	*duration_ns = *duration_ns < 0 ? keys->times_ns[keys->count - 1] : *duration_ns;
	for (size_t i = 1; !times && i < keys->count; i++) {
		keys->times_ns[i] = round(*duration_ns * ((double)i / (double)(keys->count - 1)));
	}
	return true;
}

static bool read_easings(
	struct reader *reader, const struct place *place, const json_t *json, struct keyframes *keys) {
	if (json_array_size(json) != keys->count - 1) {
		return reader_invalid(reader, place,
			"must have an easing for each of the %zu steps between keyframes, not %zu", keys->count - 1,
			json_array_size(json));
	}
	keys->easings = (struct easing **)calloc(keys->count, sizeof(*keys->easings));
	bool ok = keys->easings || reader_out_of_memory(reader);
	for (size_t i = 0; ok && i < keys->count - 1; i++) {
		ok = easing_read(reader, PLACE_INDEX(place, i), json_array_get(json, i), &keys->easings[i]);
	}
	return ok;
}

static void keyframes_destroy(void *object) {
	struct keyframes *keys = object;
	for (size_t i = 0; keys->easings && i < keys->count; i++) {
		shared_unref(keys->easings[i]);
	}
	free((void *)keys->easings);
	free(keys);
}

static struct keyframes *create(struct reader *reader, const struct series *values, size_t count) {
	const uint64_t size = count * sizeof(double) + (uint64_t)values->count * values->width * sizeof(float);
	struct keyframes *keys = reader_charge(reader, values->place, size)
		? reader_allocate(reader, sizeof(*keys) + size, keyframes_destroy)
		: NULL;
	if (keys) {
		keys->count = count;
		keys->width = values->width;
		keys->times_ns = (double *)(keys + 1);
		keys->values = (float *)(keys->times_ns + count);
	}
	return keys;
}

bool keyframes_read(struct reader *reader, const struct place *place, const json_t *json,
	enum interpolation interpolation, struct animation *animation) {
	struct series values = { .place = PLACE_KEY(place, "keyframes"), .width = animation->count };
	const size_t each = interpolation == INTERPOLATION_CUBIC ? 3 : 1;
	if (animation->made && (each > 1 || json_is_object(json_object_get(json, "keyframes")))) {
		return reader_invalid(reader, values.place, "of a gradient or a list cannot be cubic, or be bytes");
	}
	if (!open_series(reader, member_of(json, "keyframes"), &values)) {
		return false;
	}
	if (values.width < animation->count &&
		(animation->property->flags & (PROPERTY_QUATERNION | PROPERTY_MATRIX))) {
		return reader_invalid(
			reader, PLACE_KEY(values.place, "components"), "must be %u", (unsigned)animation->count);
	}
	if (values.count == 0 || values.count % each != 0) {
		return reader_invalid(reader, values.place,
			each == 1 ? "must not be empty" : "must have a tangent, a value and a tangent for each keyframe");
	}
	if (values.count / each > MAX_KEYFRAMES) {
		return reader_too_many(reader, values.place, "an animation", MAX_KEYFRAMES, "keyframes");
	}
	struct keyframes *keys = animation->keyframes = create(reader, &values, values.count / each);
	if (!keys) {
		return false;
	}
	keys->interpolation = interpolation;
	const json_t *easings = json_object_get(json, "easing");
	return read_values(reader, &values, animation) && set_times(reader, place, json, animation) &&
		(!json_is_array(easings) || read_easings(reader, PLACE_KEY(place, "easing"), easings, keys));
}
