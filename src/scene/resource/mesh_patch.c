// Makes a mesh from one that differs in a few vertices, at little more than the cost of a copy.
#include <stdlib.h>
#include <string.h>

#include "scene/resource/mesh.h"

enum { COMPARED_AT_ONCE = 64 };

static void mark_differences(
	const struct mesh_array *old, const struct mesh_array *new, size_t width, bool *changed) {
	for (size_t first = 0; old != new &&first < new->count; first += COMPARED_AT_ONCE) {
		const size_t count = MIN(new->count - first, COMPARED_AT_ONCE);
		const size_t start = first * width;
		if (memcmp(&old->numbers[start], &new->numbers[start], count * width * sizeof(float)) == 0) {
			continue;
		}
		for (size_t i = start; i < start + count * width; i++) {
			changed[i / width] |= old->numbers[i].index != new->numbers[i].index;
		}
	}
}

static bool is_given_alike(const struct mesh *mesh, const struct mesh *base, enum mesh_attribute attribute) {
	const enum mesh_attribute other = attribute == MESH_UVS ? MESH_UVWS
		: attribute == MESH_COLORS                          ? MESH_FACE_COLORS
															: attribute;
	return mesh->arrays[attribute] == base->arrays[attribute] && mesh->arrays[other] == base->arrays[other];
}

static bool take_vertices(struct reader *reader, const struct place *place, struct mesh *mesh,
	const struct mesh *base, bool *changed) {
	for (size_t i = 0; i < LENGTH(mesh->drawn); i++) {
		if (is_given_alike(mesh, base, i)) {
			mesh->drawn[i] = shared_ref(base->drawn[i]);
		} else if (!mesh_gather(reader, place, mesh, base->forms[FORM_WHOLE]->primitives, i)) {
			return false;
		}
		mark_differences(base->drawn[i], mesh->drawn[i], i == MESH_UVWS ? 1 : mesh_formats[i].width, changed);
	}
	return true;
}

// Gives all the triangles of each face that has a corner at a marked joint.
static bool select_faces(const struct mesh_primitives *whole, const bool *joints, struct primitives *part) {
	const struct primitive_origin *origins = whole->list.origins;
	part->count = 0;
	for (size_t corner = 0; corner < 3 * whole->list.count; corner++) {
		if (!joints[whole->joints[whole->drawn_indices[corner]]]) {
			continue;
		}
		size_t triangle = corner / 3;
		const uint32_t face = origins[triangle].face;
		while (triangle > 0 && origins[triangle - 1].face == face) {
			triangle--;
		}
		for (; triangle < whole->list.count && origins[triangle].face == face; triangle++) {
			memcpy(&part->indices[3 * part->count], &whole->drawn_indices[3 * triangle], sizeof(uint32_t[3]));
			part->origins[part->count++] = origins[triangle];
		}
		corner = 3 * triangle - 1;
	}
	return part->count > 0;
}

// A vertex that moves turns its faces, and they the normals at all their corners.
static bool smooth_around(const struct mesh *mesh, const struct mesh_primitives *whole, bool *joints,
	struct primitives *part, bool *changed) {
	for (size_t i = 0; i < whole->vertex_count; i++) {
		joints[whole->joints[i]] |= changed[i];
	}
	if (!select_faces(whole, joints, part)) {
		return true;
	}
	for (size_t corner = 0; corner < 3 * part->count; corner++) {
		joints[whole->joints[part->indices[corner]]] = true;
	}
	select_faces(whole, joints, part);
	float *normals = calloc(part->count + 1, sizeof(float[9]));
	const bool ok = normals &&
		primitives_find_normals(
			part, &mesh->drawn[MESH_POSITIONS]->numbers->real, mesh->settings.crease_angle, normals);
	for (size_t corner = 0; ok && corner < 3 * part->count; corner++) {
		const size_t vertex = part->indices[corner];
		if (joints[whole->joints[vertex]]) {
			memcpy(&mesh->drawn[MESH_NORMALS]->numbers[3 * vertex], &normals[3 * corner], sizeof(float[3]));
			changed[vertex] = true;
		}
	}
	free(normals);
	return ok;
}

static bool smooth_again(struct reader *reader, const struct place *place, struct mesh *mesh,
	const struct mesh_primitives *whole, bool *changed) {
	struct mesh_array *old = mesh->drawn[MESH_NORMALS];
	mesh->drawn[MESH_NORMALS] = mesh_array_copy(reader, place, old, 3);
	shared_unref(old);
	if (!mesh->drawn[MESH_NORMALS]) {
		return false;
	}
	bool *joints = calloc(whole->vertex_count + 1, sizeof(*joints));
	struct primitives part = { .corners = 3,
		.indices = reallocarray(NULL, whole->list.count + 1, sizeof(uint32_t[3])),
		.origins = reallocarray(NULL, whole->list.count + 1, sizeof(*part.origins)) };
	const bool ok =
		joints && part.indices && part.origins && smooth_around(mesh, whole, joints, &part, changed);
	free(joints);
	primitives_finish(&part);
	return ok || reader_out_of_memory(reader);
}

// The box is exact, but the sphere only grows.
static struct volume remeasure(const struct mesh *mesh, struct volume volume, const bool *changed) {
	const struct raster_box box = raster_mesh_bounds(mesh->forms[FORM_WHOLE]->raster);
	const struct mesh_array *positions = mesh->drawn[MESH_POSITIONS];
	for (int axis = 0; axis < 3; axis++) {
		volume.min[axis] = box.min[axis];
		volume.max[axis] = box.max[axis];
	}
	for (size_t i = 0; volume.radius >= 0 && i < positions->count; i++) {
		if (changed[i]) {
			const float *position = &positions->numbers[3 * i].real;
			const double distance =
				volume_distance(volume.center, (double[3]){ position[0], position[1], position[2] });
			volume.radius = MAX(volume.radius, distance);
		}
	}
	return volume;
}

static bool patch(
	struct reader *reader, const struct place *place, struct mesh *mesh, struct mesh *base, bool *changed) {
	const struct mesh_primitives *whole = base->forms[FORM_WHOLE]->primitives;
	if (!take_vertices(reader, place, mesh, base, changed) ||
		(whole && whole->joints && !is_given_alike(mesh, base, MESH_POSITIONS) &&
			!smooth_again(reader, place, mesh, whole, changed))) {
		return false;
	}
	for (int kind = 0; kind < FORM_COUNT; kind++) {
		const struct mesh_form *like = base->forms[kind];
		mesh->forms[kind] = like ? mesh_form_patch(mesh, like, changed) : NULL;
		if (like && !mesh->forms[kind]) {
			return reader_out_of_memory(reader);
		}
	}
	mesh->volume = remeasure(mesh, base->volume, changed);
	return true;
}

bool mesh_patch(struct reader *reader, const struct place *place, struct mesh *mesh, struct mesh *base) {
	bool *changed = calloc(base->drawn[MESH_POSITIONS]->count + 1, sizeof(*changed));
	const bool ok = changed ? patch(reader, place, mesh, base, changed) : reader_out_of_memory(reader);
	free(changed);
	return ok;
}
