// One array of a mesh, read from JSON numbers or from bytes into the form that the rasterizer takes.
#pragma once

#include "base/shared.h"
#include "scene/reading/property.h"

struct array_format {
	size_t width; // numbers for each element
	size_t min_components; // bytes may leave out the last numbers,
	float filler; // which then have this value,
	bool repeats; // or else that of the first
	bool is_normalised; // whether integers stand for fractions
	bool is_whole; // it has indices rather than reals
};

struct mesh_array {
	struct shared shared;
	size_t count; // of elements
	union {
		float real;
		uint32_t index;
	} numbers[];
};

// The property of an array that its table's user reads.
#define ARRAY_PROPERTY(key) \
	{ .name = (key), .takes = TAKES_NUMBERS | TAKES_OBJECT, ANY_FLOAT, .table = &range_table }

extern const struct property_table range_table;

// Its numbers are not set. Like the next two, it returns NULL on failure.
struct mesh_array *mesh_array_create(
	struct reader *reader, const struct place *place, size_t count, size_t width);
struct mesh_array *mesh_array_copy(
	struct reader *reader, const struct place *place, const struct mesh_array *array, size_t width);
struct mesh_array *mesh_array_read(
	struct reader *reader, const struct place *place, json_t *json, const struct array_format *format);

// Opens the `src` of the object at `place`, and narrows it to its `offset` and `length`.
bool range_open(struct reader *reader, const struct place *place, json_t *json, struct scene_bytes *bytes);
extern const struct property_table span_table; // of such an object that has nothing else
