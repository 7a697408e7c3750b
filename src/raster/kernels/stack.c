#include "raster/kernels/stack.h"

#include <math.h>

#include "raster/view/stack.h"

INLINE struct stacked_patch *stacked(const struct tile *tile, size_t index) {
	return (struct stacked_patch *)tile->worker->arrays[WORKER_STACK].items + index;
}

INLINE uint64_t find_positive(
	const struct tile *tile, const struct depth_plane *plane, size_t block, int samples) {
	uint64_t found = 0;
	unrolled (sample, samples) {
		vm positive[PARTS];
		unrolled (part, PARTS) {
			positive[part] = vf_less(
				vf_splat(0), depth_plane_at(plane, block, &tile->depth.places, samples, sample, part));
		}
		found |= (uint64_t)vm_bits16(positive) << sample * BLOCK_PIXELS;
	}
	return found;
}

// The samples at which `old` is to be painted later. Surfaces in one plane keep the mesh's order.
static uint64_t find_inversions(
	const struct tile *tile, const struct stacked_patch *old, const struct stacked_patch *new) {
	float doubt = old->doubt + new->doubt;
	struct depth_plane lead = { old->origin - new->origin + (old->number > new->number ? doubt : -doubt),
		old->slope_x - new->slope_x, old->slope_y - new->slope_y };
	return tile->frame.samples == 1 ? find_positive(tile, &lead, new->patch.block, 1)
									: find_positive(tile, &lead, new->patch.block, MAX_SAMPLES);
}

// Moves some of a patch's samples to just under the patch `above`.
static void sink_samples(struct tile *tile, uint32_t index, uint32_t above, uint64_t samples, float nearest) {
	if (!worker_push(tile->pass, tile->worker, WORKER_STACK, sizeof(struct stacked_patch))) {
		return;
	}
	uint32_t added = (uint32_t)tile->worker->arrays[WORKER_STACK].count - 1;
	struct stacked_patch *part = stacked(tile, added), *under = stacked(tile, stacked(tile, above)->under);
	*part = *stacked(tile, index);
	part->patch.coverage = samples;
	part->nearest = MAX(under->nearest, nearest);
	part->under = stacked(tile, above)->under;
	part->next = under->next;
	under->next = stacked(tile, above)->under = added;
	stacked(tile, index)->patch.coverage &= ~samples;
	for (; index != added; index = stacked(tile, index)->under) {
		stacked(tile, index)->nearest = MAX(stacked(tile, index)->nearest, nearest);
	}
}

// Walks down the block. A sample that has passed something nearer lands on the first thing that is not.
static void sink_patch(struct tile *tile, uint32_t index, float nearest, float farthest) {
	uint64_t falling = stacked(tile, index)->patch.coverage, displaced = 0;
	for (uint32_t above = index; falling;) {
		uint32_t under = stacked(tile, above)->under;
		const struct stacked_patch *old = stacked(tile, under);
		uint64_t landing = falling;
		if (old->nearest >= farthest) {
			landing &= old->patch.coverage;
			uint64_t passing = landing ? landing & find_inversions(tile, old, stacked(tile, index)) : 0;
			displaced |= passing;
			landing &= ~passing;
		}
		if (landing & displaced) {
			sink_samples(tile, index, above, landing & displaced, nearest);
		}
		falling &= ~landing;
		above = under;
	}
}

void stack_clear(struct tile *tile, struct stack *stack) {
	*stack = (struct stack){ 0 };
	tile->worker->arrays[WORKER_STACK].count = 1;
	*stacked(tile, 0) = (struct stacked_patch){ .nearest = -INFINITY };
}

// What is the same for all the patches of a shape.
static struct stacked_patch describe_shape(const struct tile *tile, const struct patch *patch) {
	const struct visit *visit = source_visit(tile->visits, patch->source);
	const struct cluster *cluster = &tile->view->draws[visit->draw].mesh->clusters[visit->cluster];
	struct depth_plane plane = tile->edges.planes[patch->lane];
	float doubt = (fabsf(plane.slope_x) + fabsf(plane.slope_y)) * (2.0f / SUBPIXELS) +
		fabsf(tile->edges.nearest[patch->lane]) * 0x1p-22f;
	return (struct stacked_patch){ .origin = plane.origin,
		.slope_x = plane.slope_x,
		.slope_y = plane.slope_y,
		.doubt = doubt,
		.number = cluster->numbers[patch->source % CLUSTER_SIZE] };
}

static void add_pending(struct tile *tile, struct stack *stack) {
	const struct edges *edges = &tile->edges;
	struct stacked_patch shape = { .patch.lane = LANES };
	for (const struct patch *patch = tile->pending; patch < tile->pending + tile->pending_count; patch++) {
		size_t lane = patch->lane, block = patch->block;
		shape = lane == shape.patch.lane ? shape : describe_shape(tile, patch);
		float middle = edges->middle[lane] + shape.slope_x * (float)(int)(block % TILE_COLUMNS * BLOCK_SIZE) +
			shape.slope_y * (float)(int)(block / TILE_COLUMNS * BLOCK_SIZE);
		float nearest = MIN(middle + edges->range[lane], edges->nearest[lane]) + shape.doubt;
		float farthest = MAX(middle - edges->range[lane], edges->farthest[lane]) - shape.doubt;
		struct stacked_patch *added = worker_push(tile->pass, tile->worker, WORKER_STACK, sizeof(*added));
		if (!added) {
			return;
		}
		float nearest_under = stacked(tile, stack->tops[block])->nearest;
		shape.patch = *patch;
		*added = shape;
		added->nearest = MAX(nearest, nearest_under);
		added->under = stack->tops[block];
		uint32_t index = (uint32_t)tile->worker->arrays[WORKER_STACK].count - 1;
		stack->last = stack->tops[block] = stacked(tile, stack->last)->next = index;
		if (added->under && nearest_under >= farthest && farthest > -INFINITY) {
			sink_patch(tile, index, nearest, farthest);
		}
	}
}

void stack_add_shapes(struct tile *tile, struct stack *stack) {
	for (int first = 0; first < tile->shapes.count; first += LANES) {
		blend_cover(tile, first);
		add_pending(tile, stack);
		tile->pending_count = 0;
	}
}

void stack_blend(struct tile *tile) {
	for (uint32_t index = stacked(tile, 0)->next; index; index = stacked(tile, index)->next) {
		tile->pending[tile->pending_count] = stacked(tile, index)->patch;
		tile->pending_count += stacked(tile, index)->patch.coverage != 0;
		if (tile->pending_count == PENDING_PATCHES) {
			blend_pending(tile);
		}
	}
}
