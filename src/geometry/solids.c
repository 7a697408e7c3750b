// The built-in shapes. Each is a few sheets: grids whose uvs run from the top left, as seen from outside.
#include <stdlib.h>

#include "geometry/geometry.h"
#include "geometry/vec3.h"

// On a shape that spans -1 to 1 along each axis.
struct spot {
	struct vec3 position, normal;
	double u, v;
};

typedef struct spot surface(const struct solid_shape *shape, int sheet, double u, double v);

struct sheet {
	surface *locate;
	int rows; // 0 is as many as the shape asks for
	bool has_pointed_top, has_pointed_bottom;
};

// Exact at half and whole turns, so that seams and poles close.
static struct vec3 on_circle(double turns) {
	if (turns == 0 || turns == 0.5 || turns == 1) {
		return (struct vec3){ 0, 0, turns == 0.5 ? 1 : -1 };
	}
	return (struct vec3){ -sin(2 * M_PI * turns), 0, -cos(2 * M_PI * turns) };
}

// Turns a point of a profile round the y axis. The seam is at the back.
static struct spot revolve(double u, double v, double radius, double y, double outward, double upward) {
	struct vec3 out = on_circle(u);
	return (struct spot){ { out.x * radius, y, out.z * radius }, { out.x * outward, upward, out.z * outward },
		u, v };
}

static struct spot box_side(const struct solid_shape *shape, int sheet, double u, double v) {
	static const struct vec3 axes[][2] = { { { 1, 0, 0 }, { 0, 0, -1 } }, { { 1, 0, 0 }, { 0, 0, 1 } },
		{ { 1, 0, 0 }, { 0, 1, 0 } }, { { 0, 0, -1 }, { 0, 1, 0 } }, { { -1, 0, 0 }, { 0, 1, 0 } },
		{ { 0, 0, 1 }, { 0, 1, 0 } } };
	struct vec3 right = axes[sheet][0], up = axes[sheet][1], normal = vec3_cross(right, up);
	struct vec3 across = vec3_add(vec3_scale(right, 2 * u - 1), vec3_scale(up, 1 - 2 * v));
	return (struct spot){ shape->kind == SOLID_PLANE ? across : vec3_add(across, normal), normal, u, v };
}

static struct spot round_side(const struct solid_shape *shape, int sheet, double u, double v) {
	(void)sheet;
	if (shape->kind == SOLID_SPHERE) {
		struct vec3 down = on_circle(v / 2);
		return revolve(u, v, -down.x, -down.z, -down.x, -down.z);
	}
	if (shape->kind == SOLID_TORUS) {
		struct vec3 tube = on_circle(v);
		double thickness = shape->size[0] > 0 ? fmin(shape->size[1] / shape->size[0], 1) : 1;
		return revolve(u, v, 1 - thickness + thickness * tube.z, -tube.x, tube.z, -tube.x * thickness);
	}
	return shape->kind == SOLID_CONE ? revolve(u, v, v, 1 - 2 * v, 2, 1) : revolve(u, v, 1, 1 - 2 * v, 1, 0);
}

static struct spot cap(const struct solid_shape *shape, int sheet, double u, double v) {
	(void)shape;
	double up = sheet == 1 ? -1 : 1;
	struct spot spot = revolve(u, v, up > 0 ? v : 1 - v, up, 0, up);
	spot.u = (1 + spot.position.x) / 2;
	spot.v = (1 + up * spot.position.z) / 2;
	return spot;
}

enum { MAX_SHEETS = 6 };

#define SIDE \
	{ .locate = box_side }
#define BOTTOM \
	{ cap, 1, .has_pointed_bottom = true }

static const struct sheet sheets[][MAX_SHEETS + 1] = {
	[SOLID_BOX] = { SIDE, SIDE, SIDE, SIDE, SIDE, SIDE },
	[SOLID_SPHERE] = { { round_side, .has_pointed_top = true, .has_pointed_bottom = true } },
	[SOLID_CYLINDER] = { { .locate = round_side }, BOTTOM, { cap, 1, .has_pointed_top = true } },
	[SOLID_CONE] = { { round_side, .has_pointed_top = true }, BOTTOM },
	[SOLID_TORUS] = { { .locate = round_side } },
	[SOLID_PLANE] = { SIDE },
};

static int sheet_rows(const struct solid_shape *shape, const struct sheet *sheet) {
	return sheet->rows ? sheet->rows : shape->segments[1];
}

static bool is_pointed(const struct solid_shape *shape, const struct sheet *sheet, int row) {
	return row == 0 ? sheet->has_pointed_top : row == sheet_rows(shape, sheet) && sheet->has_pointed_bottom;
}

static void add_vertex(struct solid *solid, const float size[3], struct spot spot) {
	size_t index = solid->vertex_count++;
	double x = size[0], y = size[1], z = size[2];
	struct vec3 at = spot.position, normal = spot.normal;
	struct vec3 stretched = { normal.x * y * z, normal.y * x * z, normal.z * x * y };
	vec3_store(solid->positions + 3 * index, (struct vec3){ at.x * x / 2, at.y * y / 2, at.z * z / 2 });
	vec3_store(solid->normals + 3 * index, vec3_unit(vec3_length(stretched) > 0 ? stretched : normal));
	solid->uvs[2 * index] = (float)spot.u;
	solid->uvs[2 * index + 1] = (float)spot.v;
}

static void add_sheet(
	struct solid *solid, const struct solid_shape *shape, int number, uint32_t *indices, uint32_t *runs) {
	const struct sheet *sheet = &sheets[shape->kind][number];
	int columns = shape->segments[0], rows = sheet_rows(shape, sheet);
	struct faces *faces = &solid->faces;
	for (int row = 0; row <= rows; row++) {
		for (int column = 0; column <= columns; column++) {
			// A point has a vertex for each triangle, in the middle of its column.
			double u = (column + (is_pointed(shape, sheet, row) ? 0.5 : 0)) / columns;
			uint32_t here = (uint32_t)solid->vertex_count, below = here + columns + 1;
			add_vertex(solid, shape->size, sheet->locate(shape, number, u, (double)row / rows));
			if (row == rows || column == columns) {
				continue;
			}
			size_t start = faces->count;
			indices[faces->count++] = here;
			indices[faces->count++] = below;
			if (!is_pointed(shape, sheet, row + 1)) {
				indices[faces->count++] = below + 1;
			}
			if (!is_pointed(shape, sheet, row)) {
				indices[faces->count++] = here + 1;
			}
			runs[faces->run_count++] = (uint32_t)(faces->count - start);
		}
	}
}

bool solid_create(const struct solid_shape *shape, struct solid *solid) {
	size_t count = 1;
	for (const struct sheet *sheet = sheets[shape->kind]; sheet->locate; sheet++) {
		count += ((size_t)shape->segments[0] + 1) * (sheet_rows(shape, sheet) + 1);
	}
	uint32_t *indices = calloc(count, sizeof(uint32_t[4])), *runs = calloc(count, sizeof(uint32_t));
	*solid = (struct solid){
		.positions = calloc(count, sizeof(float[3])),
		.normals = calloc(count, sizeof(float[3])),
		.uvs = calloc(count, sizeof(float[2])),
		.faces = { .topology = TOPOLOGY_POLYGON, .indices = indices, .runs = runs },
	};
	solid->faces.positions = solid->positions;
	if (!indices || !runs || !solid->positions || !solid->normals || !solid->uvs) {
		solid_finish(solid);
		return false;
	}
	for (int number = 0; sheets[shape->kind][number].locate; number++) {
		add_sheet(solid, shape, number, indices, runs);
	}
	return true;
}

void solid_finish(struct solid *solid) {
	free(solid->positions);
	free(solid->normals);
	free(solid->uvs);
	free((void *)solid->faces.indices);
	free((void *)solid->faces.runs);
	*solid = (struct solid){ 0 };
}
