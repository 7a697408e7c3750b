// Reads the `instances` of a mesh node into matrices.
#include "scene/world/instances.h"

#include <stdlib.h>

#include "scene/edit/naming.h"
#include "scene/resource/mesh_array.h"
#include "scene/world/affine.h"
#include "scene/world/node.h"

enum { POSITIONS, ROTATIONS, SCALES, QUATERNIONS, MATRICES, PART_COUNT };

static const struct property instance_properties[] = {
	[POSITIONS] = ARRAY_PROPERTY("positions"),
	[ROTATIONS] = ARRAY_PROPERTY("rotations"),
	[SCALES] = ARRAY_PROPERTY("scales"),
	[QUATERNIONS] = ARRAY_PROPERTY("quaternions"),
	[MATRICES] = ARRAY_PROPERTY("matrices"),
};
const struct property_table instances_table = { "a set of instances", PROPERTIES(instance_properties) };

static const struct array_format formats[] = {
	[POSITIONS] = { .width = 3, .min_components = 2 },
	[ROTATIONS] = { .width = 3, .min_components = 3 },
	[SCALES] = { .width = 3, .min_components = 1, .repeats = true },
	[QUATERNIONS] = { .width = 4, .min_components = 4, .is_normalised = true },
	[MATRICES] = { .width = 16, .min_components = 16 },
};

static bool read_parts(struct reader *reader, const struct place *place, const json_t *json,
	struct mesh_array **parts, size_t *count) {
	const char *counted = NULL;
	for (int i = 0; i < PART_COUNT; i++) {
		const char *name = instance_properties[i].name;
		const struct place *here = PLACE_KEY(place, name);
		json_t *member = member_of(json, name);
		if (!member) {
			continue;
		}
		if (!(parts[i] = mesh_array_read(reader, here, member, &formats[i]))) {
			return false;
		}
		if (counted && parts[i]->count != *count) {
			return reader_invalid(
				reader, here, "has %zu instances, but %s has %zu", parts[i]->count, counted, *count);
		}
		counted = name;
		*count = parts[i]->count;
	}
	if (*count > SCENE_MAX_NODES) {
		return reader_too_many(reader, place, "a node", SCENE_MAX_NODES, "instances");
	}
	return counted || property_missing(reader, place, instances_table.noun, "positions");
}

static const float *numbers_of(
	struct mesh_array *const *parts, int part, size_t index, const float *otherwise) {
	return parts[part] ? &parts[part]->numbers[index * formats[part].width].real : otherwise;
}

static bool compose(struct reader *reader, const struct place *place, struct mesh_array *const *parts,
	struct instances *instances) {
	static const float zeros[3];
	static const float ones[3] = { 1, 1, 1 };
	for (size_t i = 0; i < instances->count; i++) {
		const struct transform_parts transform = {
			.position = numbers_of(parts, POSITIONS, i, zeros),
			.rotation = numbers_of(parts, ROTATIONS, i, zeros),
			.scale = numbers_of(parts, SCALES, i, ones),
			.quaternion = numbers_of(parts, QUATERNIONS, i, NULL),
			.matrix = numbers_of(parts, MATRICES, i, NULL),
		};
		if (transform.matrix &&
			!matrix_check_affine(
				reader, PLACE_INDEX(PLACE_KEY(place, "matrices"), 16 * i), transform.matrix)) {
			return false;
		}
		instances->transforms[i] = affine_of_parts(&transform);
	}
	return true;
}

void instances_count(struct reader *reader, size_t count) {
	struct entry *entry = reader->scope.user;
	if (lineage_read(reader, entry)->imported.nodes != (int32_t)count) {
		lineage_write(reader, entry)->imported.nodes = (int32_t)count;
	}
}

bool read_instances(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	struct mesh_array *parts[PART_COUNT] = { 0 };
	size_t count = 0;
	bool ok = properties_read(reader, place, (json_t *)json, property->table, NULL) &&
		read_parts(reader, place, json, parts, &count) &&
		reader_charge(reader, place, count * sizeof(struct raster_affine));
	struct instances *instances =
		ok ? reader_allocate(reader, sizeof(*instances) + count * sizeof(struct raster_affine), free) : NULL;
	if (instances) {
		instances->count = count;
		instances_count(reader, count);
	}
	ok = instances && compose(reader, place, parts, instances);
	for (int i = 0; i < PART_COUNT; i++) {
		shared_unref(parts[i]);
	}
	if (!ok) {
		shared_unref(instances);
	}
	value->shared = ok ? instances : NULL;
	return ok;
}
