#include "rasterctl-local/bench/suite_assets.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/util.h"
#include "rasterctl-local/picture.h"

#define TURN (2 * M_PI)
#define STEP 1e-4 // of u or v, to find a tangent

struct vector {
	double x, y, z;
};

static struct vector difference(struct vector a, struct vector b) {
	return (struct vector){ a.x - b.x, a.y - b.y, a.z - b.z };
}

static struct vector moved(struct vector from, struct vector along, double distance) {
	return (struct vector){ from.x + along.x * distance, from.y + along.y * distance,
		from.z + along.z * distance };
}

// The cross product, with a length of 1.
static struct vector perpendicular(struct vector a, struct vector b) {
	struct vector n = { a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x };
	return moved((struct vector){ 0 }, n, 1 / sqrt(n.x * n.x + n.y * n.y + n.z * n.z));
}

// The point at u and v, which run from 0 to 1. Seen from outside, u goes right and v goes down.
typedef struct vector shape(double u, double v);

static struct vector plane(double u, double v) {
	return (struct vector){ 2 * u - 1, 0, 2 * v - 1 };
}

static struct vector around_y(double radius, double turns, double y) {
	return (struct vector){ radius * sin(turns * TURN), y, radius * cos(turns * TURN) };
}

static struct vector sphere(double u, double v) {
	return around_y(sin(v * M_PI), u, cos(v * M_PI));
}

static struct vector ring(double u, double v) {
	return around_y(1 + 0.3 * sin(v * TURN), u, 0.3 * cos(v * TURN));
}

static struct vector knot_spine(double u) {
	return around_y(1.1 + 0.5 * cos(3 * u * TURN), 2 * u, 0.5 * sin(3 * u * TURN));
}

static struct vector knot(double u, double v) {
	struct vector along = difference(knot_spine(u + STEP), knot_spine(u));
	struct vector outward = perpendicular(along, (struct vector){ 0, 1, 0 });
	struct vector up = perpendicular(outward, along);
	return moved(moved(knot_spine(u), outward, 0.3 * sin(v * TURN)), up, 0.3 * cos(v * TURN));
}

// An island of ridged waves, each half the size of the last, in a flat sea.
static struct vector terrain(double u, double v) {
	struct vector point = plane(u, v);
	double x = 2.2 * point.x;
	double z = 2.2 * point.z;
	double height = 0;
	for (int octave = 0; octave < 7; octave++) {
		height += ldexp(0.75 - fabs(sin(x + 1.3 * sin(z))), -octave);
		double turned = 1.6 * x + 1.2 * z + 1.7;
		z = 1.6 * z - 1.2 * x + 0.6;
		x = turned;
	}
	point.y = fmax(0, 0.13 * height + 0.2 - 0.42 * hypot(point.x, point.z));
	return point;
}

// Each row is a strand that winds around a ring.
static struct vector flow(double u, double v) {
	double twist = (3 * u + v) * TURN;
	double thickness = 0.42 + 0.16 * sin(5 * v * TURN) + 0.08 * sin(4 * u * TURN);
	return around_y(1 + thickness * sin(twist), u, thickness * cos(twist));
}

static struct vector normal_of(shape *shape, double u, double v) {
	v = CLAMP(v, STEP, 1 - STEP); // a sphere's poles have no tangent
	struct vector here = shape(u, v);
	return perpendicular(difference(shape(u, v + STEP), here), difference(shape(u + STEP, v), here));
}

static struct vector color_of(shape *shape, double u, double v) {
	if (shape != terrain) {
		return (struct vector){ 0.6 + 0.4 * sin(v * TURN), 0.55 + 0.35 * sin(v * TURN + 2.4),
			0.85 + 0.15 * sin(u * TURN) };
	}
	// By height: sea, sand, grass, forest, rock and snow.
	static const struct vector bands[] = { { 0.08, 0.3, 0.5 }, { 0.7, 0.68, 0.45 }, { 0.35, 0.55, 0.22 },
		{ 0.2, 0.42, 0.2 }, { 0.22, 0.36, 0.2 }, { 0.42, 0.38, 0.32 }, { 0.5, 0.46, 0.44 }, { 1, 1, 1 },
		{ 1, 1, 1 } };
	const int snow = LENGTH(bands) - 2;
	double level = fmin(15.5 * pow(terrain(u, v).y, 0.55), snow);
	struct vector low = bands[(int)level];
	return moved(low, difference(bands[(int)level + 1], low), level - floor(level));
}

static struct vector position_of(shape *shape, double u, double v) {
	return shape(u, v);
}

static struct vector uv_of(shape *shape, double u, double v) {
	return (struct vector){ 32 * u, (shape == plane ? 32 : 2) * v, 0 };
}

static const struct {
	const char *name;
	shape *shape;
} shapes[] = {
	{ "plane", plane },
	{ "sphere", sphere },
	{ "ring", ring },
	{ "knot", knot },
	{ "terrain", terrain },
	{ "flow", flow },
};

static const struct array_kind {
	const char *name;
	int count; // of numbers, for each vertex or for each cell of the grid
	struct vector (*attribute)(shape *shape, double u, double v); // NULL for indices
} array_kinds[] = {
	{ "positions", 3, position_of },
	{ "normals", 3, normal_of },
	{ "uvs", 2, uv_of },
	{ "colors", 4, color_of },
	{ "triangles", 6, NULL },
	{ "lines", 2, NULL },
};

struct grid {
	shape *shape;
	uint32_t columns, rows;
};

static void *make_attribute(struct grid grid, const struct array_kind *kind, size_t *size) {
	*size = sizeof(float) * kind->count * (grid.columns + 1) * (grid.rows + 1);
	float *numbers = malloc(*size);
	float *next = numbers;
	for (uint32_t row = 0; numbers && row <= grid.rows; row++) {
		for (uint32_t column = 0; column <= grid.columns; column++) {
			struct vector value =
				kind->attribute(grid.shape, (double)column / grid.columns, (double)row / grid.rows);
			const float padded[] = { (float)value.x, (float)value.y, (float)value.z, 1 };
			next = mempcpy(next, padded, sizeof(float) * kind->count);
		}
	}
	return numbers;
}

static void *make_indices(struct grid grid, const struct array_kind *kind, size_t *size) {
	*size = sizeof(uint32_t) * kind->count * grid.columns * grid.rows;
	uint32_t *indices = malloc(*size);
	uint32_t *next = indices;
	for (uint32_t cell = 0; indices && cell < grid.columns * grid.rows; cell++) {
		uint32_t top = cell + cell / grid.columns;
		uint32_t bottom = top + grid.columns + 1;
		// Two triangles, whose first edge is the cell's line.
		const uint32_t corners[] = { top + 1, top, bottom, top + 1, bottom, bottom + 1 };
		next = mempcpy(next, corners, sizeof(uint32_t) * kind->count);
	}
	return indices;
}

static bool starts_with(const char *text, const char *prefix) {
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

static void *make_array(const char *src, size_t *size) {
	struct grid grid = { plane, 0, 0 };
	for (size_t i = 0; i < LENGTH(shapes); i++) {
		if (starts_with(src, shapes[i].name)) {
			grid.shape = shapes[i].shape;
		}
	}
	char *rest = strchr(src, '/');
	grid.columns = (uint32_t)strtoul(rest + 1, &rest, 10);
	grid.rows = (uint32_t)strtoul(rest + 1, &rest, 10);
	const struct array_kind *kind = array_kinds;
	while (strcmp(rest + 1, kind->name) != 0) {
		kind++;
	}
	return kind->attribute ? make_attribute(grid, kind, size) : make_indices(grid, kind, size);
}

// Four tiles of veined marble, light and dark.
static void *make_tiles(size_t *size) {
	enum { SIDE = 512 };
	uint32_t *pixels = malloc(sizeof(*pixels) * SIDE * SIDE);
	if (!pixels) {
		return NULL;
	}
	for (int y = 0; y < SIDE; y++) {
		for (int x = 0; x < SIDE; x++) {
			double vein = fabs(sin(0.02 * (x + y) + 1.5 * sin(0.031 * y) + 0.6 * sin(0.083 * x)));
			double tile = (x < SIDE / 2) == (y < SIDE / 2) ? 255 : 150;
			pixels[y * SIDE + x] = 0x010101 * (uint32_t)(tile * (0.8 + 0.2 * pow(vein, 0.3)));
		}
	}
	void *file =
		picture_encode(&(struct raster_surface){ pixels, SIDE, SIDE, .pitch = SIDE * sizeof(*pixels) }, size);
	free(pixels);
	return file;
}

static bool open_asset(void *context, const char *src, struct scene_bytes *bytes, struct error *error) {
	(void)context;
	bytes->owner = strcmp(src, "tiles.png") == 0 ? make_tiles(&bytes->size) : make_array(src, &bytes->size);
	bytes->data = bytes->owner;
	return bytes->data || error_set(error, "out of memory");
}

static void close_asset(void *context, struct scene_bytes *bytes) {
	(void)context;
	free(bytes->owner);
}

const struct scene_resolver suite_assets = { open_asset, close_asset, NULL, NULL };
