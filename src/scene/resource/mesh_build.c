// From the arrays of a mesh as it was given to the vertices that are drawn.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/joints.h"
#include "scene/resource/mesh.h"

// How many of a vertex's latest copies a corner may share. With no bound, a wide fan would take for ever.
enum { MAX_COPIES_TRIED = 8 };

#define NONE UINT32_MAX

struct build {
	struct reader *reader;
	const struct place *place;
	struct mesh *mesh;
	struct mesh_primitives *primitives; // or NULL
	float *normals; // made, for each corner; or NULL
};

static bool make_normals(struct build *build) {
	const struct primitives *list = &build->primitives->list;
	build->normals = calloc(list->count + 1, sizeof(float[9]));
	return (build->normals &&
			   primitives_find_normals(list, mesh_numbers(build->mesh, MESH_POSITIONS),
				   build->mesh->settings.crease_angle, build->normals)) ||
		reader_out_of_memory(build->reader);
}

static bool are_alike(const struct build *build, size_t corner, size_t other) {
	const struct primitives *list = &build->primitives->list;
	const float *normals = build->normals;
	for (size_t i = 0; normals && i < 3; i++) {
		if (normals[3 * corner + i] != normals[3 * other + i]) {
			return false;
		}
	}
	return !build->mesh->arrays[MESH_FACE_COLORS] ||
		list->origins[corner / list->corners].face == list->origins[other / list->corners].face;
}

static void copy_vertices(const struct build *build, uint32_t *latest_copies, uint32_t *earlier_copies) {
	struct mesh_primitives *primitives = build->primitives;
	const struct primitives *list = &primitives->list;
	for (size_t corner = 0; corner < list->count * list->corners; corner++) {
		uint32_t *latest = &latest_copies[list->indices[corner]];
		uint32_t copy = *latest;
		for (int tried = 1; copy != NONE && !are_alike(build, corner, primitives->corners[copy]); tried++) {
			copy = tried < MAX_COPIES_TRIED ? earlier_copies[copy] : NONE;
		}
		if (copy == NONE) {
			copy = primitives->vertex_count++;
			primitives->corners[copy] = corner;
			earlier_copies[copy] = *latest;
			*latest = copy;
		}
		primitives->drawn_indices[corner] = copy;
	}
}

// Gives corners that differ in their normals or their faces' colours vertices of their own.
static bool split_vertices(const struct build *build) {
	struct mesh_primitives *primitives = build->primitives;
	const size_t corner_count = primitives->list.count * primitives->list.corners;
	const size_t given_count = mesh_count(build->mesh, MESH_POSITIONS);
	primitives->drawn_indices = calloc(corner_count + 1, sizeof(uint32_t));
	primitives->corners = calloc(corner_count + 1, sizeof(uint32_t));
	uint32_t *copies = calloc(given_count + corner_count + 1, sizeof(uint32_t));
	bool ok = primitives->drawn_indices && primitives->corners && copies;
	if (ok) {
		memset(copies, 0xff, given_count * sizeof(uint32_t));
		copy_vertices(build, copies, copies + given_count);
	}
	free(copies);
	return ok || reader_out_of_memory(build->reader);
}

static bool note_joints(const struct build *build) {
	struct mesh_primitives *primitives = build->primitives;
	struct joints joints;
	primitives->joints = calloc(primitives->vertex_count + 1, sizeof(*primitives->joints));
	if (!primitives->joints ||
		!joints_find(&primitives->list, mesh_numbers(build->mesh, MESH_POSITIONS), &joints)) {
		return reader_out_of_memory(build->reader);
	}
	for (size_t i = 0; i < primitives->vertex_count; i++) {
		primitives->joints[i] = joints.of_corner[primitives->corners[i]];
	}
	joints_finish(&joints);
	return true;
}

static bool make_primitives(struct build *build) {
	const struct mesh *mesh = build->mesh;
	const struct faces faces = mesh_faces(mesh);
	if (faces.topology <= TOPOLOGY_POINTS && !faces.runs && mesh->settings.normals != NORMALS_SMOOTH &&
		!mesh->arrays[MESH_FACE_COLORS]) {
		return true;
	}
	const uint64_t each = sizeof(uint32_t[3]) + sizeof(struct primitive_origin);
	if (!reader_charge(build->reader, build->place, faces_count(&faces).primitives * each)) {
		return false;
	}
	build->primitives = mesh_primitives_create();
	if (!build->primitives || !faces_split(&faces, &build->primitives->list)) {
		return reader_out_of_memory(build->reader);
	}
	if (mesh->settings.normals == NORMALS_SMOOTH && build->primitives->list.corners == 3) {
		return make_normals(build) && split_vertices(build) && note_joints(build);
	}
	return !mesh->arrays[MESH_FACE_COLORS] || split_vertices(build);
}

// Where the numbers of a drawn array are: `width` of them at every `stride`.
struct source {
	enum { BY_VERTEX, BY_CORNER, BY_FACE } key;
	const float *numbers;
	size_t stride, width;
};

static struct source source_of(const struct build *build, enum mesh_attribute attribute) {
	const struct mesh *mesh = build->mesh;
	const float *uvws = mesh_numbers(mesh, MESH_UVWS);
	const size_t width = mesh_formats[attribute].width;
	if (attribute == MESH_NORMALS && build->normals) {
		return (struct source){ BY_CORNER, build->normals, width, width };
	}
	if (attribute == MESH_COLORS && mesh->arrays[MESH_FACE_COLORS]) {
		return (struct source){ BY_FACE, mesh_numbers(mesh, MESH_FACE_COLORS), width, width };
	}
	if (uvws && (attribute == MESH_UVS || attribute == MESH_UVWS)) {
		return attribute == MESH_UVS ? (struct source){ BY_VERTEX, uvws, 3, 2 }
									 : (struct source){ BY_VERTEX, uvws + 2, 3, 1 };
	}
	return (struct source){ BY_VERTEX, mesh_numbers(mesh, attribute), width, width };
}

static size_t key_of(const struct mesh_primitives *split, const struct source *source, size_t vertex) {
	if (!split) {
		return vertex;
	}
	const size_t corner = split->corners[vertex];
	return source->key == BY_VERTEX ? split->list.indices[corner]
		: source->key == BY_CORNER  ? corner
									: split->list.origins[corner / split->list.corners].face;
}

static bool gather(const struct build *build, enum mesh_attribute attribute) {
	struct mesh *mesh = build->mesh;
	const struct source source = source_of(build, attribute);
	const struct mesh_primitives *split =
		build->primitives && build->primitives->corners ? build->primitives : NULL;
	if (!source.numbers || (!split && source.stride == source.width)) {
		mesh->drawn[attribute] = shared_ref(mesh->arrays[attribute]);
		return true;
	}
	const size_t count = split ? split->vertex_count : mesh_count(mesh, MESH_POSITIONS);
	struct mesh_array *array = mesh_array_create(build->reader, build->place, count, source.width);
	for (size_t i = 0; array && i < count; i++) {
		const float *numbers = source.numbers + key_of(split, &source, i) * source.stride;
		for (size_t j = 0; j < source.width; j++) {
			array->numbers[i * source.width + j].real = numbers[j];
		}
	}
	mesh->drawn[attribute] = array;
	return array;
}

static struct volume measure(const struct mesh *mesh) {
	const struct raster_mesh_data data = mesh_data(mesh);
	const struct raster_box box = raster_mesh_bounds(mesh->forms[FORM_WHOLE]->raster);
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
	for (size_t i = 0; i < (data.indices ? data.index_count : data.vertex_count); i++) {
		const float *position = data.positions + 3 * (data.indices ? data.indices[i] : i);
		double x = position[0] - volume.center[0];
		double y = position[1] - volume.center[1];
		double z = position[2] - volume.center[2];
		farthest = MAX(farthest, x * x + y * y + z * z);
	}
	volume.radius = sqrt(farthest);
	return volume;
}

bool mesh_gather(struct reader *reader, const struct place *place, struct mesh *mesh,
	struct mesh_primitives *primitives, enum mesh_attribute attribute) {
	return gather(&(struct build){ reader, place, mesh, primitives, NULL }, attribute);
}

bool mesh_build(struct reader *reader, const struct place *place, struct mesh *mesh, struct mesh *base) {
	struct build build = { .reader = reader, .place = place, .mesh = mesh };
	bool ok = make_primitives(&build);
	for (size_t i = 0; ok && i < LENGTH(mesh->drawn); i++) {
		ok = gather(&build, i);
	}
	free(build.normals);
	if (!ok) {
		shared_unref(build.primitives);
		return false;
	}
	mesh->forms[FORM_WHOLE] = mesh_form_create(mesh, build.primitives, reader->cancel);
	if (!mesh->forms[FORM_WHOLE]) {
		return reader_out_of_memory(reader);
	}
	mesh->volume = measure(mesh);
	for (int kind = FORM_EDGES; base && mesh_data(mesh).primitive == RASTER_TRIANGLES && kind < FORM_COUNT;
		 kind++) {
		if (base->forms[kind] && !mesh_form(mesh, kind)) {
			return reader_out_of_memory(reader);
		}
	}
	return true;
}
