#include "raster/mesh/partition.h"

#include <math.h>

#include "base/util.h"
#include "raster/mesh/mesh.h"

static int longest_axis(const struct centroid *centroids, size_t count) {
	// A sample tells as much as the whole, which may be millions.
	size_t step = count / 256 | 1;
	float sizes[3];
	for (int axis = 0; axis < 3; axis++) {
		float low = INFINITY, high = -INFINITY;
		for (size_t i = 0; i < count; i += step) {
			low = MIN(low, centroids[i].position[axis]);
			high = MAX(high, centroids[i].position[axis]);
		}
		sizes[axis] = high - low;
	}
	int longer = sizes[1] > sizes[0];
	return sizes[2] > sizes[longer] ? 2 : longer;
}

// Hoare's selection: nothing before `middle` ends up further along the axis than anything after it.
static void split_at(struct centroid *centroids, ptrdiff_t count, ptrdiff_t middle, int axis) {
	uint32_t random = (uint32_t)count;
	for (ptrdiff_t low = 0, high = count - 1; low < high;) {
		random = random * 1664525 + 1013904223;
		float pivot = centroids[low + (ptrdiff_t)((uint64_t)random * (high - low + 1) >> 32)].position[axis];
		ptrdiff_t left = low, right = high;
		while (left <= right) {
			while (centroids[left].position[axis] < pivot) {
				left++;
			}
			while (pivot < centroids[right].position[axis]) {
				right--;
			}
			if (left <= right) {
				struct centroid swapped = centroids[left];
				centroids[left++] = centroids[right];
				centroids[right--] = swapped;
			}
		}
		low = right < middle ? left : low;
		high = middle < left ? right : high;
	}
}

static void sort_by_number(struct centroid *centroids, size_t count) {
	for (size_t i = 1; i < count; i++) {
		struct centroid moving = centroids[i];
		size_t place = i;
		for (; place > 0 && centroids[place - 1].number > moving.number; place--) {
			centroids[place] = centroids[place - 1];
		}
		centroids[place] = moving;
	}
}

// NOLINTNEXTLINE(misc-no-recursion): each level halves the count
void partition_centroids(struct centroid *centroids, size_t count, const atomic_bool *cancel) {
	if (count <= CLUSTER_SIZE) {
		sort_by_number(centroids, count);
		return;
	}
	if (cancel && *cancel) {
		return;
	}
	size_t middle = howmany(count, CLUSTER_SIZE) / 2 * CLUSTER_SIZE;
	split_at(centroids, (ptrdiff_t)count, (ptrdiff_t)middle, longest_axis(centroids, count));
	partition_centroids(centroids, middle, cancel);
	partition_centroids(centroids + middle, count - middle, cancel);
}
