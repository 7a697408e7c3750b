// The edges of a mesh's faces, for wireframes.
#include <stdlib.h>

#include "geometry/joints.h"

// Takes each side at the lesser of its two joints. `seen` says, for each joint, which one last reached it.
static void mark_sides(
	const struct primitives *triangles, const struct joints *joints, uint32_t *seen, bool *is_drawn) {
	for (size_t place = 0; place < 3 * triangles->count; place++) {
		size_t corner = joints->corners[place];
		uint32_t joint = joints->of_corner[corner];
		for (int steps = 1; steps <= 2; steps++) {
			size_t far_end = corner_after(corner, steps), side = steps == 1 ? corner : far_end;
			uint32_t other = joints->of_corner[far_end];
			if (other > joint && seen[other] != joint + 1 &&
				triangles->origins[side / 3].borders >> side % 3 & 1) {
				seen[other] = joint + 1;
				is_drawn[side] = true;
			}
		}
	}
}

static bool collect_sides(
	const struct primitives *triangles, const bool *is_drawn, struct primitives *lines) {
	size_t count = 0;
	for (size_t side = 0; side < 3 * triangles->count; side++) {
		count += is_drawn[side];
	}
	lines->indices = calloc(count + 1, sizeof(uint32_t[2]));
	lines->origins = calloc(count + 1, sizeof(*lines->origins));
	if (!lines->indices || !lines->origins) {
		primitives_finish(lines);
		return false;
	}
	for (size_t side = 0; side < 3 * triangles->count; side++) {
		if (is_drawn[side]) {
			lines->indices[2 * lines->count] = triangles->indices[side];
			lines->indices[2 * lines->count + 1] = triangles->indices[corner_after(side, 1)];
			lines->origins[lines->count++] = triangles->origins[side / 3];
		}
	}
	return true;
}

bool primitives_outline(
	const struct primitives *triangles, const float *positions, struct primitives *lines) {
	*lines = (struct primitives){ .corners = 2 };
	struct joints joints;
	if (!joints_find(triangles, positions, &joints)) {
		return false;
	}
	uint32_t *seen = calloc(joints.count + 1, sizeof(*seen));
	bool *is_drawn = calloc(3 * triangles->count + 1, sizeof(*is_drawn));
	bool ok = seen && is_drawn;
	if (ok) {
		mark_sides(triangles, &joints, seen, is_drawn);
		ok = collect_sides(triangles, is_drawn, lines);
	}
	free(seen);
	free(is_drawn);
	joints_finish(&joints);
	return ok;
}
