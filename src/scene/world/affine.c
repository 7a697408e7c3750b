#include "scene/world/affine.h"

#include "scene/world/transform.h"

bool affine_invert(const struct raster_affine *affine, struct raster_affine *inverse) {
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

struct vec3 affine_direction(const struct raster_affine *affine, struct vec3 direction) {
	const float(*rows)[4] = affine->rows;
	return (struct vec3){ vec3_dot(vec3_load(rows[0]), direction), vec3_dot(vec3_load(rows[1]), direction),
		vec3_dot(vec3_load(rows[2]), direction) };
}

struct vec3 affine_point(const struct raster_affine *affine, struct vec3 point) {
	const float(*rows)[4] = affine->rows;
	return vec3_add(affine_direction(affine, point), (struct vec3){ rows[0][3], rows[1][3], rows[2][3] });
}

struct raster_affine affine_of_columns(const float matrix[16]) {
	struct raster_affine affine;
	for (int row = 0; row < 3; row++) {
		for (int column = 0; column < 4; column++) {
			affine.rows[row][column] = matrix[4 * column + row];
		}
	}
	return affine;
}

struct raster_affine affine_of_quaternion(const float quaternion[4]) {
	double x = quaternion[0];
	double y = quaternion[1];
	double z = quaternion[2];
	double w = quaternion[3];
	double square = x * x + y * y + z * z + w * w;
	double s = square > 0 ? 2 / square : 0;
	return (struct raster_affine){ {
		{ (float)(1 - s * (y * y + z * z)), (float)(s * (x * y - z * w)), (float)(s * (x * z + y * w)) },
		{ (float)(s * (x * y + z * w)), (float)(1 - s * (x * x + z * z)), (float)(s * (y * z - x * w)) },
		{ (float)(s * (x * z - y * w)), (float)(s * (y * z + x * w)), (float)(1 - s * (x * x + y * y)) },
	} };
}

struct raster_affine affine_about_axis(const float axis[3], float degrees) {
	float4 sine;
	float4 cosine;
	sincos_degrees((float[3]){ degrees / 2 }, &sine, &cosine);
	float quaternion[4] = { [3] = cosine[0] };
	vec3_store(quaternion, vec3_scale(vec3_unit(vec3_load(axis)), sine[0]));
	return affine_of_quaternion(quaternion);
}

struct raster_affine affine_looking(struct vec3 forward, struct vec3 up) {
	struct vec3 z = vec3_unit(vec3_scale(forward, -1));
	if (vec3_length(z) == 0) {
		return AFFINE_IDENTITY;
	}
	struct vec3 x = vec3_cross(vec3_unit(up), z);
	// Looking straight down or up, it keeps its x as it had it on the way there from the front.
	if (vec3_length(x) < 1e-9) {
		x = fabs(z.x) < 0.9 ? (struct vec3){ 1, 0, 0 } : (struct vec3){ 0, 0, -z.x };
	}
	struct vec3 y = vec3_unit(vec3_cross(z, x));
	x = vec3_cross(y, z);
	return (struct raster_affine){ {
		{ (float)x.x, (float)y.x, (float)z.x },
		{ (float)x.y, (float)y.y, (float)z.y },
		{ (float)x.z, (float)y.z, (float)z.z },
	} };
}

static void follow_with(struct raster_affine *affine, struct raster_affine next) {
	transform_multiply(&next, affine, affine);
}

// All that acts before the turn about an axis.
static struct raster_affine first_parts(const float *matrix, const float rotation[3], const float scale[3]) {
	static const float identity[16] = { [0] = 1, [5] = 1, [10] = 1, [15] = 1 };
	struct raster_affine affine = { { { scale[0] }, { 0, scale[1] }, { 0, 0, scale[2] } } };
	if (rotation[0] != 0 || rotation[1] != 0 || rotation[2] != 0) {
		transform_compose(NULL, (float[3]){ 0 }, rotation, scale, &affine);
	}
	// NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a false difference costs only time.
	if (matrix && memcmp(matrix, identity, sizeof(identity)) != 0) {
		const struct raster_affine first = affine_of_columns(matrix);
		transform_multiply(&affine, &first, &affine);
	}
	return affine;
}

static struct raster_affine moved(struct raster_affine affine, const float offset[3]) {
	for (int i = 0; i < 3; i++) {
		affine.rows[i][3] += offset[i];
	}
	return affine;
}

struct raster_affine affine_of_parts(const struct transform_parts *parts) {
	struct raster_affine affine = first_parts(parts->matrix, parts->rotation, parts->scale);
	if (parts->quaternion) {
		follow_with(&affine, affine_of_quaternion(parts->quaternion));
	}
	return moved(affine, parts->position);
}

struct raster_affine affine_of_node(const struct node *node, const float target[3]) {
	struct raster_affine affine = first_parts(node->matrix, node->rotation, node->scale);
	if (node->angle != 0) {
		follow_with(&affine, affine_about_axis(node->axis, node->angle));
	}
	follow_with(&affine, affine_of_quaternion(node->quaternion));
	if (target) {
		struct vec3 forward = vec3_subtract(vec3_load(target), vec3_load(node->position));
		follow_with(&affine, affine_looking(forward, vec3_load(node->up)));
	}
	return moved(affine, node->position);
}
