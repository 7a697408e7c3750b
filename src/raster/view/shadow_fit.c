#include "raster/view/shadow_fit.h"

#include <math.h>
#include <string.h>

#include "raster/view/solid.h"

enum {
	MOST_BACKDROPS = 4,
	SNAP_TEXELS = 16, // a map moves by so many at a time, so that it is seldom drawn again and never shimmers
	BORDER_TEXELS = 4, // for the filter
	WIDEST_CONE = 80, // degrees
	DEPTH_RANGE = 1 << 14, // of a spot: far over near
};

static const struct raster_box nowhere = { { INFINITY, INFINITY, INFINITY },
	{ -INFINITY, -INFINITY, -INFINITY } };

struct fit {
	const struct view *view;
	bool is_spot;
	struct raster_affine to_light, to_world; // from the world, and from the view's eye
	float source[4]; // of the light in the world; a last 0 makes it a direction
};

static void box_add(struct raster_box *box, struct raster_box more) {
	for (int axis = 0; axis < 3; axis++) {
		box->min[axis] = more.min[axis] < box->min[axis] ? more.min[axis] : box->min[axis];
		box->max[axis] = more.max[axis] > box->max[axis] ? more.max[axis] : box->max[axis];
	}
}

static void box_limit(struct raster_box *box, struct raster_box limit) {
	for (int axis = 0; axis < 2; axis++) {
		box->min[axis] = limit.min[axis] > box->min[axis] ? limit.min[axis] : box->min[axis];
		box->max[axis] = limit.max[axis] < box->max[axis] ? limit.max[axis] : box->max[axis];
	}
}

static void aim(struct fit *fit, const struct raster_light *light) {
	float4 back = -float4_unit(float4_of(fit->is_spot ? light->direction : light->vector));
	float4 right =
		float4_unit(float4_cross(fabsf(back[1]) < 0.99f ? (float4){ 0, 1 } : (float4){ 0, 0, -1 }, back));
	float4 axes[3] = { right, float4_cross(back, right), back };
	float4 source = fit->is_spot ? float4_of(light->vector) : back;
	for (int i = 0; i < 3; i++) {
		axes[i][3] = fit->is_spot ? -float4_dot(axes[i], source) : 0;
	}
	source[3] = fit->is_spot;
	memcpy(fit->to_light.rows, axes, sizeof(axes));
	memcpy(fit->source, &source, sizeof(source));
}

// Where the light sees a solid: across and up its window at a distance of 1, and how far away.
static struct raster_box find_footprint(const struct fit *fit, const struct solid *solid) {
	struct raster_box box = solid_bounds(solid, &fit->to_light);
	float near = -box.max[2], far = -box.min[2];
	box.min[2] = near;
	box.max[2] = far;
	near = MAX(near, far / DEPTH_RANGE);
	for (int axis = 0; fit->is_spot && axis < 2; axis++) {
		box.min[axis] /= box.min[axis] < 0 ? near : far;
		box.max[axis] /= box.max[axis] > 0 ? near : far;
	}
	return fit->is_spot && !(far > 0) ? nowhere : box;
}

// Whether a solid is on the lit side of a slab's back. What is small need only have its middle there, as
// boxes are loose and things are often sunk in the ground.
static bool stands_before(const struct solid *solid, const struct solid *slab, float4 normal) {
	bool is_small = solid_size(solid) < solid_size(slab) / 4;
	float height = float4_dot(solid->center - slab->center, normal) + solid_reach(slab, normal);
	return height + solid_size(slab) * 0x1p-12f >= (is_small ? 0 : solid_reach(solid, normal));
}

// A rectangle or a box cannot shade itself, so with nothing behind it, it would only spread the map thin.
static bool is_backdrop(const struct fit *fit, const struct raster_draw *draw) {
	const struct raster_mesh *mesh = draw->mesh;
	bool is_slab = mesh->primitive_count == 12 && mesh->clusters[0].position_count == 8;
	for (int axis = 0; axis < 3; axis++) {
		is_slab |= mesh->box.max[axis] - mesh->box.min[axis] <=
			*mesh_bound(mesh, BOUND_RADIUS, mesh->cluster_count) * 0x1p-12f;
	}
	struct solid slab = solid_of_draw(draw);
	float4 normal = solid_normal(&slab);
	normal = float4_dot(float4_of(fit->source) - slab.center * fit->source[3], normal) < 0 ? -normal : normal;
	const struct raster_view *view = fit->view->source;
	for (size_t i = 0; is_slab && i < view->draw_count; i++) {
		if (view->draws[i].mesh && view->draws[i].mesh->cluster_count) {
			struct solid other = solid_of_draw(&view->draws[i]);
			is_slab = stands_before(&other, &slab, normal);
		}
	}
	return is_slab;
}

static bool drop_backdrop(const struct fit *fit, struct array *casters) {
	struct raster_draw *draws = casters->items, *largest = NULL;
	float most = 0;
	for (size_t i = 0; i < casters->count; i++) {
		struct solid solid = solid_of_draw(&draws[i]);
		float size = solid_size(&solid);
		largest = size > most ? &draws[i] : largest;
		most = size > most ? size : most;
	}
	if (!largest || !is_backdrop(fit, largest)) {
		return false;
	}
	*largest = draws[--casters->count];
	return true;
}

// The footprint of the view's frustum, between two distances.
static struct raster_box find_frustum(const struct fit *fit, struct raster_rect rect, float near, float far) {
	const float(*rows)[4] = fit->view->projection;
	struct raster_box box = nowhere;
	for (int corner = 0; corner < 8; corner++) {
		float pixel[2] = { (float)(rect.x + (corner & 1) * rect.width),
			(float)(rect.y + (corner >> 1 & 1) * rect.height) };
		struct solid point = { .center = { 0, 0, corner & 4 ? -far : -near } };
		float z = point.center[2], w = rows[3][2] * z + rows[3][3];
		for (int i = 0; i < 2; i++) {
			point.center[i] = (pixel[i] * w - rows[i][2] * z - rows[i][3]) / rows[i][i];
		}
		box_add(&box, solid_bounds(&point, &fit->to_world));
	}
	struct solid whole = solid_of_box(box);
	return find_footprint(fit, &whole);
}

// The footprint of what the view sees. Its distances are those of all the draws, which the camera does not
// change.
static struct raster_box find_receivers(const struct fit *fit, struct raster_rect rect, float far) {
	const struct raster_view *view = fit->view->source;
	struct raster_box all = nowhere, in_eye = nowhere;
	for (size_t i = 0; i < view->draw_count; i++) {
		if (view->draws[i].mesh && view->draws[i].mesh->cluster_count) {
			struct solid solid = solid_of_draw(&view->draws[i]);
			box_add(&all, find_footprint(fit, &solid));
			box_add(&in_eye, solid_bounds(&solid, &view->camera.to_eye));
		}
	}
	box_limit(
		&all, find_frustum(fit, rect, MAX(-in_eye.max[2], view->camera.near), MIN(-in_eye.min[2], far)));
	return all;
}

static float round_up_to_octave(float value, float steps) {
	return exp2f(ceilf(log2f(value) * steps) / steps);
}

static bool frame_footprint(
	const struct fit *fit, struct raster_box box, int size, struct raster_camera *camera) {
	float width = box.max[0] - box.min[0], height = box.max[1] - box.min[1];
	float texel = round_up_to_octave(MAX(width, height) / (float)(size - SNAP_TEXELS - 2 * BORDER_TEXELS), 4);
	float span = round_up_to_octave(MAX(box.max[2] - box.min[2], texel), 1), corner[2];
	camera->to_eye = fit->to_light;
	camera->is_parallel = !fit->is_spot;
	camera->near = fit->is_spot ? round_up_to_octave(box.max[2], 1) / DEPTH_RANGE
								: (floorf(box.min[2] / span) - 1) * span;
	camera->far = fit->is_spot ? camera->near * 2 * DEPTH_RANGE : camera->near + 4 * span;
	float scale = fit->is_spot ? camera->near : 1, side = texel * (float)size * scale;
	for (int axis = 0; axis < 2; axis++) {
		corner[axis] =
			floorf((box.min[axis] / texel - BORDER_TEXELS) / SNAP_TEXELS) * SNAP_TEXELS * texel * scale;
	}
	camera->window = (struct raster_window){ corner[0], corner[0] + side, corner[1], corner[1] + side };
	return width >= 0 && height >= 0 && camera->window.left < camera->window.right && isfinite(side) &&
		camera->near < camera->far;
}

static void find_matrix(
	const struct fit *fit, const struct raster_camera *camera, int size, float from_eye[4][4]) {
	struct raster_view source = { .camera = *camera };
	struct view view = { .source = &source };
	view_set_projection(&view, (struct raster_rect){ 0, 0, size, size });
	struct raster_affine to_light;
	affine_multiply_rows(fit->to_light.rows, 3, &fit->to_world, to_light.rows);
	affine_multiply_rows(view.projection, 4, &to_light, from_eye);
}

bool shadow_fit(const struct view *view, struct raster_rect rect, const struct raster_light *light, int size,
	struct array *casters, struct raster_camera *camera, float from_eye[4][4]) {
	struct fit fit = { view, light->kind == RASTER_LIGHT_SPOT,
		.to_world = affine_inverse(&view->source->camera.to_eye) };
	aim(&fit, light);
	for (int dropped = 0; dropped < MOST_BACKDROPS && drop_backdrop(&fit, casters);) {
		dropped++;
	}
	float far = MIN(view->source->camera.far, light->shadow_distance > 0 ? light->shadow_distance : INFINITY);
	struct raster_box box = find_receivers(&fit, rect, far), shading = nowhere;
	for (size_t i = 0; i < casters->count; i++) {
		struct solid solid = solid_of_draw((const struct raster_draw *)casters->items + i);
		box_add(&shading, find_footprint(&fit, &solid));
	}
	box_limit(&box, shading);
	if (fit.is_spot) {
		float reach = tanf(MIN(light->cone, WIDEST_CONE) * (float)M_PI / 180);
		box_limit(&box, (struct raster_box){ { -reach, -reach }, { reach, reach } });
	}
	if (!frame_footprint(&fit, box, size, camera)) {
		return false;
	}
	find_matrix(&fit, camera, size, from_eye);
	return true;
}
