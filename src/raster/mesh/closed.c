// In a closed mesh each edge is run once each way. So a term for each edge, that changes sign with its
// direction and is otherwise random, sums to zero there and almost nowhere else, and no edges need be paired
// up.
#include "raster/mesh/closed.h"

#include "geometry/vec3.h"
#include "raster/mesh/mesh.h"

// Along the mesh's radius. Seams are seldom exact, so places on one step count as the same.
enum { GRID_STEPS = 1 << 16 };

struct corner {
	struct vec3 place; // from the mesh's middle, in steps
	uint64_t hashes[2];
};

struct sums {
	uint64_t edges;
	double volume;
};

static uint64_t scramble(uint64_t bits) {
	bits = (bits ^ bits >> 31) * 0x9e3779b97f4a7c15;
	return bits ^ bits >> 29;
}

static struct corner read_corner(
	const struct raster_mesh *mesh, const struct cluster *cluster, size_t index) {
	double scale = GRID_STEPS / (double)*mesh_bound(mesh, BOUND_RADIUS, mesh->cluster_count), place[3];
	uint64_t hash = 1;
	for (int axis = 0; axis < 3; axis++) {
		double middle = *mesh_bound(mesh, BOUND_CENTER + axis, mesh->cluster_count);
		place[axis] = (mesh_positions(mesh, cluster, axis)[index] - middle) * scale;
		hash = scramble(hash + (uint64_t)lrint(place[axis]));
	}
	return (struct corner){ { place[0], place[1], place[2] }, { hash, scramble(hash) } };
}

static void add_cluster(struct sums *sums, const struct raster_mesh *mesh, const struct cluster *cluster) {
	struct corner corners[CLUSTER_MAX_VERTICES];
	for (size_t i = 0; i < cluster->position_count; i++) {
		corners[i] = read_corner(mesh, cluster, i);
	}
	for (size_t i = 0; i < cluster->primitive_count; i++) {
		const struct corner *own[3];
		for (int k = 0; k < 3; k++) {
			own[k] = &corners[cluster->positions[k][i]];
		}
		for (int k = 0; k < 3; k++) {
			const uint64_t *from = own[k]->hashes, *to = own[(k + 1) % 3]->hashes;
			sums->edges += from[0] * to[1] - to[0] * from[1];
		}
		sums->volume += vec3_dot(own[0]->place, vec3_cross(own[1]->place, own[2]->place));
	}
}

bool mesh_is_closed(const struct raster_mesh *mesh) {
	if (mesh->primitive != RASTER_TRIANGLES) {
		return false;
	}
	struct sums sums = { 0 };
	for (size_t index = 0; index < mesh->cluster_count; index++) {
		add_cluster(&sums, mesh, &mesh->clusters[index]);
	}
	return sums.edges == 0 && sums.volume > 0;
}
