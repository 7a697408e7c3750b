#include "support/raycast.h"

#include <math.h>
#include <stdlib.h>

// How far snapping and rounding may move a surface: in pixels, and as a share of its depth.
static const double PIXEL_DOUBT = 1.0 / 64;
static const double DEPTH_DOUBT = 1e-4;

// A value that varies linearly over the picture, and how wrong it may be.
struct plane {
	double dx, dy, origin, doubt;
};

// Each weight is a corner's barycentric coordinate divided by depth, so their sum is 1 / depth: nearness.
struct target {
	const struct vertex *corners;
	struct plane weights[3], nearness;
};

struct hit {
	const struct target *target;
	double least, most; // its nearness
	bool is_sure;
};

static double plane_at(const struct plane *plane, double x, double y) {
	return plane->dx * x + plane->dy * y + plane->origin;
}

// The dot product of `normal` with the ray through a pixel, whose z is -1.
static struct plane plane_of(const double normal[3], double pixel_size) {
	double dx = normal[0] * pixel_size, dy = -normal[1] * pixel_size;
	return (
		struct plane){ dx, dy, -normal[2] - dx * WIDTH / 2 - dy * HEIGHT / 2, hypot(dx, dy) * PIXEL_DOUBT };
}

static bool target_init(struct target *target, const struct vertex *corners, double pixel_size) {
	double normals[3][3], sum[3] = { 0 }, volume = 0;
	for (int i = 0; i < 3; i++) {
		const float *a = corners[(i + 1) % 3].position, *b = corners[(i + 2) % 3].position;
		for (int axis = 0; axis < 3; axis++) {
			int next = (axis + 1) % 3, last = (axis + 2) % 3;
			normals[i][axis] = (double)a[next] * b[last] - (double)a[last] * b[next];
		}
		volume += normals[i][2] * corners[i].position[2];
	}
	if (volume == 0) {
		return false;
	}
	target->corners = corners;
	for (int i = 0; i < 3; i++) {
		for (int axis = 0; axis < 3; axis++) {
			normals[i][axis] /= volume;
			sum[axis] += normals[i][axis];
		}
		target->weights[i] = plane_of(normals[i], pixel_size);
	}
	target->nearness = plane_of(sum, pixel_size);
	return true;
}

// Returns whether it may be hit.
static bool cast(
	struct hit *hit, const struct target *target, double x, double y, const struct raster_camera *camera) {
	bool sure = true;
	for (int i = 0; i < 3; i++) {
		double weight = plane_at(&target->weights[i], x, y);
		if (weight < -target->weights[i].doubt) {
			return false;
		}
		sure = sure && weight > target->weights[i].doubt;
	}
	double nearness = plane_at(&target->nearness, x, y);
	double doubt = target->nearness.doubt + fabs(nearness) * DEPTH_DOUBT;
	double least = nearness - doubt, most = nearness + doubt;
	*hit = (struct hit){ target, least, most, sure && most * camera->near < 1 && least * camera->far > 1 };
	return !(least * camera->near > 1 || most * camera->far < 1);
}

static int nearest_first(const void *a, const void *b) {
	double difference = ((const struct hit *)b)->most - ((const struct hit *)a)->most;
	return (difference > 0) - (difference < 0);
}

static bool target_misses_block(const struct target *target, int x, int y, int size) {
	for (const struct plane *weight = target->weights; weight < target->weights + 3; weight++) {
		if (plane_at(weight, weight->dx > 0 ? x + size : x, weight->dy > 0 ? y + size : y) < -weight->doubt) {
			return true;
		}
	}
	return false;
}

static void add_color(double rgb[3], const struct target *target, double x, double y, double share) {
	for (int i = 0; i < 3; i++) {
		double weight = plane_at(&target->weights[i], x, y) / plane_at(&target->nearness, x, y);
		for (int c = 0; c < 3; c++) {
			rgb[c] += share * weight * target->corners[i].color[c];
		}
	}
}

static uint32_t cast_pixel(
	const struct target *targets, size_t count, int x, int y, const struct raster_view *view) {
	double rgb[3] = { 0 };
	struct hit hits[count + 1];
	for (int s = 0; s < view->samples; s++) {
		const int *position = sample_position(view->samples, s);
		size_t found = 0;
		for (size_t i = 0; i < count; i++) {
			found += cast(
				&hits[found], &targets[i], x + position[0] / 16.0, y + position[1] / 16.0, &view->camera);
		}
		qsort(hits, found, sizeof(*hits), nearest_first);
		double share = 1.0 / view->samples;
		for (size_t i = 0; i < found && share > 0; i++) {
			if (!hits[i].is_sure || (i + 1 < found && hits[i + 1].most > hits[i].least)) {
				return UNKNOWN;
			}
			double alpha = hits[i].target->corners->color[3];
			add_color(rgb, hits[i].target, x + 0.5, y + 0.5, share * alpha);
			share *= 1 - alpha;
		}
	}
	return color_pack(rgb);
}

struct picture raycast(struct shape shape, const struct raster_view *view) {
	enum { BLOCK = 6 };
	double pixel_size = tan(view->camera.fov * M_PI / 360) / (HEIGHT / 2.0);
	struct target *targets = rig_allocate(shape.count / 3, sizeof(*targets));
	struct target *nearby = rig_allocate(shape.count / 3, sizeof(*nearby));
	size_t count = 0;
	for (size_t i = 0; i < shape.count; i += 3) {
		count += target_init(&targets[count], &shape.vertices[i], pixel_size);
	}
	struct picture picture = picture_create(WIDTH, HEIGHT, BLACK);
	for (int top = 0; top < HEIGHT; top += BLOCK) {
		for (int left = 0; left < WIDTH; left += BLOCK) {
			size_t nearby_count = 0;
			for (size_t i = 0; i < count; i++) {
				if (!target_misses_block(&targets[i], left, top, BLOCK)) {
					nearby[nearby_count++] = targets[i];
				}
			}
			for (int y = top; y < MIN(top + BLOCK, HEIGHT); y++) {
				for (int x = left; x < MIN(left + BLOCK, WIDTH); x++) {
					*picture_at(picture, x, y) = cast_pixel(nearby, nearby_count, x, y, view);
				}
			}
		}
	}
	return picture;
}
