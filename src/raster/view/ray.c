#include "raster/view/ray.h"

#include "raster/view/view.h"

struct ray ray_through(const struct raster_camera *camera, struct raster_rect rect, float x, float y) {
	struct view lens = { .source = &(struct raster_view){ .camera = *camera } };
	view_set_projection(&lens, rect);
	struct plane w = plane_load(lens.projection[3]);
	return (struct ray){ plane_mix(plane_load(lens.projection[0]), 1, w, -x),
		plane_mix(plane_load(lens.projection[1]), 1, w, -y), plane_load(lens.projection[2]), w };
}

static struct plane plane_before(struct plane plane, const struct raster_affine *matrix) {
	const float(*rows)[4] = matrix->rows;
	struct plane sum = plane_mix(plane_load(rows[0]), plane.normal.x, plane_load(rows[1]), plane.normal.y);
	sum = plane_mix(sum, 1, plane_load(rows[2]), plane.normal.z);
	sum.offset += plane.offset;
	return sum;
}

struct ray ray_before(const struct ray *ray, const struct raster_affine *matrix) {
	return (struct ray){ plane_before(ray->across, matrix), plane_before(ray->down, matrix),
		plane_before(ray->depth, matrix), plane_before(ray->w, matrix) };
}

bool raster_project(
	const struct raster_camera *camera, struct raster_rect rect, struct vec3 point, float *x, float *y) {
	struct ray eye_ray = ray_through(camera, rect, 0, 0);
	struct ray ray = ray_before(&eye_ray, &camera->to_eye);
	double w = plane_at(ray.w, point), distance = -plane_at(plane_load(camera->to_eye.rows[2]), point);
	*x = (float)(plane_at(ray.across, point) / w);
	*y = (float)(plane_at(ray.down, point) / w);
	return distance >= camera->near && distance <= camera->far && isfinite(*x) && isfinite(*y);
}
