#include "frame/hit/hit_world.h"

#include <stdlib.h>

#include "frame/hit/hit_shape.h"
#include "frame/page/viewport.h"
#include "frame/world/lens.h"
#include "scene/resource/resources.h"

// From the pixels that its world is drawn in.
static struct matrix to_surface(const struct viewport *viewport) {
	return viewport->look.mode == VIEWPORT_AS_PICTURE ? viewport->paint.to_surface : MATRIX_IDENTITY;
}

static bool takes_touches(struct spot node) {
	while (node.place && spot_interaction(node)->pointer_events != POINTER_EVENTS_NONE) {
		node = spot_parent(node);
	}
	return !node.place;
}

static struct spot owner_of(struct spot view, const struct raster_view *world, size_t draw) {
	const struct worlds *worlds = &view.page->worlds;
	const size_t number = (size_t)(world->draws - worlds->pose.draws) + draw;
	view.place = (uint32_t)(roster_owner(&worlds->roster, number) - roster_placement(&worlds->roster, 0));
	return view;
}

static bool pick_among_takers(struct spot view, struct point at, struct raster_hit *hit) {
	const struct view_look *look = &view.instance->artwork.viewport->look;
	struct raster_view world = look->view;
	struct raster_draw *draws = calloc(world.draw_count, sizeof(*draws));
	for (size_t i = 0; draws && i < world.draw_count; i++) {
		draws[i] = world.draws[i];
		draws[i].mesh = draws[i].mesh && takes_touches(owner_of(view, &world, i)) ? draws[i].mesh : NULL;
	}
	world.draws = draws;
	bool is_hit = draws && raster_pick(&world, look->rect, at.x, at.y, hit) > 0;
	free(draws);
	return is_hit;
}

bool hit_world(struct spot view, struct point at, struct hit *hit) {
	const struct viewport *viewport = view.instance->artwork.viewport;
	struct matrix to_world;
	if (!hit_area(view.instance->artwork.area, at) || !matrix_invert(to_surface(viewport), &to_world)) {
		return false;
	}
	const struct view_look *look = &viewport->look;
	at = matrix_apply(to_world, at);
	struct raster_hit found;
	if (!hit_area(look->area, at) || raster_pick(&look->view, look->rect, at.x, at.y, &found) <= 0 ||
		!(takes_touches(owner_of(view, &look->view, found.draw)) || pick_among_takers(view, at, &found))) {
		return false;
	}
	const struct worlds *worlds = &view.page->worlds;
	const struct raster_draw *draw = &look->view.draws[found.draw];
	const struct spot owner = owner_of(view, &look->view, found.draw);
	const struct placement *placement = roster_placement(&worlds->roster, owner.place);
	*hit = (struct hit){ owner, found, mesh_face(placement->node->mesh->mesh, draw->mesh, found.primitive),
		placement_instance(placement, (uint32_t)(draw - worlds->pose.draws)) };
	return true;
}

// A corner behind the camera could show anywhere.
static struct bounds bounds_of_draw(const struct view_look *look, const struct raster_draw *draw) {
	const struct raster_box box = raster_mesh_bounds(draw->mesh);
	struct bounds bounds = BOUNDS_EMPTY;
	for (int i = 0; i < 8; i++) {
		const struct vec3 corner = { (i & 1 ? box.max : box.min)[0], (i & 2 ? box.max : box.min)[1],
			(i & 4 ? box.max : box.min)[2] };
		struct point pixel;
		if (!lens_project(&look->view.camera, look->rect, affine_point(&draw->to_world, corner), &pixel)) {
			return (struct bounds){ look->area.left, look->area.top, look->area.right, look->area.bottom };
		}
		bounds = bounds_include(bounds, pixel);
	}
	return bounds;
}

struct bounds hit_world_bounds(struct spot node) {
	const struct viewport *viewport = node.instance->artwork.viewport;
	const struct worlds *worlds = &node.page->worlds;
	const struct roster *roster = &worlds->roster;
	const struct placement *placement = roster_placement(roster, node.place);
	const size_t end = placement->end < roster->placements.count
		? roster_placement(roster, placement->end)->draw
		: roster->draw_count;
	struct bounds bounds = BOUNDS_EMPTY;
	for (size_t i = placement->draw; i < end && !area_is_empty(node.instance->artwork.area); i++) {
		if (worlds->pose.draws[i].mesh) {
			bounds = bounds_union(bounds, bounds_of_draw(&viewport->look, &worlds->pose.draws[i]));
		}
	}
	return bounds_is_empty(bounds) ? bounds : matrix_apply_bounds(to_surface(viewport), bounds);
}
