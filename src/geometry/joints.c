#include "geometry/joints.h"

#include <stdlib.h>
#include <string.h>

#include "base/util.h"

static uint64_t hash_position(const float position[3]) {
	uint64_t hash = 0;
	for (int axis = 0; axis < 3; axis++) {
		float value = position[axis] + 0.0F; // -0 is the same place as 0
		uint32_t bits;
		memcpy(&bits, &value, sizeof(bits));
		hash = (hash ^ hash >> 32 ^ bits) * 0x9e3779b97f4a7c15;
	}
	return hash;
}

// Gives each vertex the number of its position, and returns how many there are; or 0 when out of memory.
static size_t number_positions(const float (*positions)[3], size_t count, uint32_t *numbers) {
	size_t slot_count = 2 * count, found = 0;
	uint32_t *slots = calloc(slot_count, sizeof(*slots)); // a vertex, plus one
	for (size_t i = 0; slots && i < count; i++) {
		const float *position = positions[i];
		if (position[0] != position[0] || position[1] != position[1] || position[2] != position[2]) {
			numbers[i] = (uint32_t)found++;
			continue;
		}
		size_t slot = (size_t)((hash_position(position) >> 32) * slot_count >> 32);
		for (; slots[slot]; slot = slot + 1 < slot_count ? slot + 1 : 0) {
			const float *other = positions[slots[slot] - 1];
			if (other[0] == position[0] && other[1] == position[1] && other[2] == position[2]) {
				break;
			}
		}
		numbers[i] = slots[slot] ? numbers[slots[slot] - 1] : (uint32_t)found++;
		slots[slot] = (uint32_t)i + 1;
	}
	free(slots);
	return found;
}

static void group_corners(struct joints *joints, size_t corner_count) {
	for (size_t corner = 0; corner < corner_count; corner++) {
		joints->starts[joints->of_corner[corner]]++;
	}
	for (size_t joint = 0; joint < joints->count; joint++) {
		joints->starts[joint + 1] += joints->starts[joint];
	}
	for (size_t corner = corner_count; corner-- > 0;) {
		joints->corners[--joints->starts[joints->of_corner[corner]]] = (uint32_t)corner;
	}
}

bool joints_find(const struct primitives *triangles, const float *positions, struct joints *joints) {
	size_t corner_count = 3 * triangles->count, vertex_count = 0;
	for (size_t corner = 0; corner < corner_count; corner++) {
		vertex_count = MAX(vertex_count, (size_t)triangles->indices[corner] + 1);
	}
	uint32_t *numbers = calloc(vertex_count + 1, sizeof(*numbers));
	*joints = (struct joints){
		.of_corner = calloc(corner_count + 1, sizeof(uint32_t)),
		.corners = calloc(corner_count + 1, sizeof(uint32_t)),
		.starts = calloc(vertex_count + 1, sizeof(uint32_t)),
	};
	bool ok = numbers && joints->of_corner && joints->corners && joints->starts;
	if (ok && vertex_count > 0) {
		joints->count = number_positions((const float(*)[3])positions, vertex_count, numbers);
		ok = joints->count > 0;
	}
	for (size_t corner = 0; ok && corner < corner_count; corner++) {
		joints->of_corner[corner] = numbers[triangles->indices[corner]];
	}
	free(numbers);
	if (!ok) {
		joints_finish(joints);
		return false;
	}
	group_corners(joints, corner_count);
	return true;
}

void joints_finish(struct joints *joints) {
	free(joints->of_corner);
	free(joints->corners);
	free(joints->starts);
}
