// A camera's ray is where two planes meet: that of a point's column of the picture, and that of its row.
// Planes carry over into any mesh's own space, even a flattened one's, and under any camera.
#pragma once

#include "geometry/vec3.h"
#include "raster/raster.h"

// Over w, the first two are the pixels from the point, and the third is the depth.
struct ray {
	struct plane across, down, depth, w;
};

// In eye space. `rect` is the view's, and x and y are in the same pixels.
struct ray ray_through(const struct raster_camera *camera, struct raster_rect rect, float x, float y);
// The same ray, in the space that the matrix starts from.
struct ray ray_before(const struct ray *ray, const struct raster_affine *matrix);

// Where a point of the world shows. Returns false if it is not between the near and far planes.
bool raster_project(
	const struct raster_camera *camera, struct raster_rect rect, struct vec3 point, float *x, float *y);
