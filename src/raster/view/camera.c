// From a camera to the matrix that takes eye space to pixels.
#include <math.h>
#include <string.h>

#include "raster/view/view.h"

// Pixels to a unit at a distance of 1, and where the line of sight falls.
struct lens {
	double scale_x, scale_y, center_x, center_y;
};

static struct lens find_lens(const struct raster_camera *camera, struct raster_rect rect) {
	const struct raster_window *window = &camera->window;
	if (window->left == window->right) {
		double scale = rect.height / 2.0 / tan(camera->fov * M_PI / 360);
		return (struct lens){ scale, scale, rect.x + rect.width / 2.0, rect.y + rect.height / 2.0 };
	}
	double across = rect.width / ((double)window->right - window->left),
		   down = rect.height / ((double)window->top - window->bottom),
		   distance = camera->is_parallel ? 1 : camera->near;
	return (struct lens){ across * distance, down * distance, rect.x - window->left * across,
		rect.y + window->top * down };
}

void view_set_projection(struct view *view, struct raster_rect rect) {
	const struct raster_camera *camera = &view->source->camera;
	struct lens lens = find_lens(camera, rect);
	float x = (float)lens.scale_x, y = (float)lens.scale_y;
	float center_x = (float)lens.center_x, center_y = (float)lens.center_y;
	double span = (double)camera->far - camera->near, slope = camera->near / span;
	const float perspective[4][4] = {
		{ x, 0, -center_x, 0 },
		{ 0, -y, -center_y, 0 },
		{ 0, 0, (float)slope, (float)(camera->near * (1 + slope)) },
		{ 0, 0, -1, 0 },
	};
	const float parallel[4][4] = {
		{ x, 0, -x * camera->shear[0], center_x },
		{ 0, -y, y * camera->shear[1], center_y },
		{ 0, 0, (float)(1 / span), (float)(camera->far / span) },
		{ 0, 0, 0, 1 },
	};
	const float origin[4] = { 0, 0, 0, 1 }, afar[4] = { camera->shear[0], camera->shear[1], 1, 0 };
	memcpy(view->projection, camera->is_parallel ? parallel : perspective, sizeof(view->projection));
	memcpy(view->eye, camera->is_parallel ? afar : origin, sizeof(view->eye));
	view->is_flipped = (x < 0) != (y < 0);
}
