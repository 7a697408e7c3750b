// Each primitive becomes a mesh, and a deformer of the same name if it has joints or morph targets.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/util.h"
#include "rasterd-decode-model/gltf/geometry.h"

enum { MODE_POINTS, MODE_LINES, MODE_TRIANGLES = 4, POINT_SIZE = 2 };

static void add_floats(json_t *json, const char *key, struct floats floats) {
	if (floats.values) {
		fragment_set(json, key, gltf_range(floats));
	}
}

// Both sets of four, side by side.
static struct floats influences(
	const struct gltf *gltf, const struct primitive *primitive, enum attribute first) {
	struct floats sets[] = { primitive_attribute(gltf, primitive, first),
		primitive_attribute(gltf, primitive, first + JOINTS_1 - JOINTS_0) };
	if (!sets[0].values || !sets[1].values) {
		return sets[0];
	}
	struct floats both = { fragment_allocate(sets[0].count, 8 * sizeof(float)), sets[0].count, 8 };
	for (size_t i = 0; i < 2 * both.count; i++) {
		memcpy(both.values + 4 * i, sets[i % 2].values + i / 2 * 4, 4 * sizeof(float));
	}
	free(sets[0].values);
	free(sets[1].values);
	return both;
}

static void add_deformer(const struct gltf *gltf, const struct primitive *primitive, const char *name) {
	json_t *deformer = json_object();
	add_floats(deformer, "joints", influences(gltf, primitive, JOINTS_0));
	add_floats(deformer, "weights", influences(gltf, primitive, WEIGHTS_0));
	json_t *targets = json_array();
	size_t i;
	const json_t *target;
	json_array_foreach(json_object_get(primitive->json, "targets"), i, target) {
		json_t *offsets = json_object();
		if (json_object_get(target, "POSITION")) {
			add_floats(offsets, "positions", gltf_accessor(gltf, json_object_get(target, "POSITION"), 3, 3));
		}
		if (json_object_get(target, "NORMAL")) {
			add_floats(offsets, "normals", gltf_accessor(gltf, json_object_get(target, "NORMAL"), 3, 3));
		}
		fragment_append(targets, offsets);
	}
	if (json_array_size(targets) > 0 || json_object_size(deformer) > 0) {
		fragment_set(deformer, "targets", targets);
		fragment_set(fragment.deformers, name, deformer);
	}
}

static void add_colors(json_t *mesh, struct floats colors, bool is_unlit) {
	for (size_t i = 0; is_unlit && i < colors.count * colors.width; i++) {
		colors.values[i] = i % colors.width < 3 ? srgb_encode(colors.values[i]) : colors.values[i];
	}
	add_floats(mesh, "colors", colors);
	json_object_set_new(
		json_object_get(mesh, "colors"), "components", json_integer((json_int_t)colors.width));
}

static bool uses_second_uvs(json_t *material) {
	const char *key;
	const json_t *value;
	json_object_foreach(material, key, value) {
		if (strstr(key, "_coordinates")) {
			return true;
		}
	}
	return false;
}

static json_t *convert_primitive(struct gltf *gltf, const struct primitive *primitive) {
	double mode = gltf_number(primitive->json, "mode", MODE_TRIANGLES);
	unsigned corners = mode >= MODE_TRIANGLES ? 3 : mode >= MODE_LINES ? 2 : 1;
	struct array indices = { 0 };
	importer_faces("glTF", primitive->mesh, corners, corners, &indices, NULL);
	json_t *mesh =
		json_pack("{ss so}", "primitive", (const char *[]){ "points", "lines", "triangles" }[corners - 1],
			"indices", fragment_range(indices.items, indices.count));
	array_finish(&indices);
	add_floats(mesh, "positions", primitive_attribute(gltf, primitive, POSITION));
	add_floats(mesh, "normals", primitive_attribute(gltf, primitive, NORMAL));
	add_floats(mesh, "uvs", primitive_attribute(gltf, primitive, TEXCOORD_0));

	json_t *material = gltf_material(gltf, json_object_get(primitive->json, "material"));
	if (corners < 3 && !json_object_get(mesh, "normals")) {
		fragment_set(material, "lighting", json_string("none"));
	}
	if (corners == 1) {
		fragment_set(material, "point_size", json_integer(POINT_SIZE));
	}
	if (uses_second_uvs(material)) {
		add_floats(mesh, "uvs2", primitive_attribute(gltf, primitive, TEXCOORD_1));
	}
	add_colors(mesh, primitive_attribute(gltf, primitive, COLOR_0),
		strcmp(gltf_string(material, "lighting"), "none") == 0);
	json_t *name = fragment_add(fragment.meshes, mesh);
	add_deformer(gltf, primitive, json_string_value(name));
	return json_pack(
		"{so so}", "mesh", name, "default_material", fragment_share(fragment.materials, material));
}

void gltf_convert_meshes(struct gltf *gltf) {
	json_t *primitives = json_array();
	json_t *owners = json_array(); // the surfaces that each is to join
	for (size_t i = 0; i < gltf_count(gltf, "meshes"); i++) {
		const json_t *mesh =
			gltf->surfaces[i] ? json_array_get(json_object_get(gltf->root, "meshes"), i) : NULL;
		size_t j;
		json_t *primitive;
		json_array_foreach(json_object_get(mesh, "primitives"), j, primitive) {
			if (json_object_get(json_object_get(primitive, "attributes"), "POSITION")) {
				json_array_append(primitives, primitive);
				json_array_append(owners, gltf->surfaces[i]);
			}
		}
	}
	const struct primitive *imported =
		json_array_size(primitives) > 0 ? primitives_import(gltf, primitives) : NULL;
	for (size_t i = 0; imported && i < json_array_size(primitives); i++) {
		fragment_append(json_array_get(owners, i), convert_primitive(gltf, &imported[i]));
	}
}
