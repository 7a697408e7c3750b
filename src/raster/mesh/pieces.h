// The triangles of a mesh, while a BSP tree cuts them into convex pieces.
#pragma once

#include "base/array.h"
#include "geometry/vec3.h"
#include "raster/mesh/mesh.h"

enum side { SIDE_WITHIN, SIDE_BEHIND, SIDE_IN_FRONT, SIDE_BOTH };

struct piece {
	const struct cluster *cluster; // NULL for a triangle that is nowhere
	uint32_t primitive; // in the cluster
	uint32_t first_corner, corner_count;
	uint32_t next; // for the caller's lists
};

struct pieces {
	const struct raster_mesh *mesh;
	struct array items; // at first, the mesh's triangles by number
	struct array corners;
	double thickness; // what is this near a plane lies in it
};

static inline struct piece *piece_at(const struct pieces *pieces, size_t index) {
	return (struct piece *)pieces->items.items + index;
}

// All that return a bool fail only when out of memory, and still need finishing.
bool pieces_init(struct pieces *pieces, const struct raster_mesh *mesh);
void pieces_finish(struct pieces *pieces);

// Of its whole triangle. The normal is zero if that has no area.
struct plane piece_plane(const struct pieces *pieces, size_t index);
enum side piece_side(const struct pieces *pieces, size_t index, struct plane plane);
// Leaves the part behind the plane in its place, and adds the part in front as the last piece.
bool piece_split(struct pieces *pieces, size_t index, struct plane plane);
// Appends its triangles to an array of floats, as mesh_create_from_corners() takes them.
bool piece_write(const struct pieces *pieces, size_t index, struct array *floats);
