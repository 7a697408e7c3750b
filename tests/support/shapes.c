#include "support/shapes.h"

#include <math.h>
#include <string.h>

struct vertex vertex_at(double x, double y, double z) {
	return (struct vertex){
		.position = { (float)x, (float)y, (float)z },
		.normal = { 0, 0, 1 },
		.color = { 1, 1, 1, 1 },
	};
}

struct vertex vertex_at_pixel(double x, double y, double depth) {
	double scale = depth / (HEIGHT / 2.0);
	return vertex_at((x - WIDTH / 2.0) * scale, (HEIGHT / 2.0 - y) * scale, -depth);
}

struct shape shape_create(enum raster_primitive primitive, size_t capacity) {
	return (struct shape){
		.primitive = primitive,
		.vertices = rig_allocate(capacity * primitive, sizeof(struct vertex)),
		.capacity = capacity * primitive,
	};
}

void shape_add(struct shape *shape, struct vertex vertex) {
	assert_true(shape->count < shape->capacity);
	shape->vertices[shape->count++] = vertex;
}

void shape_add_triangle(struct shape *shape, struct vertex a, struct vertex b, struct vertex c) {
	shape_add(shape, a);
	shape_add(shape, b);
	shape_add(shape, c);
}

struct shape shape_grid(const struct vertex *vertices, int columns, int rows) {
	struct shape shape = shape_create(RASTER_TRIANGLES, (size_t)2 * (columns - 1) * (rows - 1));
	for (int y = 0; y + 1 < rows; y++) {
		for (int x = 0; x + 1 < columns; x++) {
			const struct vertex *top = &vertices[y * columns + x], *bottom = top + columns;
			struct vertex around[] = { top[0], bottom[0], bottom[1], top[1], top[0] };
			int first = random_int(0, 1);
			shape_add_triangle(&shape, around[first], around[first + 1], around[first + 2]);
			shape_add_triangle(&shape, around[first], around[first + 2], around[first + 3]);
		}
	}
	return shape;
}

struct shape shape_rectangle(double left, double top, double right, double bottom, double depth) {
	struct vertex corners[4];
	for (int i = 0; i < 4; i++) {
		int column = i % 2, row = i / 2;
		corners[i] = vertex_at_pixel(column ? right : left, row ? bottom : top, depth);
		corners[i].uv[0] = (float)column;
		corners[i].uv[1] = (float)row;
	}
	return shape_grid(corners, 2, 2);
}

static struct vertex ball_vertex(double u, double v, double radius) {
	double ring = sin(M_PI * v);
	double normal[3] = { ring * sin(2 * M_PI * u), cos(M_PI * v), ring * cos(2 * M_PI * u) };
	struct vertex vertex = vertex_at(radius * normal[0], radius * normal[1], radius * normal[2]);
	for (int axis = 0; axis < 3; axis++) {
		vertex.normal[axis] = (float)normal[axis];
	}
	vertex.uv[0] = (float)u;
	vertex.uv[1] = (float)v;
	return vertex;
}

struct shape shape_ball(int segments, float roughness) {
	int side = segments + 1;
	struct vertex *vertices = rig_allocate((size_t)side * side, sizeof(*vertices));
	for (int y = 0; y < side; y++) {
		struct vertex *row = &vertices[(size_t)y * side];
		for (int x = 0; x < side; x++) {
			double radius = 1 + random_float(-roughness, roughness);
			row[x] = ball_vertex((double)x / segments, (double)y / segments, radius);
			// The seam and the poles must meet exactly.
			if (x == segments || y == 0 || y == segments) {
				memmove(row[x].position, row[0].position, sizeof(row->position));
			}
		}
	}
	return shape_grid(vertices, side, side);
}

void shape_paint(struct shape shape) {
	float color[3];
	for (size_t i = 0; i < shape.count; i++) {
		if (i % shape.primitive == 0) {
			random_floats(color, 3, 0.1f, 1);
		}
		memcpy(shape.vertices[i].color, color, sizeof(color));
	}
}

struct shape shape_transform(struct shape shape, struct raster_affine affine) {
	struct shape moved = shape_create(shape.primitive, shape.count / shape.primitive);
	for (size_t i = 0; i < shape.count; i++) {
		struct vertex vertex = shape.vertices[i];
		const float *from = shape.vertices[i].position;
		for (int axis = 0; axis < 3; axis++) {
			const float *row = affine.rows[axis];
			vertex.position[axis] = row[0] * from[0] + row[1] * from[1] + row[2] * from[2] + row[3];
		}
		shape_add(&moved, vertex);
	}
	return moved;
}

static const float *gather(struct shape shape, size_t offset, size_t components) {
	float *values = rig_allocate(shape.count * components, sizeof(float));
	for (size_t i = 0; i < shape.count; i++) {
		memcpy(&values[i * components], (char *)&shape.vertices[i] + offset, components * sizeof(float));
	}
	return values;
}

struct raster_mesh_data shape_data(struct shape shape, unsigned attributes) {
	return (struct raster_mesh_data){
		.primitive = shape.primitive,
		.vertex_count = shape.count,
		.positions = gather(shape, offsetof(struct vertex, position), 3),
		.normals = attributes & NORMALS ? gather(shape, offsetof(struct vertex, normal), 3) : NULL,
		.uvs = attributes & UVS ? gather(shape, offsetof(struct vertex, uv), 2) : NULL,
		.colors = attributes & COLORS ? gather(shape, offsetof(struct vertex, color), 4) : NULL,
	};
}

const struct raster_mesh *shape_mesh(struct shape shape, unsigned attributes) {
	struct raster_mesh_data data = shape_data(shape, attributes);
	return rig_mesh(&data);
}

struct raster_affine affine_scale(float x, float y, float z) {
	return (struct raster_affine){ { { x, 0, 0, 0 }, { 0, y, 0, 0 }, { 0, 0, z, 0 } } };
}

struct raster_affine affine_move(struct raster_affine affine, float x, float y, float z) {
	affine.rows[0][3] += x;
	affine.rows[1][3] += y;
	affine.rows[2][3] += z;
	return affine;
}

struct raster_affine affine_multiply(struct raster_affine outer, struct raster_affine inner) {
	struct raster_affine product = { 0 };
	for (int row = 0; row < 3; row++) {
		product.rows[row][3] = outer.rows[row][3];
		for (int column = 0; column < 4; column++) {
			for (int k = 0; k < 3; k++) {
				product.rows[row][column] += outer.rows[row][k] * inner.rows[k][column];
			}
		}
	}
	return product;
}

struct raster_affine affine_random_rotation(void) {
	struct raster_affine rotation = IDENTITY;
	for (int a = 0; a < 3; a++) {
		int b = (a + 1) % 3;
		double angle = random_float(0, 2 * (float)M_PI);
		struct raster_affine turn = IDENTITY;
		turn.rows[a][a] = turn.rows[b][b] = (float)cos(angle);
		turn.rows[b][a] = (float)sin(angle);
		turn.rows[a][b] = -turn.rows[b][a];
		rotation = affine_multiply(turn, rotation);
	}
	return rotation;
}

struct raster_affine affine_random_stretch(float least, float most) {
	float factors[3];
	random_floats(factors, 3, least, most);
	struct raster_affine stretch =
		affine_multiply(affine_scale(factors[0], factors[1], factors[2]), affine_random_rotation());
	return affine_multiply(affine_random_rotation(), stretch);
}

struct raster_draw rectangle_draw(struct raster_rect rect, double depth, struct raster_material *material) {
	struct shape shape = shape_rectangle(rect.x, rect.y, rect.x + rect.width, rect.y + rect.height, depth);
	return draw_of(shape_mesh(shape, UVS), material);
}
