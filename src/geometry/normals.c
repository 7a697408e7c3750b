// Normals for a mesh that has none.
#include <stdlib.h>

#include "base/util.h"
#include "geometry/joints.h"
#include "geometry/vec3.h"

// Where more corners meet, as at the tip of a fan, each is smoothed with about this many around it.
enum { MAX_NEIGHBOURS = 64 };

struct smoother {
	const struct primitives *triangles;
	const float *positions;
	float (*face_normals)[3]; // for each triangle
	double least_cosine;
};

static struct vec3 corner_position(const struct smoother *smoother, size_t corner) {
	return vec3_load(smoother->positions + 3 * (size_t)smoother->triangles->indices[corner]);
}

// The triangles of a face share a normal, even if the face is a little bent.
static void find_face_normals(const struct smoother *smoother) {
	const struct primitive_origin *origins = smoother->triangles->origins;
	for (size_t first = 0, end = 0; first < smoother->triangles->count;) {
		struct vec3 sum = { 0 };
		for (; end < smoother->triangles->count && origins[end].face == origins[first].face; end++) {
			sum = vec3_add(sum,
				vec3_normal(corner_position(smoother, 3 * end), corner_position(smoother, 3 * end + 1),
					corner_position(smoother, 3 * end + 2)));
		}
		for (; first < end; first++) {
			vec3_store(smoother->face_normals[first], vec3_unit(sum));
		}
	}
}

// Weighing faces by their angles gives the same normal however they were cut into triangles.
static double corner_angle(const struct smoother *smoother, size_t corner) {
	struct vec3 here = corner_position(smoother, corner);
	struct vec3 a = vec3_unit(vec3_subtract(corner_position(smoother, corner_after(corner, 1)), here));
	struct vec3 b = vec3_unit(vec3_subtract(corner_position(smoother, corner_after(corner, 2)), here));
	return acosf((float)CLAMP(vec3_dot(a, b), -1, 1));
}

static void smooth_corners(
	const struct smoother *smoother, const uint32_t *corners, size_t count, float (*normals)[3]) {
	struct vec3 faces[MAX_NEIGHBOURS], shares[MAX_NEIGHBOURS];
	for (size_t i = 0; i < count; i++) {
		faces[i] = vec3_load(smoother->face_normals[corners[i] / 3]);
		shares[i] = vec3_scale(faces[i], corner_angle(smoother, corners[i]));
	}
	for (size_t i = 0; i < count; i++) {
		struct vec3 sum = { 0 };
		for (size_t k = 0; k < count; k++) {
			if (vec3_dot(faces[i], faces[k]) >= smoother->least_cosine) {
				sum = vec3_add(sum, shares[k]);
			}
		}
		// A face and its own back cancel out.
		vec3_store(normals[corners[i]], vec3_dot(sum, sum) > 1e-12 ? vec3_unit(sum) : faces[i]);
	}
}

bool primitives_find_normals(
	const struct primitives *triangles, const float *positions, float crease_angle, float *normals) {
	struct smoother smoother = {
		.triangles = triangles,
		.positions = positions,
		.face_normals = calloc(triangles->count + 1, sizeof(float[3])),
		.least_cosine = cos(crease_angle * M_PI / 180) - 1e-6,
	};
	struct joints joints;
	if (!smoother.face_normals || !joints_find(triangles, positions, &joints)) {
		free(smoother.face_normals);
		return false;
	}
	find_face_normals(&smoother);
	for (size_t joint = 0; joint < joints.count; joint++) {
		for (size_t first = joints.starts[joint]; first < joints.starts[joint + 1]; first += MAX_NEIGHBOURS) {
			size_t count = MIN(joints.starts[joint + 1] - first, MAX_NEIGHBOURS);
			smooth_corners(&smoother, joints.corners + first, count, (float(*)[3])normals);
		}
	}
	free(smoother.face_normals);
	joints_finish(&joints);
	return true;
}
