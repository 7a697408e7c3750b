#include "frame/world/world.h"

#include <string.h>

#include "base/util.h"
#include "frame/page/instance.h"
#include "frame/world/framing.h"
#include "frame/world/lens.h"
#include "frame/world/orbit.h"
#include "raster/view/pick.h"
#include "scene/edit/entry.h"
#include "scene/world/affine.h"

void worlds_init(struct worlds *worlds, struct tree *tree) {
	*worlds =
		(struct worlds){ .tree = tree, .pose = { .roster = &worlds->roster, .motions = worlds->motions } };
	tree->is_restructured = true;
	tree->is_framed = false;
}

void worlds_finish(struct worlds *worlds) {
	roster_finish(&worlds->roster);
	cast_finish(&worlds->cast);
	array_finish(&worlds->draws);
	array_finish(&worlds->lights);
}

void worlds_touch(struct worlds *worlds, const struct element *view) {
	worlds->is_touched = worlds->each[view->view.number].is_touched = true;
}

static bool restructure(struct worlds *worlds) {
	struct roster *roster = &worlds->roster;
	if (!roster_make(roster, worlds->tree) || !cast_make(&worlds->cast, roster) ||
		!array_reserve(&worlds->draws, roster->draw_count, sizeof(struct raster_draw)) ||
		!array_reserve(&worlds->lights, roster->lights.count, sizeof(struct raster_light))) {
		return false;
	}
	worlds->pose.draws = worlds->draws.items;
	for (size_t i = 0; i < roster->placements.count; i++) {
		const struct placement *placement = roster_placement(roster, i);
		worlds->pose.draws[placement->draw] = (struct raster_draw){ .material = placement->material,
			.casts_no_shadow = placement->casts_no_shadow };
	}
	worlds->tree->is_restructured = false;
	worlds->is_touched = true;
	return true;
}

static bool has_new_resources(const struct worlds *worlds, const struct roster_view *view) {
	struct material **materials = (struct material **)worlds->roster.materials.items;
	for (size_t i = view->materials.first; i < view->materials.end; i++) {
		if (material_changed_after(materials[i], worlds->resource_clock)) {
			return true;
		}
	}
	return view->meshes_changed > worlds->resource_clock;
}

static void touch_what_moves(struct worlds *worlds, int64_t time_ns) {
	const struct tree *tree = worlds->tree;
	bool has_lent_change = false;
	for (size_t i = 0; i < tree->view_count; i++) {
		const struct motion *motion = &worlds->motions[i];
		if (motion->is_possible &&
			(time_ns < worlds->time_ns || (time_ns > worlds->time_ns && time_ns >= motion->holds_until))) {
			worlds_touch(worlds, tree->views[i]);
		}
		has_lent_change |= worlds->each[i].is_touched && roster_view(&worlds->roster, i)->lends;
	}
	worlds->time_ns = time_ns;
	for (size_t i = 0; has_lent_change && i < tree->view_count; i++) {
		worlds->each[i].is_touched |= roster_view(&worlds->roster, i)->borrows;
	}
}

static void update_materials(struct worlds *worlds, size_t view, bool have_changed) {
	const struct run run = roster_view(&worlds->roster, view)->materials;
	struct material **materials = (struct material **)worlds->roster.materials.items;
	for (size_t i = run.first; i < run.end; i++) {
		if (materials[i]->animations) {
			motion_add(&worlds->motions[view],
				pose_animate(materials[i]->animations, worlds->time_ns, materials[i]));
		}
	}
	for (size_t i = run.first; i < run.end; i++) {
		if (have_changed || materials[i]->animations || materials[i]->back) {
			material_derive(materials[i]);
		}
	}
}

static struct raster_light place_light(const struct lamp *lamp, const struct raster_affine *to_world) {
	struct raster_light light = {
		.kind = lamp->kind,
		.has_specular = lamp->diffuse[3] > FOLLOWING_ALPHA || lamp->specular[3] > FOLLOWING_ALPHA,
		.cone = lamp->cone,
		.penumbra = lamp->penumbra,
		.exponent = lamp->exponent,
		.casts_shadows = lamp->casts_shadows,
		.shadow_size = (int)lamp->shadow_size,
		.shadow_distance = lamp->shadow_distance,
	};
	vec3_store(light.direction, affine_direction(to_world, vec3_load(lamp->direction)));
	color_or(lamp->diffuse, lamp->color, light.color);
	color_or(lamp->specular, lamp->color, light.specular);
	for (int i = 0; i < 3; i++) {
		light.vector[i] = light.kind == RASTER_LIGHT_DIRECTIONAL ? light.direction[i] : to_world->rows[i][3];
		light.color[i] *= lamp->intensity;
		light.specular[i] *= lamp->intensity;
		light.ambient[i] = lamp->ambient[i] * lamp->intensity;
		light.attenuation[i] = lamp->attenuation[i];
	}
	return light;
}

static void place_lights(struct worlds *worlds, size_t view) {
	const struct roster *roster = &worlds->roster;
	const struct run run = roster_view(roster, view)->lights;
	struct raster_light *lights = worlds->lights.items;
	size_t count = 0;
	for (size_t i = run.first; i < run.end && count < RASTER_MAX_LIGHTS; i++) {
		const struct placement *light = roster_placement(roster, roster_listed(&roster->lights, i));
		if (light->is_visible) {
			lights[run.first + count++] = place_light(&light->node->light, pose_matrix(worlds->pose, light));
		}
	}
	worlds->each[view].light_count = count;
}

bool worlds_pose(struct worlds *worlds, struct pool *pool, int64_t time_ns) {
	struct tree *tree = worlds->tree;
	const bool is_restructured = tree->is_restructured;
	if (is_restructured && !restructure(worlds)) {
		return false;
	}
	const bool have_resources_changed = worlds->resource_clock != tree->resource_clock;
	for (size_t i = 0; have_resources_changed && i < tree->view_count; i++) {
		if (has_new_resources(worlds, roster_view(&worlds->roster, i))) {
			worlds_touch(worlds, tree->views[i]);
		}
	}
	worlds->resource_clock = tree->resource_clock;
	touch_what_moves(worlds, time_ns);
	if (!worlds->is_touched) {
		return true;
	}
	cast_pose(&worlds->cast, pool, time_ns, worlds->pose);
	for (size_t i = 0; i < tree->view_count; i++) {
		struct world *world = &worlds->each[i];
		update_materials(worlds, i, is_restructured || have_resources_changed);
		place_lights(worlds, i);
		world->is_measured &= tree->is_framed;
		if (!world->is_measured &&
			(!world_camera(worlds, tree->views[i]) || orbit_in_use(worlds, tree->views[i]))) {
			world->content = cast_measure(&worlds->cast, pool, time_ns, worlds->pose, i, &world->silhouette);
			world->is_measured = true;
		}
		if (world->is_touched) {
			world->version = ++worlds->version;
		}
		// Framing and the roster are for all views at once, so any camera or array may have moved.
		if (world->is_touched || !tree->is_framed || is_restructured) {
			element_mark(tree->views[i], MARK_PLACE);
		}
		world->is_touched = false;
	}
	worlds->listing += is_restructured || have_resources_changed;
	tree->is_framed = true;
	worlds->is_touched = false;
	return true;
}

void world_follow_texture(struct worlds *worlds, size_t view, bool has_changed, int64_t holds_until) {
	if (holds_until != INT64_MAX) {
		motion_add(&worlds->motions[view], holds_until);
	}
	if (has_changed) {
		worlds->each[view].version = ++worlds->version;
		element_mark(worlds->tree->views[view], MARK_PLACE);
	}
}

void worlds_derive(struct worlds *worlds) {
	for (size_t i = 0; i < worlds->roster.materials.count; i++) {
		material_derive(((struct material **)worlds->roster.materials.items)[i]);
	}
}

uint64_t world_version(const struct worlds *worlds, const struct element *view) {
	return worlds->each[view->view.number].version;
}

bool world_is_animating(const struct worlds *worlds, const struct element *view) {
	return world_holds_until(worlds, view) <= worlds->time_ns;
}

int64_t world_holds_until(const struct worlds *worlds, const struct element *view) {
	return worlds->motions[view->view.number].holds_until;
}

const struct placement *world_camera(const struct worlds *worlds, const struct element *view) {
	const struct placement *named = roster_home(&worlds->roster, view->view.camera);
	uint32_t first = roster_view(&worlds->roster, view->view.number)->camera;
	if (named && named->view == view->view.number) {
		return named;
	}
	return first ? roster_placement(&worlds->roster, first) : NULL;
}

bool world_resting_camera(
	const struct worlds *worlds, const struct element *view, double aspect, struct raster_camera *camera) {
	const struct placement *placement = world_camera(worlds, view);
	if (!placement) {
		const struct volume *content = &worlds->each[view->view.number].content;
		*camera = silhouette_camera(&worlds->each[view->view.number].silhouette, content, aspect);
		return content->radius >= 0;
	}
	*camera = lens_camera(&placement->node->camera, aspect);
	return affine_invert(pose_matrix(worlds->pose, placement), &camera->to_eye);
}

static bool find_camera(
	const struct worlds *worlds, const struct element *view, double aspect, struct raster_camera *camera) {
	if (!world_resting_camera(worlds, view, aspect, camera)) {
		return false;
	}
	orbit_apply(worlds, view, camera);
	return true;
}

static void list_clip_planes(const struct view_settings *settings, struct raster_view *view) {
	view->clip_plane_count = 0;
	for (int i = 0; i < RASTER_MAX_CLIP_PLANES; i++) {
		const float *plane = settings->clip_planes[i];
		if (plane[0] != 0 || plane[1] != 0 || plane[2] != 0 || plane[3] < 0) {
			memcpy(view->clip_planes[view->clip_plane_count++], plane, sizeof(float[4]));
		}
	}
}

bool world_view(const struct worlds *worlds, const struct element *element, struct raster_rect rect,
	struct raster_view *result) {
	const struct view_settings *settings = &element->view;
	const struct roster_view *view = roster_view(&worlds->roster, settings->number);
	result->samples = (int)settings->samples;
	result->supersamples = settings->supersamples;
	result->resolve = settings->resolve;
	list_clip_planes(settings, result);
	result->light_count = worlds->each[settings->number].light_count;
	result->lights =
		result->light_count ? (struct raster_light *)worlds->lights.items + view->lights.first : NULL;
	result->draws = worlds->pose.draws + view->draws.first;
	result->draw_count = view->draws.end - view->draws.first;
	memcpy(result->ambient, settings->ambient, sizeof(result->ambient));
	result->environment = settings->environment;
	result->environment.has_infinite_viewer = settings->viewer == VIEWER_INFINITE;
	return find_camera(worlds, element, (double)rect.width / rect.height, &result->camera);
}

bool world_project(const struct worlds *worlds, const struct element *view, struct raster_rect rect,
	const struct element *label, struct point *pixel) {
	const struct node *node = entry_node(label->anchor);
	const struct placement *placement = roster_home(&worlds->roster, node);
	struct raster_view world = { 0 };
	if ((node && !(placement && placement->is_visible)) || !world_view(worlds, view, rect, &world)) {
		return false;
	}
	const struct vec3 own = vec3_load(label->anchor_point);
	const struct vec3 point = node ? affine_point(pose_matrix(worlds->pose, placement), own) : own;
	return lens_project(&world.camera, rect, point, pixel) &&
		!(label->has_anchor_occlusion && raster_is_covered(&world, rect, point));
}
