#include "scene/resource/mesh_array.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "bytes from clients are read as they are");

enum { MAX_STRIDE = 65536 };
#define MAX_OFFSET 1e15

enum number_type { FLOAT32, FLOAT64, INT8, INT16, INT32, UINT8, UINT16, UINT32 };

static const struct {
	size_t size;
	double one; // when normalised
} number_types[] = {
	[FLOAT32] = { 4, 1 },
	[FLOAT64] = { 8, 1 },
	[INT8] = { 1, INT8_MAX },
	[INT16] = { 2, INT16_MAX },
	[INT32] = { 4, INT32_MAX },
	[UINT8] = { 1, UINT8_MAX },
	[UINT16] = { 2, UINT16_MAX },
	[UINT32] = { 4, UINT32_MAX },
};

struct range {
	double offset, length, stride, components;
	enum number_type type;
};

static const struct property span_properties[] = {
	{ .name = "src", .takes = TAKES_STRING, .flags = PROPERTY_REQUIRED },
	{ "offset", read_whole, FIELD(struct range, offset), .max = MAX_OFFSET },
	{ "length", read_whole, FIELD(struct range, length), .max = MAX_OFFSET, .initial.real = -1 },
};
const struct property_table span_table = { "a range of bytes", PROPERTIES(span_properties) };

static const struct property range_properties[] = {
	{ "stride", read_whole, FIELD(struct range, stride), .max = MAX_STRIDE },
	{ "components", read_whole, FIELD(struct range, components), .min = 1, .max = 16 },
	{ "type", read_choice, FIELD(struct range, type),
		CHOICES("float32", "float64", "int8", "int16", "int32", "uint8", "uint16", "uint32") },
};
const struct property_table range_table = { "a range of bytes", PROPERTIES(range_properties),
	.base = &span_table };

// Where the numbers are, once a range has been checked against its source.
struct layout {
	const char *bytes;
	size_t count, stride, components;
	enum number_type type;
};

struct mesh_array *mesh_array_create(
	struct reader *reader, const struct place *place, size_t count, size_t width) {
	uint64_t size = (uint64_t)count * width * sizeof(float);
	if (!reader_charge(reader, place, size)) {
		return NULL;
	}
	struct mesh_array *array = size < SIZE_MAX / 2 ? malloc(sizeof(*array) + size) : NULL;
	if (!array) {
		(void)reader_out_of_memory(reader);
		return NULL;
	}
	*array = (struct mesh_array){ .shared.destroy = free, .count = count };
	return array;
}

struct mesh_array *mesh_array_copy(
	struct reader *reader, const struct place *place, const struct mesh_array *array, size_t width) {
	struct mesh_array *copy = mesh_array_create(reader, place, array->count, width);
	if (copy) {
		memcpy(copy->numbers, array->numbers, array->count * width * sizeof(float));
	}
	return copy;
}

static struct mesh_array *read_list(
	struct reader *reader, const struct place *place, const json_t *json, const struct array_format *format) {
	static const struct property index = { .read = read_whole, .max = UINT32_MAX };
	static const struct property real = { .read = read_floats, .size = sizeof(float), ANY_FLOAT };
	const struct property *number = format->is_whole ? &index : &real;
	size_t count = json_array_size(json);
	size_t width = format->width;
	if (count % width != 0) {
		(void)reader_invalid(reader, place, "has %zu numbers, which is not a multiple of %zu", count, width);
		return NULL;
	}
	struct mesh_array *array = mesh_array_create(reader, place, count / width, width);
	for (size_t i = 0; array && i < count; i++) {
		union value value;
		if (!number->read(reader, PLACE_INDEX(place, i), json_array_get(json, i), number, &value)) {
			free(array);
			return NULL;
		}
		if (format->is_whole) {
			array->numbers[i].index = (uint32_t)value.real;
		} else {
			array->numbers[i].real = value.floats[0];
		}
	}
	return array;
}

static bool read_format(struct reader *reader, const struct place *place, const json_t *json,
	const struct array_format *format, const struct range *range, struct layout *layout) {
	const json_t *type = member_of(json, "type");
	layout->type = format->is_whole && !type ? UINT32 : range->type;
	if (!reader_expect(reader, PLACE_KEY(place, "type"), type, !format->is_whole || layout->type >= UINT8,
			"\"uint8\", \"uint16\" or \"uint32\" for indices")) {
		return false;
	}
	size_t most = format->width;
	size_t least = format->min_components;
	layout->components = range->components > 0 ? (size_t)range->components : most;
	if (layout->components != least && layout->components != most) {
		const struct place *here = PLACE_KEY(place, "components");
		return least == most
			? reader_invalid(reader, here, "must be %zu, not %zu", most, layout->components)
			: reader_invalid(reader, here, "must be %zu or %zu, not %zu", least, most, layout->components);
	}
	return true;
}

static bool open_span(struct reader *reader, const struct place *place, const json_t *json,
	const struct range *range, struct scene_bytes *bytes) {
	const json_t *src = json_object_get(json, "src");
	if (!reader_open(reader, PLACE_KEY(place, "src"), src, bytes)) {
		return false;
	}
	double end = range->offset + MAX(range->length, 0);
	if (end > (double)bytes->size) {
		return reader_invalid(reader,
			PLACE_KEY(place, range->offset > (double)bytes->size ? "offset" : "length"),
			"reaches byte %.0f, but %s has only %zu", end, quote(json_string_value(src)).text, bytes->size);
	}
	bytes->size = range->length < 0 ? bytes->size - (size_t)range->offset : (size_t)range->length;
	bytes->data = bytes->size > 0 ? (const char *)bytes->data + (size_t)range->offset : NULL;
	return true;
}

bool range_open(struct reader *reader, const struct place *place, json_t *json, struct scene_bytes *bytes) {
	struct range range;
	return properties_read(reader, place, json, &span_table, &range) &&
		open_span(reader, place, json, &range, bytes);
}

static bool read_layout(struct reader *reader, const struct place *place, json_t *json,
	const struct array_format *format, struct layout *layout) {
	struct range range;
	struct scene_bytes bytes;
	if (!properties_read(reader, place, json, &range_table, &range) ||
		!read_format(reader, place, json, format, &range, layout) ||
		!open_span(reader, place, json, &range, &bytes)) {
		return false;
	}
	size_t length = bytes.size;
	size_t element = layout->components * number_types[layout->type].size;
	layout->stride = range.stride > 0 ? (size_t)range.stride : element;
	if (layout->stride < element) {
		return reader_invalid(reader, PLACE_KEY(place, "stride"),
			"must be at least %zu, the size of one element, not %zu", element, layout->stride);
	}
	// The last element needs no padding after it.
	size_t rest = length % layout->stride;
	if (rest > 0 && rest < element) {
		return reader_invalid(reader, place, "%zu bytes end inside an element of %zu bytes", length, element);
	}
	layout->count = length / layout->stride + (rest > 0);
	layout->bytes = bytes.data;
	return true;
}

#define LOAD(type, bytes) (*(type *)memcpy(&(type){ 0 }, bytes, sizeof(type)))

static double load_number(const char *bytes, enum number_type type) {
	switch (type) {
	case FLOAT32:
		return LOAD(float, bytes);
	case FLOAT64:
		return LOAD(double, bytes);
	case INT8:
		return LOAD(int8_t, bytes);
	case INT16:
		return LOAD(int16_t, bytes);
	case INT32:
		return LOAD(int32_t, bytes);
	case UINT8:
		return LOAD(uint8_t, bytes);
	case UINT16:
		return LOAD(uint16_t, bytes);
	default:
		return LOAD(uint32_t, bytes);
	}
}

// Each byte is read once and then checked, since it may be in a file that is being rewritten.
static bool convert_vertices(struct reader *reader, const struct place *place, const struct layout *layout,
	const struct array_format *format, struct mesh_array *array) {
	size_t width = format->width;
	size_t size = number_types[layout->type].size;
	double scale = format->is_normalised ? 1 / number_types[layout->type].one : 1;
	for (size_t i = 0; i < layout->count; i++) {
		for (size_t j = 0; j < layout->components; j++) {
			double number = load_number(layout->bytes + i * layout->stride + j * size, layout->type) * scale;
			if (!(fabs(number) <= FLT_MAX)) {
				return reader_invalid(reader, PLACE_INDEX(place, i * layout->components + j),
					"must be a finite 32-bit float, not %g", isnan(number) ? fabs(number) : number);
			}
			array->numbers[i * width + j].real = (float)number;
		}
		for (size_t j = layout->components; j < width; j++) {
			array->numbers[i * width + j].real =
				format->repeats ? array->numbers[i * width].real : format->filler;
		}
	}
	return true;
}

struct mesh_array *mesh_array_read(
	struct reader *reader, const struct place *place, json_t *json, const struct array_format *format) {
	if (json_is_array(json)) {
		return read_list(reader, place, json, format);
	}
	struct layout layout;
	if (!reader_expect(
			reader, place, json, json_is_object(json), "an array of numbers or an object with \"src\"") ||
		!read_layout(reader, place, json, format, &layout)) {
		return NULL;
	}
	struct mesh_array *array = mesh_array_create(reader, place, layout.count, format->width);
	if (!array) {
		return NULL;
	}
	if (format->is_whole) {
		for (size_t i = 0; i < layout.count; i++) {
			array->numbers[i].index = (uint32_t)load_number(layout.bytes + i * layout.stride, layout.type);
		}
	} else if (!convert_vertices(reader, place, &layout, format, array)) {
		free(array);
		return NULL;
	}
	return array;
}
