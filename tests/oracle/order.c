// The painter's order within a mesh, which GL leaves to its caller.
#include "oracle.h"

#include <stdlib.h>

struct ranked {
	float distance;
	uint32_t number, corners[3];
};

static int compare_ranked(const void *first, const void *second) {
	const struct ranked *a = first, *b = second;
	if (a->distance != b->distance) {
		return a->distance > b->distance ? -1 : 1;
	}
	return a->number < b->number ? -1 : 1;
}

static float *position_of(const struct mesh *mesh, size_t element) {
	return &mesh->attributes[POSITION][3 * (mesh->indices ? mesh->indices[element] : element)];
}

static bool has_parallel_faces(const struct mesh *mesh) {
	bool are_parallel = mesh->mode == GL_TRIANGLES;
	for (size_t i = 0; are_parallel && i < mesh->element_count; i++) {
		are_parallel = position_of(mesh, i)[2] == position_of(mesh, i - i % 3)[2];
	}
	return are_parallel;
}

// Exact for sprites that all face along z, and elsewhere if primitives are small beside the gaps between
// them.
void mesh_draw_from_the_back(const struct mesh *mesh, mat4 world_to_eye, mat4 to_world) {
	size_t each = mesh->mode == GL_TRIANGLES ? 3 : mesh->mode == GL_LINES ? 2 : 1;
	mat4 to_eye, from_eye;
	glm_mat4_mul(world_to_eye, to_world, to_eye);
	glm_mat4_inv(to_eye, from_eye);
	bool are_parallel = has_parallel_faces(mesh);
	struct ranked *order = allocate(mesh->element_count / each, sizeof *order);
	for (size_t i = 0; i < mesh->element_count; i++) {
		struct ranked *primitive = &order[i / each];
		vec3 seen;
		glm_mat4_mulv3(to_eye, position_of(mesh, i), 1, seen);
		primitive->corners[i % each] = mesh->indices ? mesh->indices[i] : (uint32_t)i;
		primitive->number = (uint32_t)(i / each);
		primitive->distance += are_parallel ? fabsf(position_of(mesh, i)[2] - from_eye[3][2]) : 1 / seen[2];
	}
	qsort(order, mesh->element_count / each, sizeof *order, compare_ranked);
	uint32_t *indices = allocate(mesh->element_count, sizeof *indices);
	for (size_t i = 0; i < mesh->element_count; i++) {
		indices[i] = order[i / each].corners[i % each];
	}
	GLint given;
	glGetIntegerv(GL_ELEMENT_ARRAY_BUFFER_BINDING, &given);
	fill_buffer(GL_ELEMENT_ARRAY_BUFFER, indices, mesh->element_count * sizeof *indices);
	glDrawElements(mesh->mode, (GLsizei)mesh->element_count, GL_UNSIGNED_INT, NULL);
	glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, (GLuint)given);
	free(indices);
	free(order);
}
