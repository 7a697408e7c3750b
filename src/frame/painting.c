#include "frame/painting.h"

#include <string.h>

#include "frame/framing.h"
#include "frame/view.h"

// An array this many times larger than it needs to be was sized for a scene that has gone.
enum { MAX_WASTE = 4 };

// Leaves the array empty, with room that is never zero, so that its items are never NULL.
static bool make_room(struct array *array, size_t count, size_t item_size) {
	if (array->capacity > MAX_WASTE * (count + 1)) {
		array_finish(array);
	}
	array->count = 0;
	return array_reserve(array, count + 1, item_size);
}

static void *take(struct array *array, size_t count, size_t item_size) {
	void *first = (char *)array->items + array->count * item_size;
	array->count += count;
	return first;
}

static bool make_room_for(struct painting *painting, const struct tree_stack *stack) {
	size_t nodes = 0;
	size_t views = 0;
	size_t lights = 0;
	for (size_t i = 0; i < stack->count; i++) {
		nodes += stack->trees[i]->nodes.count;
		views += stack->trees[i]->views.count;
		lights += stack->trees[i]->lights.count;
	}
	return make_room(&painting->items, 1 + stack->count + views, sizeof(struct raster_item)) &&
		make_room(&painting->views, views, sizeof(struct raster_view)) &&
		make_room(&painting->lights, lights, sizeof(struct raster_light)) &&
		make_room(&painting->draws, nodes, sizeof(struct raster_draw)) &&
		make_room(&painting->visibility, nodes, sizeof(uint8_t));
}

static void paint_color(struct painting *painting, struct raster_rect rect, const float color[4]) {
	if (color[3] == 1) {
		painting->items.count = 0;
	}
	if (color[3] > 0) {
		struct raster_item *item = take(&painting->items, 1, sizeof(*item));
		*item = (struct raster_item){ .rect = rect, .color = { color[0], color[1], color[2], color[3] } };
	}
}

static void paint_view(struct painting *painting, struct raster_rect rect, const struct raster_view *view) {
	// A view that covers the colour before it shares its coat.
	struct raster_item *items = painting->items.items;
	struct raster_item *last = painting->items.count > 0 ? &items[painting->items.count - 1] : NULL;
	if (last && !last->view && memcmp(&last->rect, &rect, sizeof(rect)) == 0) {
		last->view = view;
		return;
	}
	struct raster_item *item = take(&painting->items, 1, sizeof(*item));
	*item = (struct raster_item){ .rect = rect, .view = view };
}

static void paint_tree(struct painting *painting, struct pool *pool, struct tree *tree,
	struct raster_rect page, uint64_t time_ns) {
	struct pose pose = {
		.draws = take(&painting->draws, tree->nodes.count, sizeof(*pose.draws)),
		.visibility = take(&painting->visibility, tree->nodes.count, sizeof(*pose.visibility)),
	};
	painting->is_animating |= pose_tree(pool, tree, time_ns, pose);
	if (!tree->is_framed) {
		framing_measure(tree);
	}
	paint_color(painting, page, tree->background);
	const struct tree_view *views = tree->views.items;
	for (size_t i = 0; i < tree->views.count; i++) {
		struct raster_view *view = take(&painting->views, 1, sizeof(*view));
		struct raster_light *lights = take(&painting->lights, views[i].light_count, sizeof(*lights));
		struct raster_rect rect = view_rect(tree_node(tree, views[i].node), page);
		if (view_build(tree, &views[i], pose, rect, lights, view)) {
			paint_view(painting, rect, view);
		}
	}
}

bool painting_build(struct painting *painting, struct pool *pool, const struct tree_stack *stack,
	const struct frame_job *job) {
	if (!make_room_for(painting, stack)) {
		return false;
	}
	// Nothing shows from under an opaque background.
	size_t lowest = 0;
	for (size_t i = 0; i < stack->count; i++) {
		lowest = stack->trees[i]->background[3] == 1 ? i : lowest;
	}
	struct raster_rect page = { .width = job->surface.width, .height = job->surface.height };
	painting->is_animating = false;
	paint_color(painting, page, job->background);
	for (size_t i = lowest; i < stack->count; i++) {
		paint_tree(painting, pool, stack->trees[i], page, job->time_ns);
	}
	return true;
}

void painting_finish(struct painting *painting) {
	array_finish(&painting->items);
	array_finish(&painting->views);
	array_finish(&painting->lights);
	array_finish(&painting->draws);
	array_finish(&painting->visibility);
}
