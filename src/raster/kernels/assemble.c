#include "raster/kernels/assemble.h"

// A projected vertex is a quad of these.
enum field { FIELD_X, FIELD_Y, FIELD_DEPTH, FIELD_OUTCODE };

// Cohen and Sutherland's outcode: a bit for the near plane, each side of the guard band, and each clip plane.
INLINE vi find_outcode(const vf position[3], const vf clip[4], const struct clip_planes *planes) {
	vf w = clip[3];
	// Negated, so that NaN is outside.
	vm inside[FRUSTUM_PLANES] = { vf_less(clip[2], w), vf_less((float)GUARD_LOW * w, clip[0]),
		vf_less(clip[0], (float)GUARD_HIGH * w), vf_less((float)GUARD_LOW * w, clip[1]),
		vf_less(clip[1], (float)GUARD_HIGH * w) };
	vi outcode = vi_splat(0);
	unrolled (plane, FRUSTUM_PLANES) {
		outcode = vi_select(inside[plane], outcode, outcode | 1 << plane);
	}
	for (int plane = 0; plane < planes->count; plane++) {
		vm outside = vf_less(transform_row(planes->items[plane], position), vf_splat(0));
		outcode = vi_select(outside, outcode | 1 << (FRUSTUM_PLANES + plane), outcode);
	}
	return outcode;
}

INLINE vi snap(vf subpixels) {
	return vi_round(vf_clamp(subpixels, GUARD_LOW * SUBPIXELS, GUARD_HIGH * SUBPIXELS));
}

INLINE void project(const vf clip[4], vi outcode, quad *projected) {
	vf inverse_w = 1 / clip[3], scale = inverse_w * (float)SUBPIXELS;
	vi fields[4] = { snap(clip[0] * scale), snap(clip[1] * scale), (vi)(clip[2] * inverse_w), outcode };
	vi_store_records(projected, fields);
}

INLINE const float *cluster_positions(const struct assembly *assembly, size_t axis) {
	return mesh_positions(assembly->draw->mesh, assembly->cluster, axis);
}

INLINE void transform(const struct draw *draw, const vf position[3], vf clip[4]) {
	unrolled (row, 4) {
		clip[row] = transform_row(draw->to_clip[row], position);
	}
}

// Moving the geometry one way is moving the samples the other.
static void shift_vertices(quad *projected, int count, const struct exposure *exposure) {
	quad shift = { exposure->shift_x, exposure->shift_y };
	for (int i = 0; i < count; i++) {
		projected[i] -= shift;
	}
}

// Without `planes`, all vertices are inside.
static void project_cluster(
	const struct assembly *assembly, const struct clip_planes *planes, quad *restrict projected) {
	const float *x = cluster_positions(assembly, 0), *y = cluster_positions(assembly, 1),
				*z = cluster_positions(assembly, 2);
	for (int i = 0; i < assembly->cluster->position_count; i += LANES) {
		vf position[3] = { vf_load(x + i), vf_load(y + i), vf_load(z + i) }, clip[4];
		transform(assembly->draw, position, clip);
		project(clip, planes ? find_outcode(position, clip, planes) : vi_splat(0), projected + i);
	}
	if (assembly->exposure->shift_x | assembly->exposure->shift_y) {
		shift_vertices(projected, assembly->cluster->position_count, assembly->exposure);
	}
}

struct corners {
	vi x[3], y[3], depth[3];
	vi any_outside, all_outside;
};

INLINE struct corners gather_corners(
	const quad *projected, const uint8_t (*indices)[CLUSTER_SIZE], int first, int count) {
	struct corners corners = { .all_outside = vi_splat(-1) };
	unrolled (corner, count) {
		const void *records[LANES];
		unrolled (lane, LANES) {
			records[lane] = projected + indices[corner][first + lane];
		}
		vi fields[4];
		vi_gather_records(records, 0, fields);
		corners.x[corner] = fields[FIELD_X];
		corners.y[corner] = fields[FIELD_Y];
		corners.depth[corner] = fields[FIELD_DEPTH];
		corners.any_outside |= fields[FIELD_OUTCODE];
		corners.all_outside &= fields[FIELD_OUTCODE];
	}
	return corners;
}

INLINE void widen_point(struct corners *corners, float reach) {
	int32_t half = (int32_t)(reach * SUBPIXELS + 0.5f);
	vi x = corners->x[0], y = corners->y[0];
	corners->x[0] = x - half;
	corners->x[1] = corners->x[2] = x + half;
	corners->y[0] = corners->y[1] = y - half;
	corners->y[2] = y + half;
	corners->depth[1] = corners->depth[2] = corners->depth[0];
}

INLINE void move_corner(struct corners *corners, int corner, vf x, vf y) {
	corners->x[corner] += vi_round(x);
	corners->y[corner] += vi_round(y);
}

// An aliased line is widened along its minor axis, so that it has no gaps and no lumps. Others are
// rectangles.
INLINE void widen_line(struct corners *corners, const struct assembly *assembly) {
	vf run = vf_from(corners->x[1] - corners->x[0]), rise = vf_from(corners->y[1] - corners->y[0]);
	float radius = assembly->draw->radius;
	vi x, y;
	if (assembly->draw->is_aliased) {
		vm is_steep = vf_less(vf_abs(run), vf_abs(rise));
		vi half = vi_splat((int)(radius * SUBPIXELS));
		half = vi_select(vf_less(vf_select(is_steep, rise, -run), vf_splat(0)), -half, half);
		x = vi_select(is_steep, half, vi_splat(0));
		y = half - x;
	} else {
		vf scale = (float)SUBPIXELS / vf_sqrt(vf_max(run * run + rise * rise, vf_splat(1)));
		run *= scale;
		rise *= scale;
		if (assembly->draw->is_smooth) {
			radius += SMOOTH_SIDE;
			move_corner(corners, 0, run * -SMOOTH_END, rise * -SMOOTH_END);
			move_corner(corners, 1, run * SMOOTH_END, rise * SMOOTH_END);
		}
		x = vi_round(rise * radius);
		y = vi_round(run * -radius);
	}
	corners->x[2] = corners->x[1] + x;
	corners->y[2] = corners->y[1] + y;
	corners->x[1] = corners->x[0] + x;
	corners->y[1] = corners->y[0] + y;
	corners->x[0] -= x;
	corners->y[0] -= y;
	corners->depth[2] = corners->depth[1];
	corners->depth[1] = corners->depth[0];
}

INLINE vm span_reaches(struct span span, int low, int high) {
	return vi_less(vi_max(span.first, vi_splat(low)) - 1, vi_min(span.last, vi_splat(high - 1)));
}

INLINE vi clockwise_corner(const vi corners[3], int corner, vm reversed, vorder order) {
	return vi_permute(
		corner == 1 ? corners[1] : vi_select(reversed, corners[2 - corner], corners[corner]), order);
}

INLINE void append_shapes(const struct assembly *assembly, struct corners *corners,
	enum raster_primitive primitive, unsigned live, vi source, struct shapes *restrict shapes) {
	const struct draw *draw = assembly->draw;
	if (primitive == RASTER_POINTS) {
		widen_point(corners, draw->radius);
	} else if (primitive == RASTER_LINES) {
		widen_line(corners, assembly);
	}
	const vi *x = corners->x, *y = corners->y;
	vf estimate;
	vi area = saturating_dot(x[1] - x[0], y[2] - y[0], y[0] - y[1], x[2] - x[0], &estimate);
	// With y down, a front face has a negative area.
	vm reversed = vi_less(area, vi_splat(0)), clockwise = vi_less(vi_splat(0), area);
	enum raster_cull cull = primitive == RASTER_TRIANGLES ? draw->shader.material->cull : RASTER_CULL_NONE;
	vm keep = cull == RASTER_CULL_NONE                 ? reversed | clockwise
		: (cull == RASTER_CULL_BACK) != draw->mirrored ? reversed
													   : clockwise;

	int sides = primitive == RASTER_TRIANGLES ? 3 : 4, shift = assembly->exposure->step_bits;
	int steps = SUBPIXELS >> shift;
	keep &=
		span_reaches(sample_span(x, sides, shift), assembly->area.left * steps, assembly->area.right * steps);
	keep &=
		span_reaches(sample_span(y, sides, shift), assembly->area.top * steps, assembly->area.bottom * steps);
	live &= vm_bits(keep);

	vorder order = vorder_compress(live);
	int count = shapes->count;
	unrolled (corner, 3) {
		vi_store(shapes->x[corner] + count, clockwise_corner(x, corner, reversed, order));
		vi_store(shapes->y[corner] + count, clockwise_corner(y, corner, reversed, order));
		vf_store(
			shapes->depth[corner] + count, (vf)clockwise_corner(corners->depth, corner, reversed, order));
	}
	vi_store(shapes->source + count, vi_permute(source, order));
	shapes->count = count + lanes_count(live);
}

// Returns the number of vertices.
static int clip_and_project(
	const struct assembly *assembly, const struct clip_planes *planes, int index, quad *projected) {
	int count = assembly->draw->shader.primitive;
	float positions[3][3];
	vf position[3] = { 0 }, clip[4];
	for (int corner = 0; corner < count; corner++) {
		unrolled (axis, 3) {
			position[axis][corner] = positions[corner][axis] =
				cluster_positions(assembly, axis)[assembly->cluster->positions[corner][index]];
		}
	}
	transform(assembly->draw, position, clip);
	float vertices[MAX_LANES][4] = { 0 };
	for (int i = 0; i < 4 * count; i++) {
		vertices[i / 4][i % 4] = clip[i % 4][i / 4];
	}
	count = clip_primitive(vertices, count, positions, assembly->draw->to_clip, planes);
	for (int first = 0; first < count; first += LANES) {
		const void *records[LANES];
		unrolled (lane, LANES) {
			records[lane] = vertices[first + lane];
		}
		vi fields[4];
		vi_gather_records(records, 0, fields);
		project((vf[]){ (vf)fields[0], (vf)fields[1], (vf)fields[2], (vf)fields[3] }, vi_splat(0),
			projected + first);
	}
	shift_vertices(projected, count, assembly->exposure);
	return count;
}

INLINE void assemble_as(
	const struct assembly *assembly, enum raster_primitive primitive, struct shapes *restrict shapes) {
	static const uint8_t fan[3][CLUSTER_SIZE] = { { 0 }, { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12 },
		{ 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13 } };
	quad projected[CLUSTER_MAX_VERTICES];
	struct clip_planes planes;
	if (assembly->needs_clipping) {
		draw_find_clip_planes(assembly->draw, assembly->view, &planes);
	}
	project_cluster(assembly, assembly->needs_clipping ? &planes : NULL, projected);
	uint64_t crossing = 0;
	for (int first = 0; first < assembly->cluster->primitive_count; first += LANES) {
		unsigned live = assembly->primitives >> first & ALL_LANES;
		if (!live) {
			continue;
		}
		struct corners corners = gather_corners(projected, assembly->cluster->positions, first, primitive);
		if (assembly->needs_clipping) {
			unsigned outside = live & vm_bits(vi_less(vi_splat(0), corners.any_outside));
			crossing |= (uint64_t)(outside & vm_bits(vi_less(corners.all_outside, vi_splat(1)))) << first;
			live &= ~outside;
		}
		append_shapes(
			assembly, &corners, primitive, live, vi_lanes() + first + assembly->first_source, shapes);
	}
	each_bit (index, primitive == RASTER_POINTS ? 0 : crossing) {
		int pieces = clip_and_project(assembly, &planes, (int)index, projected) - ((int)primitive - 1);
		for (int first = 0; first < pieces; first += LANES) {
			struct corners corners = gather_corners(projected, fan, first, primitive);
			append_shapes(assembly, &corners, primitive, lanes_below(pieces - first),
				vi_splat((int)index + assembly->first_source), shapes);
		}
	}
}

// A unit is a step of a 24-bit depth buffer, but no less than what rounding can do to our floats.
static void offset_depths(struct shapes *shapes, const struct raster_state *state) {
	for (int first = 0; first < shapes->count; first += LANES) {
		vi x[3], y[3];
		vf depth[3];
		shapes_load(shapes, first, x, y, depth);
		struct depth_slopes slopes = find_depth_slopes(x, y, depth);
		vf unit = vf_max(vf_max(vf_max(depth[0], depth[1]), depth[2]) * 0x1p-21f, vf_splat(0x1p-24f));
		vf offset =
			vf_max(vf_abs(slopes.x), vf_abs(slopes.y)) * state->offset_factor + unit * state->offset_units;
		unrolled (corner, 3) {
			vf_store(shapes->depth[corner] + first, depth[corner] - vf_clamp(offset, -2, 2));
		}
	}
}

void assemble_shapes(const struct assembly *assembly, struct shapes *shapes) {
	shapes->count = 0;
	shapes->sides = assembly->draw->shader.primitive == RASTER_TRIANGLES ? 3 : 4;
	switch (assembly->draw->shader.primitive) {
	case RASTER_POINTS:
		assemble_as(assembly, RASTER_POINTS, shapes);
		break;
	case RASTER_LINES:
		assemble_as(assembly, RASTER_LINES, shapes);
		break;
	default:
		assemble_as(assembly, RASTER_TRIANGLES, shapes);
		const struct raster_state *state = draw_state(assembly->draw);
		if (state->offset_factor != 0 || state->offset_units != 0) {
			offset_depths(shapes, state);
		}
	}
}

void assemble_lengths(const struct assembly *assembly, float lengths[CLUSTER_SIZE]) {
	quad projected[CLUSTER_MAX_VERTICES];
	project_cluster(assembly, NULL, projected);
	for (int first = 0; first < assembly->cluster->primitive_count; first += LANES) {
		struct corners corners = gather_corners(projected, assembly->cluster->positions, first, RASTER_LINES);
		const vi *x = corners.x, *y = corners.y;
		vf run = vf_from(x[1] - x[0]), rise = vf_from(y[1] - y[0]);
		vi steps = vi_select(vf_less(vf_abs(run), vf_abs(rise)), nearest_border(y[1]) - nearest_border(y[0]),
			nearest_border(x[1]) - nearest_border(x[0]));
		vf_store(lengths + first,
			assembly->draw->is_aliased ? vf_abs(vf_from(steps))
									   : vf_sqrt(run * run + rise * rise) * (1.f / SUBPIXELS));
	}
}
