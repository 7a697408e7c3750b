#include "raster/mesh/pieces.h"

#include <float.h>
#include <string.h>

#include "base/util.h"

struct corner {
	float position[3];
	float weights[3]; // of its triangle's vertices
};

static struct corner *corner_at(const struct pieces *pieces, size_t index) {
	return (struct corner *)pieces->corners.items + index;
}

// Counts round and round.
static struct corner piece_corner(const struct pieces *pieces, const struct piece *piece, size_t index) {
	return *corner_at(pieces, piece->first_corner + index % piece->corner_count);
}

static const float *triangle_vertex(const struct pieces *pieces, const struct piece *piece, int corner) {
	const struct raster_mesh *mesh = pieces->mesh;
	size_t place = piece->cluster->vertices[piece->primitive][corner];
	return mesh->vertices + piece->cluster->first_vertex + place * mesh->vertex_floats;
}

static bool add_corner(struct pieces *pieces, struct corner corner) {
	struct corner *added = array_push(&pieces->corners, sizeof(*added));
	if (added) {
		*added = corner;
	}
	return added;
}

bool pieces_init(struct pieces *pieces, const struct raster_mesh *mesh) {
	*pieces = (struct pieces){ .mesh = mesh };
	if (!array_reserve(&pieces->items, mesh->primitive_count, sizeof(struct piece))) {
		return false;
	}
	pieces->items.count = mesh->primitive_count;
	memset(pieces->items.items, 0, pieces->items.count * sizeof(struct piece));
	for (int axis = 0; axis < 3; axis++) {
		pieces->thickness += 4.0 * FLT_EPSILON * MAX(-mesh->box.min[axis], mesh->box.max[axis]);
	}
	bool ok = true;
	for (const struct cluster *cluster = mesh->clusters; cluster < mesh->clusters + mesh->cluster_count;
		 cluster++) {
		for (uint32_t i = 0; i < cluster->primitive_count; i++) {
			struct piece *piece = piece_at(pieces, cluster->numbers[i]);
			*piece = (struct piece){ cluster, i, (uint32_t)pieces->corners.count, 3, 0 };
			for (int k = 0; k < 3; k++) {
				struct corner corner = { .weights = { k == 0, k == 1, k == 2 } };
				memcpy(corner.position, triangle_vertex(pieces, piece, k), sizeof(corner.position));
				ok = ok && add_corner(pieces, corner);
			}
		}
	}
	return ok;
}

void pieces_finish(struct pieces *pieces) {
	array_finish(&pieces->items);
	array_finish(&pieces->corners);
}

struct plane piece_plane(const struct pieces *pieces, size_t index) {
	struct vec3 corners[3];
	for (int k = 0; k < 3; k++) {
		corners[k] = vec3_load(triangle_vertex(pieces, piece_at(pieces, index), k));
	}
	struct vec3 normal = vec3_unit(vec3_normal(corners[0], corners[1], corners[2]));
	return (struct plane){ normal, -vec3_dot(normal, corners[0]) };
}

static double height(const struct pieces *pieces, const struct corner *corner, struct plane plane) {
	double distance = plane_at(plane, vec3_load(corner->position));
	return fabs(distance) > pieces->thickness ? distance : 0;
}

enum side piece_side(const struct pieces *pieces, size_t index, struct plane plane) {
	const struct piece *piece = piece_at(pieces, index);
	enum side side = SIDE_WITHIN;
	for (size_t i = 0; i < piece->corner_count; i++) {
		double distance = height(pieces, corner_at(pieces, piece->first_corner + i), plane);
		side |= (distance < 0 ? SIDE_BEHIND : 0) | (distance > 0 ? SIDE_IN_FRONT : 0);
	}
	return side;
}

static struct corner corner_between(struct corner from, struct corner to, double share) {
	for (int k = 0; k < 3; k++) {
		from.position[k] = (float)(from.position[k] + share * ((double)to.position[k] - from.position[k]));
		from.weights[k] += (float)share * (to.weights[k] - from.weights[k]);
	}
	return from;
}

static double gap(const struct corner *a, const struct corner *b) {
	return vec3_length(vec3_subtract(vec3_load(a->position), vec3_load(b->position)));
}

// Pieces that meet at a cut must have the very same position there, or a crack opens between them.
static struct corner weld(const struct pieces *pieces, struct corner corner) {
	for (size_t i = 0; i < pieces->corners.count; i++) {
		if (gap(corner_at(pieces, i), &corner) <= pieces->thickness) {
			memcpy(corner.position, corner_at(pieces, i)->position, sizeof(corner.position));
			break;
		}
	}
	return corner;
}

// `sign` says which side of the plane to keep.
static bool cut_piece(struct pieces *pieces, struct piece *piece, struct plane plane, int sign) {
	size_t first = pieces->corners.count;
	bool ok = true;
	for (size_t i = 0; ok && i < piece->corner_count; i++) {
		struct corner from = piece_corner(pieces, piece, i), to = piece_corner(pieces, piece, i + 1);
		double start = sign * height(pieces, &from, plane), end = sign * height(pieces, &to, plane);
		ok = start < 0 || add_corner(pieces, from);
		if (ok && start * end < 0) {
			ok = add_corner(pieces, weld(pieces, corner_between(from, to, start / (start - end))));
		}
	}
	piece->first_corner = (uint32_t)first;
	piece->corner_count = (uint32_t)(pieces->corners.count - first);
	return ok;
}

bool piece_split(struct pieces *pieces, size_t index, struct plane plane) {
	struct piece *front = array_push(&pieces->items, sizeof(*front));
	if (!front) {
		return false;
	}
	*front = *piece_at(pieces, index);
	return cut_piece(pieces, front, plane, 1) && cut_piece(pieces, piece_at(pieces, index), plane, -1);
}

// Moves `from` on to the next corner of any piece that lies between it and `to`, if there is one.
static bool step_along(const struct pieces *pieces, struct corner *from, struct corner to) {
	struct vec3 start = vec3_load(from->position), way = vec3_subtract(vec3_load(to.position), start);
	double length = vec3_length(way), nearest = length - pieces->thickness;
	const struct corner *found = NULL;
	for (const struct corner *corner = corner_at(pieces, 0);
		 corner < corner_at(pieces, pieces->corners.count); corner++) {
		struct vec3 offset = vec3_subtract(vec3_load(corner->position), start);
		double along = vec3_dot(offset, way) / length;
		if (along > pieces->thickness && along < nearest &&
			vec3_length(vec3_cross(offset, way)) <= pieces->thickness * length) {
			nearest = along;
			found = corner;
		}
	}
	if (found) {
		*from = corner_between(*from, to, nearest / length);
		memcpy(from->position, found->position, sizeof(from->position));
	}
	return found;
}

static bool write_corner(
	const struct pieces *pieces, const struct piece *piece, struct corner corner, struct array *floats) {
	size_t count = pieces->mesh->vertex_floats;
	if (!array_reserve(floats, floats->count + count, sizeof(float))) {
		return false;
	}
	float *vertex = (float *)floats->items + floats->count;
	const float *a = triangle_vertex(pieces, piece, 0), *b = triangle_vertex(pieces, piece, 1),
				*c = triangle_vertex(pieces, piece, 2);
	for (size_t i = 0; i < count; i++) {
		vertex[i] = a[i] + corner.weights[1] * (b[i] - a[i]) + corner.weights[2] * (c[i] - a[i]);
	}
	memcpy(vertex, corner.position, sizeof(corner.position));
	floats->count += count;
	return true;
}

// A corner in the middle of another piece's side would open a crack once both are snapped to subpixels, so
// that side gets the corner too. A fan round the middle then has no flat triangles.
bool piece_write(const struct pieces *pieces, size_t index, struct array *floats) {
	const struct piece *piece = piece_at(pieces, index);
	struct corner middle = piece_corner(pieces, piece, 0);
	for (size_t i = 1; i < piece->corner_count; i++) {
		middle = corner_between(middle, piece_corner(pieces, piece, i), 1.0 / (double)(i + 1));
	}
	bool ok = true;
	for (size_t i = 0; i < piece->corner_count; i++) {
		struct corner from = piece_corner(pieces, piece, i), to = piece_corner(pieces, piece, i + 1);
		for (bool goes_on = true; ok && goes_on;) {
			ok = write_corner(pieces, piece, middle, floats) && write_corner(pieces, piece, from, floats);
			goes_on = step_along(pieces, &from, to);
			ok = ok && write_corner(pieces, piece, goes_on ? from : to, floats);
		}
	}
	return ok;
}
