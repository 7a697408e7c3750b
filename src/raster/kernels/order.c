#include "raster/kernels/order.h"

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

// Clustering shuffled the draw's primitives, and blending needs them in the order that they were given.
void blend_draw(struct tile *tile, size_t first, size_t end) {
	if (end - first == 1 && !source_visit(tile->visits, first * CLUSTER_SIZE)->needs_clipping) {
		assemble_visit(tile, first);
		blend_shapes(tile);
		return;
	}
	struct array *held = &tile->worker->arrays[WORKER_HELD_SHAPES],
				 *order = &tile->worker->arrays[WORKER_SHAPE_ORDER];
	held->count = 0;
	for (size_t index = first; index < end; index++) {
		hold_shapes(tile, index);
	}
	order->count = 0;
	for (const struct held_shape *shape = held->items; order->count < held->count; shape++) {
		struct keyed *keyed = worker_push(tile->pass, tile->worker, WORKER_SHAPE_ORDER, sizeof(*keyed));
		if (!keyed) {
			return;
		}
		*keyed = (struct keyed){ shape->number, shape };
	}
	if (!sort_keyed(order)) {
		tile->pass->out_of_memory = true;
	}
	for (size_t done = 0; done < order->count && !pass_stopped(tile->pass); done += CLUSTER_SIZE) {
		release_shapes(
			&tile->shapes, (struct keyed *)order->items + done, (int)MIN(order->count - done, CLUSTER_SIZE));
		blend_shapes(tile);
	}
}
