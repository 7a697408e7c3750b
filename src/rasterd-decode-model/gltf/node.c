// Each node of the scene becomes a part.
#include <stdio.h>
#include <stdlib.h>

#include "base/util.h"
#include "rasterd-decode-model/gltf/gltf.h"
#include "scene/limits.h"

static void copy_numbers(json_t *to, const char *key, const json_t *node, const char *member, size_t count) {
	float numbers[16];
	if (gltf_numbers(node, member, numbers, count)) {
		fragment_set(to, key, fragment_numbers(numbers, count));
	}
}

static void copy_placement(json_t *to, const json_t *node) {
	copy_numbers(to, "position", node, "translation", 3);
	copy_numbers(to, "scale", node, "scale", 3);
	float q[4] = { 0 };
	gltf_numbers(node, "rotation", q, 4);
	if (q[0] != 0 || q[1] != 0 || q[2] != 0) {
		fragment_set(to, "quaternion", fragment_numbers(q, 4));
	}
	float matrix[16];
	if (gltf_numbers(node, "matrix", matrix, 16)) {
		matrix[3] = matrix[7] = matrix[11] = 0;
		matrix[15] = 1;
		fragment_set(to, "matrix", fragment_numbers(matrix, 16));
	}
	if (json_is_false(json_object_get(gltf_extension(node, "KHR_node_visibility"), "visible"))) {
		fragment_set(to, "visible", json_false());
	}
}

// NOLINTNEXTLINE(misc-no-recursion): SCENE_MAX_DEPTH bounds it.
static void add_node(struct gltf *gltf, const json_t *index, json_int_t parent, int depth) {
	const json_t *node = gltf_entry(gltf, "nodes", index);
	json_int_t number = json_integer_value(index);
	if (gltf->parts[number] != NO_PARENT) {
		gltf_damaged("nodes[%lld] is in the scene twice, or is its own ancestor", number);
	}
	if (depth == SCENE_MAX_DEPTH) {
		output_failure("a model may have at most %d levels of nodes", SCENE_MAX_DEPTH);
	}
	const json_t *mesh = json_object_get(node, "mesh");
	const char *mesh_name = mesh ? gltf_string(gltf_entry(gltf, "meshes", mesh), "name") : "";
	if (mesh && !gltf->surfaces[json_integer_value(mesh)]) {
		gltf->surfaces[json_integer_value(mesh)] = json_array();
	}
	char fallback[32];
	snprintf(fallback, sizeof(fallback), "node%lld", number);
	size_t part = fragment_part(gltf_string(node, "name"), *mesh_name ? mesh_name : fallback, parent);
	gltf->parts[number] = (json_int_t)part;
	copy_placement(fragment_node(part), node);
	const json_t *children = json_object_get(node, "children");
	for (size_t i = 0; i < json_array_size(children); i++) {
		add_node(gltf, json_array_get(children, i), (json_int_t)part, depth + 1);
	}
}

// Adds, in order, the nodes that are nobody's child, and that have no part yet.
static void add_orphans(struct gltf *gltf, bool shows) {
	const json_t *nodes = json_object_get(gltf->root, "nodes");
	bool *is_child = fragment_allocate(json_array_size(nodes), sizeof(*is_child));
	for (size_t i = 0; i < json_array_size(nodes); i++) {
		const json_t *children = json_object_get(json_array_get(nodes, i), "children");
		for (size_t j = 0; j < json_array_size(children); j++) {
			gltf_entry(gltf, "nodes", json_array_get(children, j));
			is_child[json_integer_value(json_array_get(children, j))] = true;
		}
	}
	for (size_t i = 0; i < json_array_size(nodes); i++) {
		if (!is_child[i] && gltf->parts[i] == NO_PARENT) {
			add_node(gltf, json_integer((json_int_t)i), NO_PARENT, 0);
			json_object_set(fragment_node(gltf->parts[i]), "visible", shows ? NULL : json_false());
		}
	}
	free(is_child);
}

static void add_scene(struct gltf *gltf) {
	if (gltf_count(gltf, "scenes") == 0) {
		add_orphans(gltf, true);
		return;
	}
	const json_t *scene = gltf_entry(gltf, "scenes", json_object_get(gltf->root, "scene") ?: json_integer(0));
	const json_t *roots = json_object_get(scene, "nodes");
	for (size_t i = 0; i < json_array_size(roots); i++) {
		add_node(gltf, json_array_get(roots, i), NO_PARENT, 0);
	}
}

// Some exporters leave a skeleton out of the scene.
static json_int_t joint_part(struct gltf *gltf, const json_t *index) {
	gltf_entry(gltf, "nodes", index);
	const json_int_t *part = &gltf->parts[json_integer_value(index)];
	if (*part == NO_PARENT) {
		add_orphans(gltf, false);
	}
	if (*part == NO_PARENT) {
		gltf_damaged("nodes[%lld] is its own ancestor", json_integer_value(index));
	}
	return *part;
}

static json_t *convert_skin(struct gltf *gltf, const json_t *skin) {
	json_t *joints = json_array();
	size_t i;
	const json_t *index;
	json_array_foreach(json_object_get(skin, "joints"), i, index) {
		fragment_append(joints, json_integer(joint_part(gltf, index)));
	}
	const json_t *matrices = json_object_get(skin, "inverseBindMatrices");
	return json_pack("{so so*}", "joints", joints, "matrices",
		matrices ? gltf_range(gltf_accessor(gltf, matrices, 16, 16)) : NULL);
}

static json_t *convert_instances(const struct gltf *gltf, const json_t *attributes) {
	static const struct {
		const char *attribute, *key;
		size_t width;
	} arrays[] = { { "TRANSLATION", "positions", 3 }, { "ROTATION", "quaternions", 4 },
		{ "SCALE", "scales", 3 } };
	json_t *instances = json_object();
	for (size_t i = 0; i < LENGTH(arrays); i++) {
		const json_t *index = json_object_get(attributes, arrays[i].attribute);
		if (index) {
			fragment_set(instances, arrays[i].key,
				gltf_range(gltf_accessor(gltf, index, arrays[i].width, arrays[i].width)));
		}
	}
	return json_object_size(instances) > 0 ? instances : NULL;
}

static void add_weights(const json_t *node, const json_t *mesh, size_t part, json_t *rigging) {
	size_t count =
		json_array_size(json_object_get(json_array_get(json_object_get(mesh, "primitives"), 0), "targets"));
	const json_t *given = json_object_get(node, "weights") ?: json_object_get(mesh, "weights");
	json_t *weights = json_array();
	for (size_t i = 0; i < count; i++) {
		fragment_append(weights, json_real(json_number_value(json_array_get(given, i))));
	}
	if (count > 0) {
		fragment_set(json_array_get(fragment.parts, part), "weights", weights);
		fragment_set(rigging, "weights_of", json_integer((json_int_t)part));
	}
}

static void show_mesh(const struct gltf *gltf, const json_t *node, size_t part) {
	const json_t *index = json_object_get(node, "mesh");
	json_t *rigging = json_pack("{sO*}", "skin", json_object_get(node, "skin"));
	add_weights(node, gltf_entry(gltf, "meshes", index), part, rigging);
	const json_t *instancing = gltf_extension(node, "EXT_mesh_gpu_instancing");
	fragment_show(part, gltf->surfaces[json_integer_value(index)],
		convert_instances(gltf, json_object_get(instancing, "attributes")), rigging);
}

void gltf_convert_nodes(struct gltf *gltf) {
	const json_t *nodes = json_object_get(gltf->root, "nodes");
	gltf->surfaces = fragment_allocate(gltf_count(gltf, "meshes"), sizeof(json_t *));
	gltf->parts = fragment_allocate(json_array_size(nodes), sizeof(*gltf->parts));
	for (size_t i = 0; i < json_array_size(nodes); i++) {
		gltf->parts[i] = NO_PARENT;
	}
	add_scene(gltf);
	for (size_t i = 0; i < gltf_count(gltf, "skins"); i++) {
		fragment_append(
			fragment.skins, convert_skin(gltf, json_array_get(json_object_get(gltf->root, "skins"), i)));
	}
	gltf_convert_meshes(gltf);
	for (size_t i = 0; i < json_array_size(nodes); i++) {
		if (gltf->parts[i] != NO_PARENT && json_object_get(json_array_get(nodes, i), "mesh")) {
			show_mesh(gltf, json_array_get(nodes, i), gltf->parts[i]);
		}
	}
}
