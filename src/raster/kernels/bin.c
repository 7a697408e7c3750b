#include "raster/kernels/bin.h"

#include <math.h>

#include "raster/kernels/tile.h"
#include "raster/view/order.h"

enum {
	FEW_CLUSTERS = 4, // are binned at once, rather than shared out
	FEW_TILES = 6, // are all visited, rather than finding out which the primitives reach
	TILE_SUBPIXELS = TILE_SIZE * SUBPIXELS,
};

struct binner {
	struct pass *pass;
	struct worker *worker;
	const struct view *view;
	const struct draw *draw;
	bool is_never_hidden; // as far as its boxes tell
};

// Where the boxes of LANES clusters fall on the surface.
struct footprints {
	unsigned visible, unclipped;
	int32_t left[LANES], top[LANES], right[LANES], bottom[LANES];
	float nearest[LANES];
};

INLINE void load_bounds(const struct raster_mesh *mesh, int bound, uint32_t first, vf values[3]) {
	unrolled (axis, 3) {
		values[axis] = vf_load(mesh_bound(mesh, bound + axis, first));
	}
}

// How far a row of a matrix strays, within a box, from its value in the middle.
INLINE vf find_range(const float row[4], const vf half_size[3]) {
	return fabsf(row[0]) * half_size[0] + fabsf(row[1]) * half_size[1] + fabsf(row[2]) * half_size[2];
}

static unsigned find_turned_away(const struct draw *draw, const struct view *view, uint32_t first) {
	enum raster_cull cull = draw->shader.material->cull;
	if (cull == RASTER_CULL_NONE || draw->flattened || view->is_flipped) {
		return 0;
	}
	vf spread = vf_load(mesh_bound(draw->mesh, BOUND_SPREAD, first));
	unsigned has_cone =
		vm_bits(vf_less(spread, vf_splat(1))) & lanes_below((int)(draw->mesh->cluster_count - first));
	if (!has_cone) {
		return 0;
	}
	float eye[4];
	draw_find_eye(draw, view, eye);
	vf center[3], axis[3], along = { 0 }, squared_distance = { 0 };
	load_bounds(draw->mesh, BOUND_CENTER, first, center);
	load_bounds(draw->mesh, BOUND_AXIS, first, axis);
	unrolled (i, 3) {
		vf ray = center[i] * eye[3] - eye[i];
		along += ray * axis[i];
		squared_distance += ray * ray;
	}
	vf needed =
		spread * vf_sqrt(squared_distance) + vf_load(mesh_bound(draw->mesh, BOUND_RADIUS, first)) * eye[3];
	return has_cone & vm_bits(vf_less(needed, cull == RASTER_CULL_BACK ? along : -along));
}

static void apply_clip_planes(const struct binner *binner, uint32_t first, struct footprints *footprints) {
	struct clip_planes planes;
	draw_find_clip_planes(binner->draw, binner->view, &planes);
	vf center[3], half_size[3];
	load_bounds(binner->draw->mesh, BOUND_CENTER, first, center);
	load_bounds(binner->draw->mesh, BOUND_HALF_SIZE, first, half_size);
	for (int i = 0; i < planes.count; i++) {
		vf middle = transform_row(planes.items[i], center),
		   range = find_range(planes.items[i], half_size) * 1.001f;
		footprints->visible &= ~vm_bits(vf_less(middle, -range));
		footprints->unclipped &= vm_bits(vf_less(range, middle));
	}
}

// How far from its vertices a primitive may meet a pixel's square.
static float find_reach(const struct draw *draw, const struct view *view) {
	return draw->radius + (draw->is_smooth ? SMOOTH_SIDE + SMOOTH_END : 0) +
		(float)view->sampling.margin / SUBPIXELS + 0.1f;
}

static void find_footprints(const struct binner *binner, uint32_t first, struct footprints *footprints) {
	const float(*to_clip)[4] = binner->draw->to_clip;
	vf center[3], half_size[3];
	load_bounds(binner->draw->mesh, BOUND_CENTER, first, center);
	load_bounds(binner->draw->mesh, BOUND_HALF_SIZE, first, half_size);
	vf w = transform_row(to_clip[3], center), w_range = find_range(to_clip[3], half_size);
	float reach = find_reach(binner->draw, binner->view);
	vm in_front = vf_less(w_range * 1.001f, w);
	vf inverse_w = 1 / w, most_scale = 1.001f / (w - w_range), low[3], high[3];
	unrolled (row, 3) {
		vf middle = transform_row(to_clip[row], center) * inverse_w, range = { 0 };
		unrolled (axis, 3) {
			range += vf_abs(to_clip[row][axis] - middle * to_clip[3][axis]) * half_size[axis];
		}
		range = range * most_scale + (row < 2 ? vf_splat(reach) : DEPTH_SLACK * vf_abs(middle));
		low[row] = vf_select(in_front, vf_max(middle - range, vf_splat(-INFINITY)), vf_splat(-INFINITY));
		high[row] = vf_select(in_front, vf_min(middle + range, vf_splat(INFINITY)), vf_splat(INFINITY));
	}
	struct area area = binner->view->area;
	vi left = vi_truncate(vf_clamp(low[0], (float)area.left, (float)area.right));
	vi top = vi_truncate(vf_clamp(low[1], (float)area.top, (float)area.bottom));
	vi right = vi_truncate(vf_clamp(high[0] + 1, (float)area.left, (float)area.right));
	vi bottom = vi_truncate(vf_clamp(high[1] + 1, (float)area.top, (float)area.bottom));
	vi_store(footprints->left, left);
	vi_store(footprints->top, top);
	vi_store(footprints->right, right);
	vi_store(footprints->bottom, bottom);
	vf_store(footprints->nearest, vf_min(high[2], vf_splat(1 + DEPTH_SLACK)));
	vm behind = vf_less(w + w_range * 1.001f, vf_splat(0));
	footprints->visible =
		vm_bits(vi_less(left, right) & vi_less(top, bottom) & vf_less(vf_splat(0), high[2]) & ~behind);
	footprints->unclipped =
		vm_bits(vf_less(high[2], vf_splat(1)) & vf_less(vf_splat(GUARD_LOW), vf_min(low[0], low[1])) &
			vf_less(vf_max(high[0], high[1]), vf_splat(GUARD_HIGH)));
	if (binner->view->source->clip_plane_count) {
		apply_clip_planes(binner, first, footprints);
	}
}

INLINE void add_visit(
	const struct binner *binner, const struct visit *visit, struct area pixels, int column, int row) {
	struct array *pages = &binner->worker->arrays[WORKER_VISITS];
	uint32_t *bin = worker_bin(binner->worker, binner->view, column, row), last = *bin, index = last;
	if (index % PAGE_VISITS == 0) {
		index = (uint32_t)pages->count * PAGE_VISITS;
		if (!worker_push(binner->pass, binner->worker, WORKER_VISITS, sizeof(struct visit[PAGE_VISITS]))) {
			return;
		}
	}
	struct area inside =
		area_intersect(area_move(pixels, -column * TILE_SIZE, -row * TILE_SIZE), tile_area(0, 0));
	struct area blocks = area_cells(inside, BLOCK_SIZE);
	struct visit *added = (struct visit *)pages->items + index;
	*added = (struct visit){ visit->primitives, visit->draw, visit->cluster, visit->nearest, last,
		(uint8_t)blocks.left, (uint8_t)blocks.top, (uint8_t)blocks.right, (uint8_t)blocks.bottom,
		visit->needs_clipping, visit->is_ordered };
	*bin = index + 1;
	// Another core may have read this in the last frame, and asking for it now saves a wait.
	__builtin_prefetch(added + 2, 1);
}

// Sets the shape's bit in the tiles that it reaches, among `tiles`, which `marks` lists row by row.
static void mark_tiles(
	const struct shapes *shapes, int index, int margin, struct area tiles, uint64_t *marks) {
	int32_t x[4], y[4];
	unrolled (corner, 3) {
		x[corner] = shapes->x[corner][index];
		y[corner] = shapes->y[corner][index];
	}
	x[3] = shapes->sides == 4 ? x[0] + x[2] - x[1] : x[0];
	y[3] = shapes->sides == 4 ? y[0] + y[2] - y[1] : y[0];
	struct area box = {
		(MIN(MIN(x[0], x[1]), MIN(x[2], x[3])) - margin) >> 14,
		(MIN(MIN(y[0], y[1]), MIN(y[2], y[3])) - margin) >> 14,
		((MAX(MAX(x[0], x[1]), MAX(x[2], x[3])) + margin) >> 14) + 1,
		((MAX(MAX(y[0], y[1]), MAX(y[2], y[3])) + margin) >> 14) + 1,
	};
	_Static_assert(TILE_SUBPIXELS == 1 << 14, "the shifts round down to tiles");
	box = area_intersect(box, tiles);
	int edges = box.right - box.left > 2 && box.bottom - box.top > 2 ? shapes->sides : 0;
	float slopes[4];
	for (int edge = 0; edge < edges; edge++) {
		int next = (edge + 1) % 4;
		slopes[edge] = y[next] == y[edge] ? 0 : (float)(x[next] - x[edge]) / (float)(y[next] - y[edge]);
	}
	for (int row = box.top; row < box.bottom; row++) {
		float left = (float)box.left, right = (float)box.right;
		for (int edge = 0; edge < edges; edge++) {
			int rise = y[(edge + 1) % 4] - y[edge];
			// The end of the row at which the edge lies furthest out.
			int end =
				row * TILE_SUBPIXELS + ((slopes[edge] > 0) == (rise > 0) ? TILE_SUBPIXELS + margin : -margin);
			float crossing = ((float)x[edge] + (float)(end - y[edge]) * slopes[edge]) / TILE_SUBPIXELS;
			left = rise < 0 ? MAX(left, crossing - 0.01f) : left;
			right = rise > 0 ? MIN(right, crossing + 1.01f) : right;
		}
		if (left >= right) {
			continue;
		}
		uint64_t *row_marks = marks + (ptrdiff_t)(row - tiles.top) * (tiles.right - tiles.left);
		for (int column = (int)left, end = (int)right; column < end; column++) {
			row_marks[column - tiles.left] |= (uint64_t)1 << shapes->source[index];
		}
	}
}

static void bin_primitives(
	const struct binner *binner, struct visit visit, struct area pixels, struct area tiles) {
	struct shapes *shapes = &binner->worker->tile->shapes;
	struct exposure outline = sampling_outline(&binner->view->sampling);
	int margin = binner->view->sampling.margin;
	struct assembly assembly = {
		.view = binner->view,
		.draw = binner->draw,
		.cluster = &binner->draw->mesh->clusters[visit.cluster],
		.primitives = visit.primitives,
		.needs_clipping = visit.needs_clipping,
		.area = area_grow(pixels, margin > 0),
		.exposure = &outline,
	};
	assemble_shapes(&assembly, shapes);
	uint64_t *marks = binner->worker->tile_primitives;
	for (int i = 0; i < shapes->count; i++) {
		mark_tiles(shapes, i, margin, tiles, marks);
	}
	for (int row = tiles.top; shapes->count && row < tiles.bottom; row++) {
		for (int column = tiles.left; column < tiles.right; column++, marks++) {
			if (*marks) {
				visit.primitives = *marks;
				*marks = 0;
				add_visit(binner, &visit, pixels, column, row);
			}
		}
	}
}

static void bin_cluster(
	const struct binner *binner, uint32_t cluster, const struct footprints *footprints, int lane) {
	const struct raster_mesh *mesh = binner->draw->mesh;
	// Every cluster but the last is full, which saves fetching it.
	int count = cluster + 1 < mesh->cluster_count ? CLUSTER_SIZE : mesh->clusters[cluster].primitive_count;
	struct visit visit = {
		.primitives = UINT64_MAX >> (CLUSTER_SIZE - count),
		.draw = (uint32_t)(binner->draw - binner->view->draws),
		.cluster = cluster,
		.nearest = binner->is_never_hidden ? INFINITY : footprints->nearest[lane],
		.needs_clipping = !(footprints->unclipped >> lane & 1),
		.is_ordered = binner->draw->is_ordered,
	};
	struct area pixels = { footprints->left[lane], footprints->top[lane], footprints->right[lane],
		footprints->bottom[lane] };
	struct area tiles = area_cells(pixels, TILE_SIZE);
	if ((tiles.right - tiles.left) * (tiles.bottom - tiles.top) > FEW_TILES) {
		bin_primitives(binner, visit, pixels, tiles);
		return;
	}
	for (int row = tiles.top; row < tiles.bottom; row++) {
		for (int column = tiles.left; column < tiles.right; column++) {
			add_visit(binner, &visit, pixels, column, row);
		}
	}
}

void bin_run(struct pass *pass, struct worker *worker, const struct view *view, struct cluster_run run) {
	const struct draw *draw = &view->draws[run.draw];
	const struct raster_state *state = draw_state(draw);
	struct binner binner = { pass, worker, view, draw,
		draw->shows_behind || state->offset_factor < 0 || state->offset_units < 0 };
	uint32_t end = MIN(run.first + RUN_CLUSTERS, binner.draw->mesh->cluster_count);
	for (uint32_t first = run.first; first < end; first += LANES) {
		struct footprints footprints;
		find_footprints(&binner, first, &footprints);
		unsigned all = lanes_below((int)(end - first));
		unsigned visible = all & footprints.visible & ~find_turned_away(binner.draw, view, first);
		worker->stats.counters[RASTER_CLUSTERS] += lanes_count(all);
		worker->stats.counters[RASTER_CLUSTERS_CULLED] += lanes_count(all & ~visible);
		each_bit (lane, visible) {
			bin_cluster(&binner, first + (uint32_t)lane, &footprints, (int)lane);
		}
	}
}

void bin_draw(struct pass *pass, struct worker *worker, const struct view *view, uint32_t index) {
	const struct raster_draw *source = &view->source->draws[index];
	if (!source->mesh || !(source->opacity > 0)) {
		return;
	}
	for (size_t offset = 0; index + 2 < view->source->draw_count && offset < sizeof(struct draw);
		 offset += CACHE_LINE) {
		__builtin_prefetch((char *)&view->draws[index + 2] + offset, 1);
	}
	draw_prepare(&view->draws[index], view, source);
	if (view->draws[index].is_stippled && source->mesh->continues) {
		lines_find_phases(pass, worker, view, &view->draws[index]);
	}
	if (view->draws[index].blended) {
		draw_rank_faces(pass, worker, view, &view->draws[index]);
	}
	uint32_t clusters = view->draws[index].mesh->cluster_count;
	if (clusters <= FEW_CLUSTERS) {
		bin_run(pass, worker, view, (struct cluster_run){ index, 0 });
		return;
	}
	struct footprints whole;
	find_footprints(&(struct binner){ pass, worker, view, &view->draws[index], false }, clusters, &whole);
	for (uint32_t first = 0; whole.visible & 1 && first < clusters; first += RUN_CLUSTERS) {
		struct cluster_run *run = worker_push(pass, worker, WORKER_RUNS, sizeof(*run));
		if (run) {
			*run = (struct cluster_run){ index, first };
		}
	}
}
