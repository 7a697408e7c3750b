#include "raster/kernels/cover.h"

// What a loop is specialised for. Always a constant, so that it folds away.
struct style {
	int samples;
	int sides; // 0 when the coverage is known
	bool opaque;
};

// One lane of tile->edges.
struct shape {
	const struct edges *edges;
	size_t lane;
	uint32_t source;
};

// Returns the samples that are inside and nearer than `before`. An opaque style leaves the nearer depths in
// `after`, and says whether any was a tie.
INLINE uint64_t test_samples(const struct shape *shape, size_t block, uint64_t known, const float *before,
	float *after, bool *tied, struct style style) {
	const struct edges *edges = shape->edges;
	size_t lane = shape->lane;
	vi values[4][PARTS] = { 0 };
	vf middles[PARTS];
	unrolled (part, PARTS) {
		unrolled (edge, style.sides) {
			vi b = vi_splat(edges->b[edge][lane]);
			values[edge][part] = part ? values[edge][part - 1] + b * QUADS
									  : edges->a[edge][lane] * block_x(block) + b * block_y(block, 0);
		}
		middles[part] = depth_at_pixels(edges_plane(edges, lane), block, part);
	}
	uint64_t passed = 0;
	vm equal = { 0 };
	unrolled (sample, style.samples) {
		vi limits[4] = { 0 };
		unrolled (edge, style.sides) {
			limits[edge] = vi_splat(edges->limit[edge][sample][lane]);
		}
		vf to_sample = vf_splat(edges->to_sample[sample][lane]);
		vm nearer[PARTS];
		unrolled (part, PARTS) {
			int first = sample * BLOCK_PIXELS + part * LANES;
			vm inside = style.sides ? (vm) ~(vm){ 0 } : vm_from_bits((unsigned)(known >> first));
			unrolled (edge, style.sides) {
				inside &= vi_less(limits[edge], values[edge][part]);
			}
			vf depth = vf_keep(inside, style.samples > 1 ? middles[part] + to_sample : middles[part]);
			vf old = vf_load(before + first);
			nearer[part] = vf_less(old, depth);
			if (style.opaque) {
				equal |= vf_equal(old, depth);
				vf_store(after + first, vf_max(depth, old));
			}
		}
		passed |= (uint64_t)vm_bits16(nearer) << sample * BLOCK_PIXELS;
	}
	*tied = style.opaque && vm_any(equal);
	return passed;
}

// Finds the ties by testing again, against depths that are further by the least step.
static __attribute__((noinline)) uint64_t break_tie(
	struct tile *tile, size_t lane, const struct patch *patch, uint64_t known, bool is_known) {
	struct shape shape = { &tile->edges, lane, patch->source };
	int samples = tile->frame.samples, sides = is_known ? 0 : tile->shapes.sides;
	const float *depths = depth_samples(&tile->depth, patch->block, samples);
	float further[MAX_SAMPLES * BLOCK_PIXELS];
	for (int i = 0; i < samples * BLOCK_PIXELS; i += LANES) {
		vf_store(further + i, (vf)((vi)vf_load(depths + i) - 1));
	}
	struct style style = { samples == 1 ? 1 : MAX_SAMPLES, MIN(sides, 4), false };
	struct patch ties = *patch;
	bool unused;
	ties.coverage =
		test_samples(&shape, patch->block, known, further, NULL, &unused, style) & ~patch->coverage;
	tile->opaque.count = patch - tile->opaque.items;
	return patches_break_tie(&tile->opaque, ties, tile->visits, tile->view->draws);
}

INLINE struct patch *cover_block(struct tile *tile, const struct shape *shape, size_t block, uint64_t known,
	struct patch *next, struct style style) {
	struct depth_buffer *buffer = &tile->depth;
	const float *before = depth_read(buffer, block, style.samples);
	bool tied;
	uint64_t coverage =
		test_samples(shape, block, known, before, depth_samples(buffer, block, style.samples), &tied, style);
	*next = (struct patch){ coverage, shape->source, (uint8_t)block, 0,
		style.opaque ? 0 : (uint16_t)shape->lane };
	if (__builtin_expect(tied, false)) {
		next->coverage = coverage |= break_tie(tile, shape->lane, next, known, style.sides == 0);
	}
	if (style.opaque) {
		buffer->state[block] = BLOCK_SAMPLED;
		buffer->nearest[block] = DEPTH_STALE;
	}
	return next + (coverage != 0);
}

INLINE struct patch *cover_small(
	struct tile *tile, const struct shape *shape, struct patch *next, struct style style) {
	const struct edges *edges = shape->edges;
	size_t corner = edges->top[shape->lane] * TILE_COLUMNS + edges->left[shape->lane];
	each_bit (place, (uint32_t)edges->touched[shape->lane]) {
		size_t block = corner + place / SMALL_SPAN * (TILE_COLUMNS - SMALL_SPAN) + place;
		if (edges->nearest[shape->lane] >= tile->depth.farthest[block]) {
			next = cover_block(tile, shape, block, 0, next, style);
		}
	}
	return next;
}

struct block_list {
	int count;
	int32_t blocks[TILE_BLOCKS + LANES];
};

INLINE void list_blocks(struct block_list *list, int first, unsigned bits) {
	vi_store(list->blocks + list->count, vi_permute(vi_lanes(), vorder_compress(bits)) + first);
	list->count += lanes_count(bits);
}

INLINE void store_where(float *to, vm mask, vf value) {
	vf_store(to, vf_select(mask, value, vf_load(to)));
}

// Sorts blocks into those that the shape wins whole and those that need their samples tested.
INLINE void survey_blocks(struct depth_buffer *buffer, const struct shape *shape, struct block_list *won,
	struct block_list *open, struct style style) {
	const struct edges *edges = shape->edges;
	size_t lane = shape->lane;
	struct depth_plane plane = edges_plane(edges, lane);
	float slopes = fabsf(plane.slope_x) + fabsf(plane.slope_y);
	float range = slopes * (BLOCK_SIZE / 2.f) + (fabsf(plane.origin) + slopes * TILE_SIZE) * 0x1p-21f;
	float middle = plane.origin + (plane.slope_x + plane.slope_y) * ((BLOCK_SIZE - 1) / 2.f);
	int left = edges->left[lane], right = edges->right[lane], top = edges->top[lane],
		bottom = edges->bottom[lane];
	for (int column = left / LANES * LANES; column <= right; column += LANES) {
		vi columns = vi_lanes() + column, x = columns * BLOCK_SIZE, values[4];
		vm spanned = vi_less(vi_splat(left - 1), columns) & vi_less(columns, vi_splat(right + 1));
		unrolled (edge, style.sides) {
			values[edge] = edges->a[edge][lane] * x + edges->b[edge][lane] * top * BLOCK_SIZE;
		}
		vf across = middle + plane.slope_x * vf_from(x);
		for (int row = top; row <= bottom; row++) {
			int block = row * TILE_COLUMNS + column;
			vf depth = across + plane.slope_y * (float)(row * BLOCK_SIZE), nearest = depth + range,
			   farthest = depth - range;
			vm touched = spanned & vf_less(vf_load(buffer->farthest + block), nearest);
			vm filled = spanned & vf_less(vf_load(buffer->nearest + block), farthest);
			unrolled (edge, style.sides) {
				touched &= vi_less(vi_splat(edges->touch[edge][lane]), values[edge]);
				filled &= vi_less(vi_splat(edges->fill[edge][lane]), values[edge]);
				values[edge] += edges->b[edge][lane] * BLOCK_SIZE;
			}
			list_blocks(open, block, vm_bits(touched & ~filled));
			if (!vm_any(filled)) {
				continue;
			}
			list_blocks(won, block, vm_bits(filled));
			if (style.opaque) {
				store_where(buffer->nearest + block, filled, nearest);
				store_where(buffer->farthest + block, filled, farthest);
				store_where(buffer->origin + block, filled, vf_splat(plane.origin));
				store_where(buffer->slope_x + block, filled, vf_splat(plane.slope_x));
				store_where(buffer->slope_y + block, filled, vf_splat(plane.slope_y));
				vi_store(buffer->state + block,
					vi_select(filled, vi_splat(BLOCK_PLANAR), vi_load(buffer->state + block)));
			}
		}
	}
}

INLINE struct patch *cover_large(
	struct tile *tile, const struct shape *shape, struct patch *next, struct style style) {
	struct block_list won, open;
	won.count = open.count = 0;
	survey_blocks(&tile->depth, shape, &won, &open, style);
	for (int i = 0; i < won.count; i++) {
		*next++ = (struct patch){ full_coverage(style.samples), shape->source, (uint8_t)won.blocks[i], 0,
			(uint16_t)shape->lane };
	}
	for (int i = 0; i < open.count; i++) {
		next = cover_block(tile, shape, open.blocks[i], 0, next, style);
	}
	return next;
}

INLINE struct patch *cover_as(struct tile *tile, int first, struct patch *next, struct style style) {
	const struct edges *edges = &tile->edges;
	size_t count = MIN(tile->shapes.count - first, LANES);
	for (size_t lane = 0; lane < count; lane++) {
		struct shape shape = { edges, lane, tile->shapes.source[first + lane] };
		next = edges->small >> lane & 1 ? cover_small(tile, &shape, next, style)
										: cover_large(tile, &shape, next, style);
	}
	return next;
}

INLINE struct patch *cover(struct tile *tile, int first, struct patch *next, bool opaque) {
	if (tile->frame.samples == 1) {
		return tile->shapes.sides == 3 ? cover_as(tile, first, next, (struct style){ 1, 3, opaque })
									   : cover_as(tile, first, next, (struct style){ 1, 4, opaque });
	}
	return tile->shapes.sides == 3 ? cover_as(tile, first, next, (struct style){ MAX_SAMPLES, 3, opaque })
								   : cover_as(tile, first, next, (struct style){ MAX_SAMPLES, 4, opaque });
}

static struct patch *make_opaque_room(struct opaque_patches *opaque) {
	if (opaque->count > OPAQUE_PATCH_ROOM - PATCHES_PER_VECTOR) {
		patches_compact(opaque);
	}
	return opaque->items + opaque->count;
}

void cover_opaque(struct tile *tile, int first) {
	edges_set_up(&tile->edges, &tile->shapes, first, &tile->frame);
	tile->opaque.count = cover(tile, first, make_opaque_room(&tile->opaque), true) - tile->opaque.items;
}

void cover_pending(struct tile *tile, int first, bool with_ties) {
	struct edges *edges = &tile->edges;
	edges_set_up(edges, &tile->shapes, first, &tile->frame);
	vf origin = vf_load(edges->origin);
	vf_store(edges->origin, with_ties ? origin + DEPTH_SLACK * vf_load(edges->nearest) : origin);
	tile->pending_count = cover(tile, first, tile->pending + tile->pending_count, false) - tile->pending;
	vf_store(edges->origin, origin);
}

void cover_commit_pending(struct tile *tile) {
	struct patch *next = make_opaque_room(&tile->opaque);
	for (const struct patch *patch = tile->pending; patch < tile->pending + tile->pending_count; patch++) {
		struct shape shape = { &tile->edges, patch->link, patch->source };
		if (!patch->coverage) {
			continue;
		}
		if (tile->frame.samples == 1) {
			next =
				cover_block(tile, &shape, patch->block, patch->coverage, next, (struct style){ 1, 0, true });
		} else {
			next = cover_block(
				tile, &shape, patch->block, patch->coverage, next, (struct style){ MAX_SAMPLES, 0, true });
		}
	}
	tile->opaque.count = next - tile->opaque.items;
	tile->pending_count = 0;
}
