#include "support/decals.h"

#include <string.h>

const struct spot MIDDLE = { WIDTH * SUBPIXELS / 2, HEIGHT *SUBPIXELS / 2 };

int64_t spots_area(struct spot a, struct spot b, struct spot c) {
	return (int64_t)(b.x - a.x) * (c.y - a.y) - (int64_t)(b.y - a.y) * (c.x - a.x);
}

static struct spot spot_of_sample(int x, int y, int samples, int index) {
	const int *position = sample_position(samples, index);
	return (
		struct spot){ (16 * x + position[0]) * (SUBPIXELS / 16), (16 * y + position[1]) * (SUBPIXELS / 16) };
}

static int nearest_tile_border(int position) {
	return (position + TILE * SUBPIXELS / 2) & -(TILE * SUBPIXELS);
}

struct spot spot_random(struct spot centre, int reach) {
	struct spot spot = centre;
	spot.x += random_int(-reach * SUBPIXELS, reach * SUBPIXELS);
	spot.y += random_int(-reach * SUBPIXELS, reach * SUBPIXELS);
	int x = spot.x / SUBPIXELS, y = spot.y / SUBPIXELS;
	bool reaches_border = reach >= TILE / 2;
	switch (random_int(0, 7)) {
	case 0:
	case 1:
		return spot_of_sample(x, y, 1, 0);
	case 2:
	case 3:
		return spot_of_sample(x, y, 4, random_int(0, 3));
	case 4:
		return (struct spot){ reaches_border ? nearest_tile_border(spot.x) : x * SUBPIXELS, y * SUBPIXELS };
	case 5:
		return (struct spot){ spot.x, reaches_border ? nearest_tile_border(spot.y) : y * SUBPIXELS };
	default:
		return spot;
	}
}

struct spot spot_anywhere(void) {
	return spot_random(MIDDLE, HEIGHT / 2 - 1);
}

struct vertex spot_vertex(struct spot spot, double depth) {
	return vertex_at_pixel((double)spot.x / SUBPIXELS, (double)spot.y / SUBPIXELS, depth);
}

struct decal *decals_random(size_t count, struct spot centre, int spread, int reach, float alpha) {
	struct decal *decals = rig_allocate(count, sizeof(*decals));
	for (struct decal *decal = decals; decal < decals + count; decal++) {
		struct spot own_centre = centre;
		own_centre.x += random_int(-spread * SUBPIXELS, spread * SUBPIXELS);
		own_centre.y += random_int(-spread * SUBPIXELS, spread * SUBPIXELS);
		for (int i = 0; i < 3; i++) {
			decal->corners[i] = spot_random(own_centre, reach);
		}
		// Level and upright edges are where the fill rule decides most.
		if (random_one_in(4)) {
			decal->corners[1].y = decal->corners[0].y;
		}
		if (random_one_in(4)) {
			decal->corners[2].x = decal->corners[0].x;
		}
		random_floats(decal->color, 3, 0.1f, 1);
		decal->color[3] = alpha;
	}
	return decals;
}

struct shape decals_shape(const struct decal *decals, size_t count) {
	struct shape shape = shape_create(RASTER_TRIANGLES, count);
	for (size_t i = 0; i < 3 * count; i++) {
		struct vertex vertex = spot_vertex(decals[i / 3].corners[i % 3], 1);
		memcpy(vertex.color, decals[i / 3].color, sizeof(vertex.color));
		shape_add(&shape, vertex);
	}
	return shape;
}

// For an edge of a clockwise triangle. A sample on the edge belongs to top and left edges only.
static bool edge_admits(struct spot from, struct spot to, struct spot sample) {
	int64_t side = spots_area(from, to, sample);
	bool is_top = from.y == to.y && to.x > from.x, is_left = to.y < from.y;
	return side > 0 || (side == 0 && (is_top || is_left));
}

typedef double pixel_samples[8][3];

static void decal_paint(const struct decal *decal, pixel_samples *canvas, int samples) {
	const struct spot *corners = decal->corners;
	bool clockwise = spots_area(corners[0], corners[1], corners[2]) > 0;
	struct spot a = corners[0], b = corners[clockwise ? 1 : 2], c = corners[clockwise ? 2 : 1];
	int left = MIN(a.x, MIN(b.x, c.x)) / SUBPIXELS, right = MAX(a.x, MAX(b.x, c.x)) / SUBPIXELS;
	int top = MIN(a.y, MIN(b.y, c.y)) / SUBPIXELS, bottom = MAX(a.y, MAX(b.y, c.y)) / SUBPIXELS;
	for (int y = MAX(top, 0); y <= MIN(bottom, HEIGHT - 1); y++) {
		for (int x = MAX(left, 0); x <= MIN(right, WIDTH - 1); x++) {
			for (int s = 0; s < samples; s++) {
				struct spot sample = spot_of_sample(x, y, samples, s);
				if (!edge_admits(a, b, sample) || !edge_admits(b, c, sample) || !edge_admits(c, a, sample)) {
					continue;
				}
				double *rgb = canvas[y * WIDTH + x][s];
				for (int i = 0; i < 3; i++) {
					rgb[i] += (decal->color[i] - rgb[i]) * decal->color[3];
				}
			}
		}
	}
}

struct picture decals_paint(const struct decal *decals, size_t count, int samples) {
	static pixel_samples canvas[WIDTH * HEIGHT];
	memset(canvas, 0, sizeof(canvas));
	for (size_t i = 0; i < count; i++) {
		decal_paint(&decals[i], canvas, samples);
	}
	struct picture picture = picture_create(WIDTH, HEIGHT, BLACK);
	for (int i = 0; i < WIDTH * HEIGHT; i++) {
		double mean[3] = { 0 };
		for (int k = 0; k < 3 * samples; k++) {
			mean[k % 3] += canvas[i][k / 3][k % 3] / samples;
		}
		picture.pixels[i] = color_pack(mean);
	}
	return picture;
}

struct picture decals_paint_backwards(const struct decal *decals, size_t count, int samples) {
	struct decal *reversed = rig_allocate(count, sizeof(*reversed));
	for (size_t i = 0; i < count; i++) {
		reversed[i] = decals[count - 1 - i];
	}
	return decals_paint(reversed, count, samples);
}
