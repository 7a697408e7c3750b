#include "raster/view/pick.h"

#include <errno.h>

#include "base/util.h"
#include "raster/mesh/kd_tree.h"
#include "raster/view/cutoff.h"
#include "raster/view/ray.h"
#include "raster/view/translucency.h"

struct caster {
	const struct raster_view *view;
	struct ray world_ray;
	float column[4]; // its plane `across`
	double nearest; // depth, from 0 at the far plane
	struct raster_hit *hit;
	bool has_hit;

	// Of the draw that is being tried.
	const struct raster_draw *draw;
	const struct kd_tree *tree;
	struct ray ray;
	double reach; // in pixels
};

// Its largest value in the box.
static double plane_over(struct plane plane, const struct raster_box *box) {
	struct vec3 n = plane.normal;
	return MAX(n.x * box->min[0], n.x * box->max[0]) + MAX(n.y * box->min[1], n.y * box->max[1]) +
		MAX(n.z * box->min[2], n.z * box->max[2]) + plane.offset;
}

static bool plane_crosses(struct plane plane, const struct raster_box *box, double margin) {
	struct plane opposite = { vec3_scale(plane.normal, -1), -plane.offset };
	return plane_over(plane, box) >= -margin && plane_over(opposite, box) >= -margin;
}

static bool may_hit(const struct caster *caster, const struct raster_box *box) {
	const struct ray *ray = &caster->ray;
	// A thousandth of a pixel allows for rounding, in a box that has no thickness.
	double margin = (caster->reach + 1e-3) * plane_over(ray->w, box);
	return plane_crosses(ray->across, box, margin) && plane_crosses(ray->down, box, margin) &&
		plane_over(plane_mix(ray->depth, 1, ray->w, -caster->nearest), box) >= 0;
}

// Finds how much each corner counts at the ray, or returns false if the primitive is missed or culled.
static bool weigh_corners(const struct caster *caster, const struct vec3 corners[3], double weights[3]) {
	double x[3], y[3], w[3];
	for (int k = 0; k < 3; k++) {
		x[k] = plane_at(caster->ray.across, corners[k]);
		y[k] = plane_at(caster->ray.down, corners[k]);
	}
	if (caster->draw->mesh->primitive == RASTER_TRIANGLES) {
		double sum = 0;
		for (int k = 0; k < 3; k++) {
			weights[k] = x[(k + 1) % 3] * y[(k + 2) % 3] - x[(k + 2) % 3] * y[(k + 1) % 3];
			sum += weights[k];
		}
		if (!(weights[0] * sum >= 0 && weights[1] * sum >= 0 && weights[2] * sum >= 0) || sum == 0) {
			return false;
		}
		for (int k = 0; k < 3; k++) {
			weights[k] /= sum;
		}
		return true;
	}
	// The place on a line that is nearest in the picture; a point is a line of no length.
	for (int k = 0; k < 2; k++) {
		w[k] = plane_at(caster->ray.w, corners[k]);
	}
	double way_x = x[1] * w[0] - x[0] * w[1], way_y = y[1] * w[0] - y[0] * w[1];
	double start = x[0] * way_x + y[0] * way_y, end = x[1] * way_x + y[1] * way_y;
	weights[1] = start == end ? 0 : CLAMP(start / (start - end), 0, 1);
	weights[0] = 1 - weights[1];
	weights[2] = 0;
	double reach = caster->reach * (weights[0] * w[0] + weights[1] * w[1]);
	return fabs(weights[0] * x[0] + weights[1] * x[1]) <= reach &&
		fabs(weights[0] * y[0] + weights[1] * y[1]) <= reach;
}

static struct vec3 to_world(const struct caster *caster, struct vec3 point) {
	const float(*rows)[4] = caster->draw->to_world.rows;
	return (struct vec3){ plane_at(plane_load(rows[0]), point), plane_at(plane_load(rows[1]), point),
		plane_at(plane_load(rows[2]), point) };
}

// Cofactors turn a normal even in a flattened mesh. A mirror keeps the outside out.
static struct vec3 normal_to_world(const struct caster *caster, struct vec3 normal) {
	const float(*rows)[4] = caster->draw->to_world.rows;
	struct vec3 x = vec3_load(rows[0]), y = vec3_load(rows[1]), z = vec3_load(rows[2]);
	struct vec3 turned = { vec3_dot(vec3_cross(y, z), normal), vec3_dot(vec3_cross(z, x), normal),
		vec3_dot(vec3_cross(x, y), normal) };
	return vec3_unit(vec3_scale(turned, vec3_dot(x, vec3_cross(y, z)) < 0 ? -1 : 1));
}

static bool is_culled(const struct caster *caster, struct vec3 face_normal) {
	enum raster_cull cull = caster->draw->material->cull;
	const struct ray *ray = &caster->world_ray;
	double facing = vec3_dot(face_normal, vec3_cross(ray->down.normal, ray->across.normal));
	return caster->draw->mesh->primitive == RASTER_TRIANGLES && cull != RASTER_CULL_NONE &&
		(facing > 0) == (cull == RASTER_CULL_FRONT);
}

static bool is_clipped(const struct raster_view *view, struct vec3 position) {
	for (int i = 0; i < view->clip_plane_count; i++) {
		if (plane_at(plane_load(view->clip_planes[i]), position) < 0) {
			return true;
		}
	}
	return false;
}

static struct vertex mix_vertices(
	const struct raster_mesh *mesh, const float *vertices[3], const double weights[3]) {
	union {
		struct vertex vertex;
		float floats[sizeof(struct vertex) / sizeof(float)];
	} mixed = { .vertex.color[3] = 1 };
	for (size_t i = 0; i < mesh->vertex_floats; i++) {
		mixed.floats[i] =
			(float)(weights[0] * vertices[0][i] + weights[1] * vertices[1][i] + weights[2] * vertices[2][i]);
	}
	return mixed.vertex;
}

static void try_primitive(struct caster *caster, const struct cluster *cluster, size_t index) {
	const struct raster_mesh *mesh = caster->draw->mesh;
	const float *vertices[3];
	struct vec3 corners[3], point = { 0 };
	for (int k = 0; k < 3; k++) {
		vertices[k] = mesh->vertices + cluster->first_vertex +
			(size_t)cluster->vertices[index][k] * mesh->vertex_floats;
		corners[k] = vec3_load(vertices[k]);
	}
	double weights[3];
	if (!weigh_corners(caster, corners, weights)) {
		return;
	}
	for (int k = 0; k < 3; k++) {
		point = vec3_add(point, vec3_scale(corners[k], weights[k]));
	}
	double w = plane_at(caster->ray.w, point), depth = plane_at(caster->ray.depth, point) / w;
	struct raster_hit hit = { .draw = caster->draw - caster->view->draws,
		.primitive = cluster->numbers[index] };
	// As in the picture, the earlier of two at one depth wins.
	bool is_earlier =
		caster->has_hit && hit.draw == caster->hit->draw && hit.primitive < caster->hit->primitive;
	if (!(w > 0 && depth <= 1 && depth > caster->nearest * (is_earlier ? 1 - 1e-12 : 1 + 1e-12))) {
		return;
	}
	struct vertex vertex = mix_vertices(mesh, vertices, weights);
	struct vec3 position = to_world(caster, point);
	struct vec3 face_normal = normal_to_world(caster, vec3_normal(corners[0], corners[1], corners[2]));
	if (is_culled(caster, face_normal) || is_clipped(caster->view, position) ||
		cutoff_removes(caster->draw->material, &vertex)) {
		return;
	}
	vec3_store(hit.position, position);
	vec3_store(
		hit.normal, mesh->has_normals ? normal_to_world(caster, vec3_load(vertex.normal)) : face_normal);
	hit.uv[0] = vertex.u;
	hit.uv[1] = vertex.v;
	*caster->hit = hit;
	caster->has_hit = true;
	caster->nearest = depth;
}

// NOLINTNEXTLINE(misc-no-recursion): each level halves the count
static void try_node(struct caster *caster, struct kd_node node) {
	const struct raster_box *boxes = caster->tree->boxes;
	if (!may_hit(caster, &boxes[node.index])) {
		return;
	}
	if (node.count == 1) {
		const struct cluster *cluster = &caster->draw->mesh->clusters[node.first];
		for (size_t i = 0; i < cluster->primitive_count; i++) {
			try_primitive(caster, cluster, i);
		}
		return;
	}
	// The nearer child first, since a hit in it may rule out the other.
	struct plane nearness = plane_mix(caster->ray.depth, 1, caster->ray.w, -1);
	int nearer = plane_over(nearness, &boxes[kd_child(node, 1).index]) >
		plane_over(nearness, &boxes[kd_child(node, 0).index]);
	try_node(caster, kd_child(node, nearer));
	try_node(caster, kd_child(node, !nearer));
}

// Most draws end here, so it is quick and rough.
static bool lies_beside(const float plane[4], const struct raster_draw *draw) {
	typedef float row __attribute__((vector_size(16), aligned(4)));
	const row *rows = (const row *)draw->to_world.rows;
	const float *min = draw->mesh->box.min, *max = draw->mesh->box.max;
	row own = plane[0] * rows[0] + plane[1] * rows[1] + plane[2] * rows[2];
	row low = own * (row){ min[0], min[1], min[2], 1 }, high = own * (row){ max[0], max[1], max[2], 1 };
	row sum = low + high, sizes = high - low;
	float middle = sum[0] + sum[1] + sum[2] + sum[3] + 2 * plane[3];
	float range = fabsf(sizes[0]) + fabsf(sizes[1]) + fabsf(sizes[2]) +
		1e-5f * (fabsf(sum[0]) + fabsf(sum[1]) + fabsf(sum[2]) + fabsf(sum[3]));
	return fabsf(middle) > range;
}

static bool try_draw(struct caster *caster, const struct raster_draw *draw) {
	const struct raster_mesh *mesh = draw->mesh;
	if (!mesh || mesh->cluster_count == 0 || !(draw->opacity > 0)) {
		return true;
	}
	const struct raster_material *material = draw->material;
	float width =
		mesh->primitive == RASTER_POINTS ? material->point_size : MAX(material->state.line_width, 1);
	caster->reach = mesh->primitive == RASTER_TRIANGLES ? 0 : width / 2 + 1;
	if (caster->reach == 0 && lies_beside(caster->column, draw)) {
		return true;
	}
	caster->draw = draw;
	caster->ray = ray_before(&caster->world_ray, &draw->to_world);
	caster->tree = kd_tree_of(mesh);
	if (caster->tree) {
		try_node(caster, kd_root(mesh));
	}
	return caster->tree;
}

int raster_pick(
	const struct raster_view *view, struct raster_rect rect, float x, float y, struct raster_hit *hit) {
	struct ray eye_ray = ray_through(&view->camera, rect, x, y);
	struct caster caster = {
		.view = view, .world_ray = ray_before(&eye_ray, &view->camera.to_eye), .hit = hit
	};
	vec3_store(caster.column, caster.world_ray.across.normal);
	caster.column[3] = (float)caster.world_ray.across.offset;
	for (size_t i = 0; i < view->draw_count; i++) {
		if (!try_draw(&caster, &view->draws[i])) {
			return -ENOMEM;
		}
	}
	return caster.has_hit;
}

static bool is_opaque(const struct raster_draw *draw) {
	const struct raster_material *material = draw->material;
	return draw->mesh && draw->mesh->primitive == RASTER_TRIANGLES && draw->opacity >= 1 &&
		!material_transmits(material) &&
		(material->alpha_cutoff > 0 || material->blend == RASTER_BLEND_NONE ||
			!surface_is_translucent(material, draw->mesh));
}

bool raster_is_covered(const struct raster_view *view, struct raster_rect rect, struct vec3 point) {
	float x, y;
	if (!raster_project(&view->camera, rect, point, &x, &y)) {
		return false;
	}
	struct ray eye_ray = ray_through(&view->camera, rect, x, y);
	struct raster_hit hit;
	struct caster caster = {
		.view = view, .world_ray = ray_before(&eye_ray, &view->camera.to_eye), .hit = &hit
	};
	double w = plane_at(caster.world_ray.w, point);
	double margin = rect.height / 100.0 * w / fabs(eye_ray.down.normal.y);
	caster.nearest = (plane_at(caster.world_ray.depth, point) + margin * eye_ray.depth.normal.z) /
		(w + margin * eye_ray.w.normal.z);
	for (size_t i = 0; i < view->draw_count && !caster.has_hit; i++) {
		if (is_opaque(&view->draws[i])) {
			try_draw(&caster, &view->draws[i]);
		}
	}
	return caster.has_hit;
}
