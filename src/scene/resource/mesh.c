#include "scene/resource/mesh.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_SEGMENTS = 2048 };

#define SETTING(member) FIELD(struct mesh_settings, member)

const struct array_format mesh_formats[] = {
	[MESH_POSITIONS] = { .width = 3, .min_components = 2 },
	[MESH_NORMALS] = { .width = 3, .min_components = 3, .is_normalised = true },
	[MESH_UVS] = { .width = 2, .min_components = 1, .is_normalised = true },
	[MESH_UVS2] = { .width = 2, .min_components = 1, .is_normalised = true },
	[MESH_UVWS] = { .width = 3, .min_components = 3, .is_normalised = true },
	[MESH_COLORS] = { .width = 4, .min_components = 3, .filler = 1, .is_normalised = true },
	[MESH_FACE_COLORS] = { .width = 4, .min_components = 3, .filler = 1, .is_normalised = true },
	[MESH_INDICES] = { .width = 1, .min_components = 1, .is_whole = true },
	[MESH_FACES] = { .width = 1, .min_components = 1, .is_whole = true },
};

static const struct property mesh_properties[] = {
	[MESH_POSITIONS] = ARRAY_PROPERTY("positions"),
	[MESH_NORMALS] = { "normals", CHOICES("flat", "smooth"), .takes = TAKES_NUMBERS | TAKES_OBJECT, ANY_FLOAT,
		.table = &range_table },
	[MESH_UVS] = ARRAY_PROPERTY("uvs"),
	[MESH_UVS2] = ARRAY_PROPERTY("uvs2"),
	[MESH_UVWS] = ARRAY_PROPERTY("uvws"),
	[MESH_COLORS] = ARRAY_PROPERTY("colors"),
	[MESH_FACE_COLORS] = ARRAY_PROPERTY("face_colors"),
	[MESH_INDICES] = ARRAY_PROPERTY("indices"),
	[MESH_FACES] = { "faces", .takes = TAKES_ARRAY | TAKES_OBJECT },
	{ "primitive", read_choice, SETTING(topology),
		CHOICES("triangles", "lines", "points", "line_strip", "line_loop", "triangle_strip", "triangle_fan",
			"quads", "quad_strip", "polygon") },
	{ "crease_angle", read_floats, SETTING(crease_angle), .initial.floats = { 180 }, .max = 180 },
	{ "shape", read_choice, SETTING(shape), .initial.index = NO_SHAPE,
		CHOICES("box", "sphere", "cylinder", "cone", "torus", "plane") },
	{ "size", read_floats, SETTING(size), .initial.floats = { -1 }, .max = FLT_MAX,
		.flags = PROPERTY_UNIFORM },
	{ "segments", read_floats, SETTING(segments), .initial.floats = { -1 }, .min = 1, .max = MAX_SEGMENTS,
		.flags = PROPERTY_UNIFORM },
	{ "first", read_whole, .max = UINT32_MAX },
};
const struct property_table mesh_table = { "a mesh", PROPERTIES(mesh_properties) };

static void mesh_destroy(void *object) {
	struct mesh *mesh = object;
	for (size_t i = 0; i < LENGTH(mesh->arrays); i++) {
		shared_unref(mesh->arrays[i]);
	}
	for (size_t i = 0; i < LENGTH(mesh->drawn); i++) {
		shared_unref(mesh->drawn[i]);
	}
	for (int i = 0; i < FORM_COUNT; i++) {
		mesh_form_destroy(mesh->forms[i]);
	}
	free(mesh);
}

static void replace(struct mesh *mesh, enum mesh_attribute attribute, struct mesh_array *array) {
	shared_unref(mesh->arrays[attribute]);
	mesh->arrays[attribute] = array;
}

static bool are_nested(const json_t *faces) {
	return json_is_array(json_array_get(faces, 0));
}

static bool read_nested_faces(
	struct reader *reader, const struct place *place, json_t *json, struct mesh *mesh) {
	static const struct property index = { .max = UINT32_MAX };
	size_t total = 0;
	for (size_t i = 0; i < json_array_size(json); i++) {
		total += json_array_size(json_array_get(json, i));
	}
	struct mesh_array *runs = mesh_array_create(reader, place, json_array_size(json), 1);
	struct mesh_array *indices = runs ? mesh_array_create(reader, place, total, 1) : NULL;
	replace(mesh, MESH_FACES, runs);
	replace(mesh, MESH_INDICES, indices);
	for (size_t i = 0, next = 0; indices && i < runs->count; i++) {
		const struct place *here = PLACE_INDEX(place, i);
		const json_t *face = json_array_get(json, i);
		if (!reader_expect(reader, here, face, json_is_array(face), "an array of indices")) {
			return false;
		}
		runs->numbers[i].index = json_array_size(face);
		for (size_t j = 0; j < json_array_size(face); j++) {
			union value value;
			if (!read_count(reader, PLACE_INDEX(here, j), json_array_get(face, j), &index, &value)) {
				return false;
			}
			indices->numbers[next++].index = value.index;
		}
	}
	return indices;
}

static bool read_array(struct reader *reader, const struct place *place, json_t *json,
	enum mesh_attribute attribute, struct mesh *mesh) {
	replace(mesh, attribute, NULL);
	if (attribute == MESH_NORMALS) {
		union value source = { .index = NORMALS_GIVEN };
		if (json_is_string(json) && !read_choice(reader, place, json, &mesh_properties[attribute], &source)) {
			return false;
		}
		mesh->settings.normals = source.index;
		if (json_is_string(json)) {
			return true;
		}
	}
	if (attribute == MESH_FACES && are_nested(json)) {
		return read_nested_faces(reader, place, json, mesh);
	}
	return json_is_null(json) ||
		(mesh->arrays[attribute] = mesh_array_read(reader, place, json, &mesh_formats[attribute]));
}

static bool read_shape(
	struct reader *reader, const struct place *place, const json_t *json, struct mesh *mesh) {
	if (mesh->settings.shape == NO_SHAPE) {
		return properties_refuse(reader, place, json, "needs a \"shape\"", KEYS("size", "segments"));
	}
	bool is_named =
		json_object_get(json, "shape") || json_object_get(json, "size") || json_object_get(json, "segments");
	return properties_refuse(reader, place, json, "cannot be used with a \"shape\"",
			   KEYS("positions", "indices", "faces", "primitive")) &&
		(!is_named || mesh_make_shape(reader, place, mesh));
}

static bool read_whole_mesh(
	struct reader *reader, const struct place *place, json_t *json, struct mesh *mesh, struct mesh *base) {
	const bool are_faces_nested = are_nested(json_object_get(json, "faces"));
	if (json_object_get(json, "primitive")) {
		mesh->settings.has_topology = member_of(json, "primitive");
	}
	if (!read_shape(reader, place, json, mesh) ||
		(are_faces_nested &&
			!properties_refuse(reader, place, json, "cannot be used with \"faces\" that list their corners",
				KEYS("indices")))) {
		return false;
	}
	for (int i = 0; i < MESH_ATTRIBUTE_COUNT; i++) {
		const char *name = mesh_properties[i].name;
		json_t *member = json_object_get(json, name);
		if (member &&
			(!read_array(reader, PLACE_KEY(place, name), member, i, mesh) || !reader_proceed(reader))) {
			return false;
		}
	}
	if (!mesh->arrays[MESH_POSITIONS]) {
		return json_object_get(json, "positions")
			? reader_invalid(reader, PLACE_KEY(place, "positions"), "has no default, so it cannot be null")
			: property_missing(reader, place, mesh_table.noun, "positions");
	}
	return mesh_check(reader, place, mesh, are_faces_nested) && mesh_build(reader, place, mesh, base);
}

static bool patch_array(struct reader *reader, const struct place *place, json_t *json, size_t first,
	enum mesh_attribute attribute, struct mesh *mesh) {
	const struct mesh_array *old = mesh->arrays[attribute];
	if (!old) {
		return reader_invalid(reader, place, "the mesh has none, so no part of them can be replaced");
	}
	const size_t width = mesh_formats[attribute].width;
	struct mesh_array *part = mesh_array_read(reader, place, json, &mesh_formats[attribute]);
	bool fits = part &&
		((uint64_t)first + part->count <= old->count ||
			reader_invalid(reader, place, "has %zu %s from number %zu on, but the mesh has only %zu",
				part->count, attribute == MESH_FACE_COLORS ? "faces" : "vertices", first, old->count));
	struct mesh_array *copy = fits ? mesh_array_copy(reader, place, old, width) : NULL;
	if (copy) {
		memcpy(copy->numbers + first * width, part->numbers, part->count * width * sizeof(float));
		replace(mesh, attribute, copy);
	}
	shared_unref(part);
	return copy;
}

static bool read_part(
	struct reader *reader, const struct place *place, json_t *json, struct mesh *mesh, struct mesh *base) {
	if (!base) {
		return reader_invalid(reader, PLACE_KEY(place, "first"), "is only for resource.update");
	}
	const size_t first = (size_t)json_number_value(json_object_get(json, "first"));
	const char *key;
	json_t *member;
	json_object_foreach(json, key, member) {
		const struct place *here = PLACE_KEY(place, key);
		ptrdiff_t attribute = property_named(&mesh_table, key) - mesh_properties;
		if (attribute > MESH_FACE_COLORS && strcmp(key, "first") != 0) {
			return reader_invalid(reader, here, "cannot be used with \"first\"");
		}
		if (attribute <= MESH_FACE_COLORS && !patch_array(reader, here, member, first, attribute, mesh)) {
			return false;
		}
	}
	return mesh_patch(reader, place, mesh, base);
}

void *mesh_read(struct reader *reader, const struct place *place, json_t *json, void *base) {
	struct mesh *mesh = reader_allocate(reader, sizeof(*mesh), mesh_destroy);
	struct mesh *old = base;
	if (!mesh) {
		return NULL;
	}
	if (old) {
		mesh->settings = old->settings;
		for (int i = 0; i < MESH_ATTRIBUTE_COUNT; i++) {
			mesh->arrays[i] = shared_ref(old->arrays[i]);
		}
	} else {
		properties_reset(&mesh_table, &mesh->settings);
		mesh->settings.normals = NORMALS_GIVEN;
	}
	if (!properties_update(reader, place, json, &mesh_table, &mesh->settings) ||
		!(member_of(json, "first") ? read_part : read_whole_mesh)(reader, place, json, mesh, old)) {
		mesh_destroy(mesh);
		return NULL;
	}
	return mesh;
}
