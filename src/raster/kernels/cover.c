#include "raster/kernels/cover.h"

// What a loop is specialised for. Always a constant, so that it folds away.
struct style {
	int samples;
	int sides; // 0 when the coverage is known
	bool opaque;
};

// One shape, copied out of its lane so that the compiler need not fear for it while depths are stored.
struct shape {
	const struct edges *edges;
	size_t lane;
	uint32_t source;
	struct depth_plane plane;
};

// Returns the samples that are inside and nearer than `depths`; *tied says whether any was just as near.
INLINE uint64_t test_samples(const struct shape *shape, unsigned block, uint64_t known,
	float *restrict depths, bool *tied, struct style style) {
	const struct edges *edges = shape->edges;
	vi values[4][PARTS];
	unrolled (edge, style.sides) {
		int32_t a = edges->a[edge][shape->lane], b = edges->b[edge][shape->lane];
		values[edge][0] = a * block_x(block) + b * block_y(block, 0);
		unrolled (part, PARTS - 1) {
			values[edge][part + 1] = values[edge][part] + vi_splat(b) * QUADS;
		}
	}
	uint64_t passed = 0;
	vm equal = { 0 };
	unrolled (sample, style.samples) {
		vm nearer[PARTS];
		unrolled (part, PARTS) {
			int first = sample * BLOCK_PIXELS + part * LANES;
			vm inside = style.sides ? (vm) ~(vm){ 0 } : vm_from_bits((unsigned)(known >> first));
			unrolled (edge, style.sides) {
				inside &= vi_less(vi_splat(edges->limit[edge][sample][shape->lane]), values[edge][part]);
			}
			vf depth = vf_keep(inside, depth_at(shape->plane, block, part, style.samples, sample));
			vf old = vf_load(depths + first);
			nearer[part] = vf_less(old, depth);
			if (style.opaque) {
				equal |= vf_equal(old, depth);
				vf_store(depths + first, vf_max(depth, old));
			}
		}
		passed |= (uint64_t)vm_bits16(nearer) << sample * BLOCK_PIXELS;
	}
	*tied = style.opaque && vm_any(equal);
	return passed;
}

// Tests again, against depths that are further by the least step.
static __attribute__((noinline, cold)) uint64_t break_tie(
	struct tile *tile, size_t lane, struct patch patch, uint64_t known, struct style style) {
	struct shape shape = { &tile->edges, lane, patch.source, edges_plane(&tile->edges, lane) };
	const float *depths = depth_samples(&tile->depth, patch.block, style.samples);
	float further[MAX_SAMPLES * BLOCK_PIXELS];
	for (int i = 0; i < style.samples * BLOCK_PIXELS; i += LANES) {
		vf_store(further + i, (vf)((vi)vf_load(depths + i) - 1));
	}
	bool tied;
	style.opaque = false;
	patch.coverage = test_samples(&shape, patch.block, known, further, &tied, style) & ~patch.coverage;
	return patches_break_tie(&tile->opaque, patch, tile->visits, tile->view->draws);
}

INLINE struct patch *cover_block(struct tile *tile, const struct shape *shape, unsigned block, uint64_t known,
	struct patch *next, struct style style) {
	bool tied;
	struct patch patch = {
		.source = shape->source, .block = (uint8_t)block, .link = style.opaque ? 0 : (uint16_t)shape->lane
	};
	patch.coverage =
		test_samples(shape, block, known, depth_samples(&tile->depth, block, style.samples), &tied, style);
	if (tied) {
		tile->opaque.count = next - tile->opaque.items;
		patch.coverage |= break_tie(tile, shape->lane, patch, known, style);
	}
	if (style.opaque) {
		tile->depth.nearest[block] = DEPTH_STALE;
	}
	*next = patch;
	return next + (patch.coverage != 0);
}

INLINE struct patch *cover_small(
	struct tile *tile, const struct shape *shape, struct patch *next, struct style style) {
	const struct edges *edges = shape->edges;
	unsigned corner = edges->top[shape->lane] * TILE_COLUMNS + edges->left[shape->lane];
	float nearest = edges->nearest[shape->lane];
	each_bit (place, (uint32_t)edges->touched[shape->lane]) {
		unsigned block = corner + place / SMALL_SPAN * (TILE_COLUMNS - SMALL_SPAN) + place;
		if (nearest >= tile->depth.farthest[block]) {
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
	struct depth_plane plane = shape->plane;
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
				vi_store(buffer->has_samples + block,
					vi_select(filled, vi_splat(false), vi_load(buffer->has_samples + block)));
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

INLINE struct patch *cover_as(
	struct tile *tile, int first, float lift, struct patch *next, struct style style) {
	const struct edges *edges = &tile->edges;
	size_t count = MIN(tile->shapes.count - first, LANES);
	for (size_t lane = 0; lane < count; lane++) {
		struct shape shape = { edges, lane, tile->shapes.source[first + lane], edges_plane(edges, lane) };
		if (!style.opaque) {
			shape.plane.origin += lift * edges->nearest[lane];
		}
		next = edges->small >> lane & 1 ? cover_small(tile, &shape, next, style)
										: cover_large(tile, &shape, next, style);
	}
	return next;
}

INLINE struct patch *cover(struct tile *tile, int first, float lift, struct patch *next, bool opaque) {
	edges_set_up(&tile->edges, &tile->shapes, first, &tile->frame);
	if (tile->frame.samples == 1) {
		return tile->shapes.sides == 3 ? cover_as(tile, first, lift, next, (struct style){ 1, 3, opaque })
									   : cover_as(tile, first, lift, next, (struct style){ 1, 4, opaque });
	}
	return tile->shapes.sides == 3
		? cover_as(tile, first, lift, next, (struct style){ MAX_SAMPLES, 3, opaque })
		: cover_as(tile, first, lift, next, (struct style){ MAX_SAMPLES, 4, opaque });
}

static struct patch *make_opaque_room(struct opaque_patches *opaque) {
	if (opaque->count > OPAQUE_PATCH_ROOM - PATCHES_PER_VECTOR) {
		patches_compact(opaque);
	}
	return opaque->items + opaque->count;
}

void cover_opaque(struct tile *tile, int first) {
	tile->opaque.count = cover(tile, first, 0, make_opaque_room(&tile->opaque), true) - tile->opaque.items;
}

void cover_pending(struct tile *tile, int first, bool with_ties) {
	float lift = with_ties ? DEPTH_SLACK : 0;
	tile->pending_count =
		cover(tile, first, lift, tile->pending + tile->pending_count, false) - tile->pending;
}

void cover_commit_pending(struct tile *tile) {
	struct patch *next = make_opaque_room(&tile->opaque);
	for (const struct patch *patch = tile->pending; patch < tile->pending + tile->pending_count; patch++) {
		struct shape shape = { &tile->edges, patch->link, patch->source,
			edges_plane(&tile->edges, patch->link) };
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
