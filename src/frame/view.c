#include "frame/view.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/util.h"
#include "frame/framing.h"

static int nearest_pixel(double position) {
	return (int)floor(position + 0.5);
}

struct raster_rect view_rect(const struct node *view, struct raster_rect page) {
	// Each edge is rounded, rather than the size, so that views which meet leave no gap.
	const float *size = view->view.element->size;
	double left = view->view.element->position[0];
	double top = view->view.element->position[1];
	struct raster_rect rect = { .x = nearest_pixel(left), .y = nearest_pixel(top) };
	rect.width = nearest_pixel(left + size[0] + (double)size[2] * page.width) - rect.x;
	rect.height = nearest_pixel(top + size[1] + (double)size[2] * page.height) - rect.y;
	return rect;
}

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

bool view_build(const struct tree *tree, const struct tree_view *view, struct pose pose,
	struct raster_rect rect, struct raster_light *lights, struct raster_view *result) {
	const struct node *node = tree_node(tree, view->node);
	if (pose.visibility[view->node] != NODE_SHOWN || rect.width <= 0 || rect.height <= 0) {
		return false;
	}
	*result = (struct raster_view){
		.samples = (int)view->element->view.samples,
		.opacity = view->element->opacity,
		.lights = lights,
		.draws = pose.draws + view->node + 1,
		.draw_count = node->view.end - view->node - 1,
	};
	memcpy(result->ambient, view->element->view.ambient, sizeof(result->ambient));
	for (size_t i = 0; i < view->light_count; i++) {
		uint32_t index = ((const uint32_t *)tree->lights.items)[view->first_light + i];
		if (pose.visibility[index] == NODE_SHOWN) {
			lights[result->light_count++] = place_light(tree_node(tree, index), &pose.draws[index].to_world);
		}
	}
	return find_camera(tree, view, pose, rect, &result->camera);
}
