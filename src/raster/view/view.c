#include "raster/view/view.h"

#include "raster/mesh/mesh.h"
#include "raster/view/affine.h"
#include "raster/view/translucency.h"

void view_prepare(struct view *view, struct raster_rect rect) {
	view_set_projection(view, rect);
	view->sampling = sampling_plan(view->source);
	lamps_prepare(&view->lamps, view->source);
}

// Cofactors turn normals as the inverse transpose does, and exist for a flattened mesh too.
static void find_normal_matrix(struct draw *draw) {
	const float4 *from = (const float4 *)draw->to_eye.rows;
	float4 lengths = float4_absolute(from[0]) + float4_absolute(from[1]) + float4_absolute(from[2]);
	float size = lengths[0] + lengths[1] + lengths[2];
	lengths /= size;
	float4 x = from[0] / size, y = from[1] / size, z = from[2] / size;
	float4 cofactors[3] = { float4_cross(y, z), float4_cross(z, x), float4_cross(x, y) };
	float determinant = float4_dot(x, cofactors[0]);
	draw->flattened = !(fabsf(determinant) > 1e-6f * lengths[0] * lengths[1] * lengths[2]);
	draw->mirrored = determinant < 0 && !draw->flattened;
	for (int i = 0; i < 3; i++) {
		*(float4 *)draw->normal_to_eye.rows[i] = draw->mirrored ? -cofactors[i] : cofactors[i];
	}
}

static void apply_style(struct draw *draw, const struct view *view) {
	const struct raster_state *state = draw_state(draw);
	draw->is_smooth = draw->is_stippled = false;
	draw->radius = 0;
	if (draw->shader.primitive == RASTER_POINTS) {
		float size = draw->shader.material->point_size;
		draw->radius = size > 0 ? MIN(size, RASTER_MAX_POINT_SIZE) / 2 : 0;
	} else if (draw->shader.primitive == RASTER_LINES) {
		float width = state->line_width > 0 ? MIN(state->line_width, RASTER_MAX_POINT_SIZE) : 1;
		draw->is_smooth = state->has_smooth_lines;
		draw->is_stippled = state->stipple_factor > 0;
		draw->is_aliased = view->sampling.samples == 1 && !draw->is_smooth;
		draw->radius = (draw->is_aliased ? MAX(floorf(width + 0.5f), 1) : width) / 2;
	}
}

static void apply_state(struct draw *draw) {
	const struct raster_state *state = draw_state(draw);
	enum raster_depth_test test = state->depth_test;
	draw->blended |= state->has_factors || draw->is_smooth;
	draw->writes_depth = state->depth_write == RASTER_DEPTH_WRITE_AUTO
		? !draw->blended
		: state->depth_write == RASTER_DEPTH_WRITE_ON;
	draw->is_ordered = draw->blended || !draw->writes_depth || test != RASTER_DEPTH_LESS;
	draw->shows_behind =
		test != RASTER_DEPTH_LESS && test != RASTER_DEPTH_LEQUAL && test != RASTER_DEPTH_EQUAL;
	if (state->has_factors) {
		draw->shader.blends_by_alpha = true;
		draw->shader.opacity = 1; // it fades the result instead
	}
}

void draw_prepare(struct draw *draw, const struct view *view, const struct raster_draw *source) {
	const struct raster_mesh *mesh = source->mesh;
	const struct raster_material *material = source->material;
	affine_multiply_rows(view->source->camera.to_eye.rows, 3, &source->to_world, draw->to_eye.rows);
	affine_multiply_rows(view->projection, 4, &draw->to_eye, draw->to_clip);
	find_normal_matrix(draw);

	bool translucent = surface_is_translucent(material, mesh);
	bool has_cutoff = material->alpha_cutoff > 0;
	draw->mesh = mesh;
	draw->is_ranked = false;
	draw->shader = (struct shader){
		.material = material,
		.opacity = MIN(source->opacity, 1),
		.primitive = mesh->primitive,
		.has_normals = mesh->has_normals,
		.has_colors = mesh->has_colors,
		.blends_by_alpha = material_transmits(material) ||
			(translucent &&
				(material->blend == RASTER_BLEND_ALPHA ||
					(material->blend == RASTER_BLEND_AUTO && !has_cutoff))),
	};
	draw->blended =
		draw->shader.blends_by_alpha || material->blend == RASTER_BLEND_ALPHA || source->opacity < 1;
	draw->tests_alpha = has_cutoff && translucent;
	apply_style(draw, view);
	apply_state(draw);

	float4 center = { 0 };
	for (int axis = 0; axis < 3; axis++) {
		center[axis] = *mesh_bound(mesh, BOUND_CENTER + axis, mesh->cluster_count);
	}
	draw->distance = -(float4_dot(affine_row(&draw->to_eye, 2), center) + draw->to_eye.rows[2][3]);
}

void draw_find_eye(const struct draw *draw, const struct view *view, float eye[4]) {
	const struct raster_affine *to_eye = &draw->to_eye, *cofactors = &draw->normal_to_eye;
	float determinant = float4_dot(affine_row(to_eye, 0), affine_row(cofactors, 0));
	for (int axis = 0; axis < 3; axis++) {
		float sum = 0;
		for (int i = 0; i < 3; i++) {
			sum += cofactors->rows[i][axis] * (view->eye[i] - view->eye[3] * to_eye->rows[i][3]);
		}
		eye[axis] = sum / determinant;
	}
	eye[3] = view->eye[3];
}

void draw_find_clip_planes(const struct draw *draw, const struct view *view, struct clip_planes *planes) {
	planes->count = view->source->clip_plane_count;
	affine_multiply_rows(
		view->source->clip_planes, planes->count, &draw_source(draw, view)->to_world, planes->items);
}
