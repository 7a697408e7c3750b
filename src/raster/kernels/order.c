#include "raster/kernels/order.h"

#include "raster/kernels/stack.h"

static void hold_shapes(struct tile *tile, size_t index) {
	const struct cluster *clusters = assemble_visit(tile, index)->mesh->clusters;
	const struct cluster *cluster = &clusters[source_visit(tile->visits, index * CLUSTER_SIZE)->cluster];
	const struct shapes *shapes = &tile->shapes;
	for (int i = 0; i < shapes->count; i++) {
		struct held_shape *held = worker_push(tile->pass, tile->worker, WORKER_HELD_SHAPES, sizeof(*held));
		if (!held) {
			return;
		}
		held->source = shapes->source[i];
		held->number = cluster->numbers[held->source % CLUSTER_SIZE];
		unrolled (corner, 3) {
			held->x[corner] = shapes->x[corner][i];
			held->y[corner] = shapes->y[corner][i];
			held->depth[corner] = shapes->depth[corner][i];
		}
	}
}

static void release_shapes(struct shapes *shapes, const struct keyed *order, int count) {
	shapes->count = count;
	for (int i = 0; i < count; i++) {
		const struct held_shape *held = order[i].item;
		shapes->source[i] = held->source;
		unrolled (corner, 3) {
			shapes->x[corner][i] = held->x[corner];
			shapes->y[corner][i] = held->y[corner];
			shapes->depth[corner][i] = held->depth[corner];
		}
	}
}

// By the BSP tree, or else by the painter's order, where that matters. Ties go by the mesh's own order.
static uint64_t shape_key(const struct tile *tile, const struct draw *draw, const struct held_shape *shape) {
	if (draw->is_ranked) {
		const uint32_t *ranks = tile->pass->workers[draw->rank_owner].arrays[WORKER_RANKS].items;
		return ranks[draw->first_rank + shape->number];
	}
	if (!draw->blended) {
		return shape->number;
	}
	// The middle of a parallelogram is that of its diagonal.
	float middle = shape->depth[0] + shape->depth[2] +
		(draw->shader.primitive == RASTER_TRIANGLES ? shape->depth[1] : 0);
	return (uint64_t)float_key(middle) << 32 | shape->number;
}

static const struct array *sort_shapes(struct tile *tile, const struct draw *draw, size_t first, size_t end) {
	struct array *held = &tile->worker->arrays[WORKER_HELD_SHAPES],
				 *order = &tile->worker->arrays[WORKER_SHAPE_ORDER];
	held->count = order->count = 0;
	for (size_t index = first; index < end; index++) {
		hold_shapes(tile, index);
	}
	bool ok = array_reserve(order, held->count, sizeof(struct keyed));
	for (const struct held_shape *shape = held->items; ok && order->count < held->count; shape++) {
		((struct keyed *)order->items)[order->count++] =
			(struct keyed){ shape_key(tile, draw, shape), shape };
	}
	if (!ok || !sort_keyed(order)) {
		tile->pass->out_of_memory = true;
	}
	return order;
}

// Lines and points are too thin to cross, and a draw that writes depth must meet its own shapes one by one.
static bool sorts_samples(const struct draw *draw) {
	return draw->blended && !draw->is_ranked && draw->shader.primitive == RASTER_TRIANGLES &&
		!draw->writes_depth && !draw->shows_behind;
}

void blend_draw(struct tile *tile, size_t first, size_t end) {
	const struct draw *draw = &tile->view->draws[source_visit(tile->visits, first * CLUSTER_SIZE)->draw];
	const struct array *order = sort_shapes(tile, draw, first, end);
	bool stacks = order->count > 1 && sorts_samples(draw);
	struct stack stack;
	if (stacks) {
		blend_pending(tile);
		stack_clear(tile, &stack);
	}
	for (size_t done = 0; done < order->count && !pass_stopped(tile->pass); done += CLUSTER_SIZE) {
		release_shapes(
			&tile->shapes, (struct keyed *)order->items + done, (int)MIN(order->count - done, CLUSTER_SIZE));
		if (stacks) {
			stack_add_shapes(tile, &stack);
		} else {
			blend_shapes(tile);
		}
	}
	if (stacks) {
		stack_blend(tile);
	}
}
