#include "frame/world.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/util.h"
#include "frame/framing.h"
#include "frame/instance.h"

struct world {
	uint64_t version;
	size_t light_count;
	bool is_touched;
};

static bool invert(const struct raster_affine *affine, struct raster_affine *inverse) {
	const float(*m)[4] = affine->rows;
	double adjugate[3][3];
	for (int i = 0; i < 3; i++) {
		for (int j = 0; j < 3; j++) {
			const float *a = m[(j + 1) % 3];
			const float *b = m[(j + 2) % 3];
			adjugate[i][j] =
				(double)a[(i + 1) % 3] * b[(i + 2) % 3] - (double)a[(i + 2) % 3] * b[(i + 1) % 3];
		}
	}
	double determinant = adjugate[0][0] * m[0][0] + adjugate[0][1] * m[1][0] + adjugate[0][2] * m[2][0];
	if (determinant == 0) {
		return false;
	}
	for (int i = 0; i < 3; i++) {
		const double *a = adjugate[i];
		const double row[4] = { a[0], a[1], a[2], -(a[0] * m[0][3] + a[1] * m[1][3] + a[2] * m[2][3]) };
		for (int j = 0; j < 4; j++) {
			inverse->rows[i][j] = (float)(row[j] / determinant);
		}
	}
	return true;
}

static bool find_camera(const struct tree *tree, const struct tree_view *view, struct pose pose,
	struct raster_rect rect, struct raster_camera *camera) {
	uint32_t named = view->element->view.camera;
	uint32_t index = named ? named : view->first_camera;
	if (!index) {
		*camera = framing_camera(&view->content, (double)rect.width / rect.height);
		return view->content.radius >= 0;
	}
	const struct node *node = tree_node(tree, index);
	// Rounding can carry an animation just past its ends.
	camera->fov = CLAMP(node->camera.fov, FLT_MIN, nextafterf(180, 0));
	camera->near = node->camera.near;
	camera->far = node->camera.far;
	return invert(&pose.draws[index].to_world, &camera->to_eye);
}

static struct raster_light place_light(const struct node *node, const struct raster_affine *to_world) {
	struct raster_light light = { .kind = node->light.kind };
	const float *direction = node->light.direction;
	for (int i = 0; i < 3; i++) {
		const float *row = to_world->rows[i];
		light.vector[i] = light.kind == RASTER_LIGHT_POINT
			? row[3]
			: row[0] * direction[0] + row[1] * direction[1] + row[2] * direction[2];
		light.color[i] = node->light.color[i];
		light.attenuation[i] = node->light.attenuation[i];
	}
	return light;
}

bool worlds_init(struct worlds *worlds, struct tree *tree) {
	*worlds = (struct worlds){ .tree = tree, .is_touched = true };
	// One more of each, so that NULL only ever means failure.
	worlds->pose.draws = calloc(tree->nodes.count + 1, sizeof(*worlds->pose.draws));
	worlds->pose.is_visible = calloc(tree->nodes.count + 1, sizeof(*worlds->pose.is_visible));
	worlds->pose.motions = calloc(tree->views.count + 1, sizeof(*worlds->pose.motions));
	worlds->lights = calloc(tree->lights.count + 1, sizeof(*worlds->lights));
	worlds->each = calloc(tree->views.count + 1, sizeof(*worlds->each));
	return worlds->pose.draws && worlds->pose.is_visible && worlds->pose.motions && worlds->lights &&
		worlds->each;
}

void worlds_finish(struct worlds *worlds) {
	free(worlds->pose.draws);
	free(worlds->pose.is_visible);
	free((void *)worlds->pose.motions);
	free(worlds->lights);
	free(worlds->each);
}

void worlds_touch(struct worlds *worlds, const struct element *view) {
	worlds->is_touched = worlds->each[view->view.number].is_touched = true;
}

static void place_lights(struct worlds *worlds, const struct tree_view *view, struct world *world) {
	world->light_count = 0;
	for (size_t i = 0; i < view->light_count; i++) {
		uint32_t index = ((const uint32_t *)worlds->tree->lights.items)[view->first_light + i];
		if (worlds->pose.is_visible[index]) {
			worlds->lights[view->first_light + world->light_count++] =
				place_light(tree_node(worlds->tree, index), &worlds->pose.draws[index].to_world);
		}
	}
}

void worlds_pose(struct worlds *worlds, struct pool *pool, int64_t time_ns) {
	struct tree *tree = worlds->tree;
	const struct tree_view *views = tree->views.items;
	unsigned cause = time_ns > worlds->time_ns ? MOTION_SHOWS
		: time_ns < worlds->time_ns            ? MOTION_POSSIBLE
											   : 0;
	worlds->time_ns = time_ns;
	for (size_t i = 0; i < tree->views.count; i++) {
		if (worlds->pose.motions[i] & cause) {
			worlds_touch(worlds, views[i].element);
		}
	}
	if (!worlds->is_touched) {
		return;
	}
	worlds->is_touched = false;
	pose_tree(pool, tree, time_ns, worlds->pose);
	const bool reframes = !tree->is_framed;
	if (reframes) {
		framing_measure(tree);
	}
	for (size_t i = 0; i < tree->views.count; i++) {
		struct world *world = &worlds->each[i];
		place_lights(worlds, &views[i], world);
		world->version += world->is_touched;
		// Framing is done for all views at once, so any camera may have moved.
		if (world->is_touched || reframes) {
			element_mark(views[i].element, MARK_PLACE);
		}
		world->is_touched = false;
	}
}

uint64_t world_version(const struct worlds *worlds, const struct element *view) {
	return worlds->each[view->view.number].version;
}

bool world_is_animating(const struct worlds *worlds, const struct element *view) {
	return worlds->pose.motions[view->view.number] & MOTION_SHOWS;
}

bool world_view(const struct worlds *worlds, const struct element *element, struct raster_rect rect,
	struct raster_view *result) {
	const struct tree *tree = worlds->tree;
	const struct tree_view *view = (const struct tree_view *)tree->views.items + element->view.number;
	result->samples = (int)element->view.samples;
	result->lights = worlds->lights + view->first_light;
	result->light_count = worlds->each[element->view.number].light_count;
	result->draws = worlds->pose.draws + view->node + 1;
	result->draw_count = tree_node(tree, view->node)->view.end - view->node - 1;
	memcpy(result->ambient, element->view.ambient, sizeof(result->ambient));
	return find_camera(tree, view, worlds->pose, rect, &result->camera);
}
