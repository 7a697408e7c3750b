#include "scene/mesh.h"

#include <math.h>
#include <stdlib.h>

static const enum raster_primitive primitives[] = { RASTER_TRIANGLES, RASTER_LINES, RASTER_POINTS };
static const char *const primitive_names[] = { "triangles", "lines", "points", NULL };

static const struct property mesh_properties[] = {
	[MESH_POSITIONS] = { .name = "positions", .flags = PROPERTY_REQUIRED },
	[MESH_NORMALS] = { .name = "normals" },
	[MESH_UVS] = { .name = "uvs" },
	[MESH_COLORS] = { .name = "colors" },
	[MESH_INDICES] = { .name = "indices" },
	{ "primitive", read_choice, FIELD(struct mesh, primitive), .choices = primitive_names },
};
const struct property_table mesh_table = { "a mesh", PROPERTIES(mesh_properties) };

static void mesh_destroy(void *object) {
	struct mesh *mesh = object;
	for (int i = 0; i < MESH_ATTRIBUTE_COUNT; i++) {
		shared_unref(mesh->arrays[i]);
	}
	if (mesh->raster) {
		raster_mesh_destroy(mesh->raster);
	}
	free(mesh);
}

static bool read_arrays(struct reader *reader, const struct place *place, const json_t *json,
	struct mesh *base, struct mesh *mesh) {
	for (int i = 0; i < MESH_ATTRIBUTE_COUNT; i++) {
		const char *name = mesh_properties[i].name;
		json_t *member = json_object_get(json, name);
		if (!member) {
			mesh->arrays[i] = base ? shared_ref(base->arrays[i]) : NULL;
		} else if (!json_is_null(member)) {
			mesh->arrays[i] = mesh_array_read(reader, PLACE_KEY(place, name), member, i);
			if (!mesh->arrays[i] || !reader_proceed(reader)) {
				return false;
			}
		}
	}
	return true;
}

static const void *numbers_of(const struct mesh *mesh, enum mesh_attribute attribute) {
	return mesh->arrays[attribute] ? mesh->arrays[attribute]->numbers : NULL;
}

static size_t count_of(const struct mesh *mesh, enum mesh_attribute attribute) {
	return mesh->arrays[attribute] ? mesh->arrays[attribute]->count : 0;
}

static bool check_arrays(struct reader *reader, const struct place *place, const struct mesh *mesh) {
	size_t vertex_count = count_of(mesh, MESH_POSITIONS);
	for (int i = MESH_NORMALS; i <= MESH_COLORS; i++) {
		if (mesh->arrays[i] && count_of(mesh, i) != vertex_count) {
			return reader_invalid(reader, PLACE_KEY(place, mesh_properties[i].name),
				"has %zu vertices, but positions has %zu", count_of(mesh, i), vertex_count);
		}
	}
	const uint32_t *indices = numbers_of(mesh, MESH_INDICES);
	enum mesh_attribute corners = indices ? MESH_INDICES : MESH_POSITIONS;
	const struct place *here = PLACE_KEY(place, mesh_properties[corners].name);
	size_t count = count_of(mesh, corners);
	size_t each = primitives[mesh->primitive];
	const char *plural = primitive_names[mesh->primitive];
	if (count % each != 0) {
		return reader_invalid(reader, here, "has %zu %s, but %s take %zu each", count,
			indices ? "indices" : "vertices", plural, each);
	}
	if (count / each > RASTER_MAX_PRIMITIVES) {
		return reader_fail(reader, here, SCENE_ERROR_LIMIT_EXCEEDED, "a mesh may have at most %d %s",
			RASTER_MAX_PRIMITIVES, plural);
	}
	for (size_t i = 0; indices && i < count; i++) {
		if (indices[i] >= vertex_count) {
			return reader_invalid(reader, PLACE_INDEX(here, i), "index %u is out of range for %zu vertices",
				indices[i], vertex_count);
		}
	}
	return true;
}

static struct volume measure(const struct raster_mesh_data *data, struct raster_box box) {
	struct volume volume = { .radius = -1 };
	if (box.min[0] > box.max[0]) {
		return volume;
	}
	for (int axis = 0; axis < 3; axis++) {
		volume.min[axis] = box.min[axis];
		volume.max[axis] = box.max[axis];
		volume.center[axis] = (volume.min[axis] + volume.max[axis]) / 2;
	}
	double farthest = 0;
	for (size_t i = 0; i < (data->indices ? data->index_count : data->vertex_count); i++) {
		const float *position = data->positions + 3 * (data->indices ? data->indices[i] : i);
		double x = position[0] - volume.center[0];
		double y = position[1] - volume.center[1];
		double z = position[2] - volume.center[2];
		farthest = MAX(farthest, x * x + y * y + z * z);
	}
	volume.radius = sqrt(farthest);
	return volume;
}

static bool build(struct reader *reader, struct mesh *mesh) {
	struct raster_mesh_data data = {
		.primitive = primitives[mesh->primitive],
		.vertex_count = count_of(mesh, MESH_POSITIONS),
		.positions = numbers_of(mesh, MESH_POSITIONS),
		.normals = numbers_of(mesh, MESH_NORMALS),
		.uvs = numbers_of(mesh, MESH_UVS),
		.colors = numbers_of(mesh, MESH_COLORS),
		.index_count = count_of(mesh, MESH_INDICES),
		.indices = numbers_of(mesh, MESH_INDICES),
	};
	mesh->raster = raster_mesh_create(&data, reader->cancel);
	if (!mesh->raster) {
		return reader_out_of_memory(reader);
	}
	mesh->volume = measure(&data, raster_mesh_bounds(mesh->raster));
	return true;
}

void *mesh_read(struct reader *reader, const struct place *place, json_t *json, void *base) {
	struct mesh *mesh = malloc(sizeof(*mesh));
	if (!mesh) {
		(void)reader_out_of_memory(reader);
		return NULL;
	}
	struct mesh *old = base;
	*mesh = (struct mesh){ .shared.destroy = mesh_destroy, .primitive = old ? old->primitive : 0 };
	if (!(old ? properties_update : properties_read)(reader, place, json, &mesh_table, mesh) ||
		!read_arrays(reader, place, json, old, mesh) || !check_arrays(reader, place, mesh) ||
		!build(reader, mesh)) {
		mesh_destroy(mesh);
		return NULL;
	}
	return mesh;
}
