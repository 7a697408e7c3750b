// Orders primitives so that each run of CLUSTER_SIZE is compact in space.
#pragma once

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

struct centroid {
	float position[3];
	uint32_t number;
};

// Within a run, numbers ascend. Gives up, leaving any order, once *cancel (optional) is set.
void partition_centroids(struct centroid *centroids, size_t count, const atomic_bool *cancel);
