#include "frame/world/lens.h"

#include <float.h>

#include "base/util.h"
#include "raster/view/ray.h"

static struct raster_window centred_window(double height, double aspect) {
	const float top = (float)CLAMP(height / 2, FLT_MIN, FLT_MAX);
	const float right = (float)CLAMP(top * aspect, FLT_MIN, FLT_MAX);
	return (struct raster_window){ -right, right, -top, top };
}

// An animation can carry a property to where it could not be set.
struct raster_camera lens_camera(const struct lens *lens, double aspect) {
	const float *edges = lens->window;
	struct raster_camera camera = { .fov = CLAMP(lens->fov, FLT_MIN, nextafterf(180, 0)),
		.is_parallel = lens_is_parallel(lens) };
	camera.near = CLAMP(lens->near, camera.is_parallel ? -FLT_MAX : FLT_TRUE_MIN, nextafterf(FLT_MAX, 0));
	camera.far = MAX(lens->far, nextafterf(camera.near, FLT_MAX));
	if (edges[0] != edges[1] && edges[2] != edges[3]) {
		camera.window = (struct raster_window){ edges[0], edges[1], edges[2], edges[3] };
	} else if (camera.is_parallel) {
		camera.window = centred_window(lens->height, aspect);
	}
	if (lens->projection == PROJECTION_OBLIQUE) {
		camera.shear[0] = (float)(lens->oblique_scale * cos(radians(lens->oblique_angle)));
		camera.shear[1] = (float)(lens->oblique_scale * sin(radians(lens->oblique_angle)));
		camera.window.left += camera.shear[0] * lens->oblique_distance;
		camera.window.right += camera.shear[0] * lens->oblique_distance;
		camera.window.bottom += camera.shear[1] * lens->oblique_distance;
		camera.window.top += camera.shear[1] * lens->oblique_distance;
	}
	return camera;
}

bool lens_project(
	const struct raster_camera *camera, struct raster_rect rect, struct vec3 point, struct point *pixel) {
	return raster_project(camera, rect, point, &pixel->x, &pixel->y);
}
