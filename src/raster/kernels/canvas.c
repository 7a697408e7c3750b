#include "raster/kernels/canvas.h"

#include "raster/kernels/factors.h"

static void fill_blocks(struct canvas *canvas, vi color, const struct depth_buffer *covered) {
	for (int first = 0; first < TILE_BLOCKS; first += LANES) {
		if (covered && !vm_any(~depth_hides_blocks(covered, first, vf_splat(DEPTH_FAR)))) {
			continue;
		}
		unrolled (i, LANES * PARTS) {
			vi_store(canvas->pixels[first + i / PARTS] + i % PARTS * LANES, color);
		}
	}
}

static void cut_into_blocks(struct canvas *canvas, const int32_t *rows) {
	int32_t(*block)[BLOCK_PIXELS] = canvas->pixels;
	for (int y = 0; y < TILE_SIZE; y += BLOCK_SIZE) {
		for (int x = 0; x < TILE_SIZE; x += BLOCK_SIZE, block++) {
			unrolled (row, BLOCK_SIZE) {
				memcpy(*block + row * BLOCK_SIZE, rows + (y + row) * TILE_SIZE + x, sizeof(quad));
			}
		}
	}
}

void canvas_begin_view(
	struct canvas *canvas, const struct layer *under, float opacity, const struct depth_buffer *covered) {
	canvas->blending = (struct blending){ 0 };
	if (under->is_solid) {
		fill_blocks(canvas, vi_splat(under->color), opacity < 1 ? NULL : covered);
	} else {
		cut_into_blocks(canvas, under->pixels);
	}
	memset(canvas->is_split, 0, sizeof(canvas->is_split));
	if (opacity < 1) {
		memcpy(canvas->backdrop, canvas->pixels, sizeof(canvas->pixels));
	}
}

INLINE void resolve_block(struct canvas *canvas, size_t block) {
	unrolled (part, PARTS) {
		struct channels sum = channels_unpack(vi_load(canvas->pixels[block] + part * LANES));
		unrolled (sample, MAX_SAMPLES - 1) {
			struct channels more = channels_unpack(vi_load(canvas->samples[block][sample] + part * LANES));
			sum.blue_red += more.blue_red;
			sum.green_alpha += more.green_alpha;
		}
		vi_store(canvas->pixels[block] + part * LANES,
			channels_pack((struct channels){ (sum.blue_red + 2) >> 2, (sum.green_alpha + 2) >> 2 }));
	}
}

void canvas_end_view(struct canvas *canvas, float opacity) {
	for (int first = 0; first < TILE_BLOCKS; first += 64) {
		uint64_t split = 0;
		unrolled (i, 64 / LANES) {
			split |= (uint64_t)vm_bits(vi_less(vi_splat(0), vi_load(canvas->is_split + first + i * LANES)))
				<< i * LANES;
		}
		each_bit (block, split) {
			resolve_block(canvas, first + block);
		}
	}
	vi share = quantize(vf_splat(opacity), FRACTION_ONE);
	for (int i = 0; opacity < 1 && i < TILE_BLOCKS * PARTS; i++) {
		int32_t *pixels = canvas->pixels[i / PARTS] + i % PARTS * LANES;
		struct channels backdrop = channels_unpack(vi_load(canvas->backdrop[i / PARTS] + i % PARTS * LANES));
		vi_store(pixels,
			channels_pack(channels_lerp(backdrop, channels_unpack(vi_load(pixels)), vs_twice(share))));
	}
}

void canvas_accumulate(struct canvas *canvas, int index, int count) {
	int32_t *pixels = (int32_t *)canvas->pixels;
	int bits = __builtin_ctz(count);
	for (size_t at = 0; at < TILE_PIXELS; at += LANES) {
		int32_t *sums = canvas->sums + 2 * at;
		struct channels sum = channels_unpack(vi_load(pixels + at));
		vs rounding = vs_twice(vi_splat(count / 2));
		sum.blue_red += index ? (vs)vi_load(sums) : rounding;
		sum.green_alpha += index ? (vs)vi_load(sums + LANES) : rounding;
		if (index + 1 < count) {
			vi_store(sums, (vi)sum.blue_red);
			vi_store(sums + LANES, (vi)sum.green_alpha);
		} else {
			vi_store(pixels + at,
				channels_pack((struct channels){ sum.blue_red >> bits, sum.green_alpha >> bits }));
		}
	}
}

// Always a constant. The last does all that canvas->blending can ask, and the two before it are its common
// cases.
enum mixing { MIX_PAINT, MIX_BLEND, MIX_SMOOTH, MIX_ADD, MIX_ANY };

INLINE vi mix(const struct canvas *canvas, vi under, vi over, enum mixing mixing) {
	const struct raster_state *factors = canvas->blending.factors;
	if (mixing == MIX_ADD) {
		return factors_blend(under, over, RASTER_FACTOR_SRC_ALPHA, RASTER_FACTOR_ONE);
	}
	if (mixing != MIX_ANY) {
		return mixing == MIX_PAINT ? over | OPAQUE_BLACK : pixels_blend(under, over);
	}
	vi sum = factors_blend(under, over, factors->source_factor, factors->destination_factor);
	float opacity = canvas->blending.opacity;
	return opacity < 1 ? pixels_lerp(under, sum, vs_twice(quantize(vf_splat(opacity), FRACTION_ONE))) : sum;
}

INLINE vi smooth(
	const struct canvas *canvas, const struct patch *patch, int part, vi colors, enum mixing mixing) {
	if (mixing != MIX_SMOOTH && !(mixing == MIX_ANY && canvas->blending.smooth_lines)) {
		return colors;
	}
	vf area = vf_clamp(lines_area(canvas->blending.smooth_lines, patch, part), 0, 1);
	return (colors & 0xffffff) | (vi)((vu)vi_round(vf_from(pixels_alpha(colors)) * area) << 24);
}

// Draws a block's colours over one sample's, where that is covered.
INLINE void draw_sample(const struct canvas *canvas, int32_t *to, const int32_t *from, const vi colors[PARTS],
	uint64_t coverage, int sample, enum mixing mixing) {
	unrolled (part, PARTS) {
		vi under = vi_load(from + part * LANES);
		vi_store(to + part * LANES,
			select_covered(coverage, sample * BLOCK_PIXELS + part * LANES,
				mix(canvas, under, colors[part], mixing), under));
	}
}

// Returns the colours that are left.
INLINE const int32_t *draw_block(struct canvas *restrict canvas, const struct patch *patch, size_t block,
	uint64_t coverage, const int32_t *colors, int samples, enum mixing mixing) {
	int32_t *pixels = canvas->pixels[block];
	ptrdiff_t is_split = samples > 1 ? canvas->is_split[block] : 0;
	if (coverage == full_coverage(samples) && !is_split) {
		unrolled (part, PARTS) {
			vi over = smooth(canvas, patch, part, vi_load(colors + part * LANES), mixing);
			vi_store(pixels + part * LANES, mix(canvas, vi_load(pixels + part * LANES), over, mixing));
		}
		return colors + BLOCK_PIXELS;
	}
	unsigned covered = samples > 1 ? covered_pixels(coverage) : (unsigned)coverage;
	vi spread[PARTS];
	unrolled (part, PARTS) {
		unsigned bits = covered >> part * LANES & ALL_LANES;
		spread[part] = smooth(canvas, patch, part, vi_permute(vi_load(colors), vorder_expand(bits)), mixing);
		colors += lanes_count(bits);
	}
	if (samples > 1 && (mixing < MIX_SMOOTH || is_split || coverage != every_sample(covered))) {
		// A block that was not split starts each sample from the first. A branch would be a toss-up.
		int32_t *rest = canvas->samples[block][0];
		const int32_t *starts[] = { pixels, rest }, *from = starts[is_split];
		unrolled (sample, samples - 1) {
			draw_sample(canvas, rest + sample * BLOCK_PIXELS, from + sample * BLOCK_PIXELS * is_split, spread,
				coverage, sample + 1, mixing);
		}
		canvas->is_split[block] = true;
	}
	draw_sample(canvas, pixels, pixels, spread, coverage, 0, mixing);
	return colors;
}

INLINE void draw_as(struct canvas *restrict canvas, const struct patch *patch, const struct patch *end,
	const int32_t *colors, int samples, enum mixing mixing) {
	for (; patch < end; patch++) {
		if (mixing == MIX_SMOOTH || !patch->more) {
			colors = draw_block(canvas, patch, patch->block, patch->coverage, colors, samples, mixing);
			continue;
		}
		for (size_t block = patch->block, last = block + patch->more; block <= last; block++) {
			colors = draw_block(canvas, patch, block, full_coverage(samples), colors, samples, mixing);
		}
	}
}

INLINE void draw_with(struct canvas *canvas, const struct patch *patches, const struct patch *end,
	const int32_t *colors, int samples, enum mixing mixing) {
	if (samples == 1) {
		draw_as(canvas, patches, end, colors, 1, mixing);
	} else {
		draw_as(canvas, patches, end, colors, MAX_SAMPLES, mixing);
	}
}

static bool only_adds(const struct blending *blending) {
	return blending->factors->source_factor == RASTER_FACTOR_SRC_ALPHA &&
		blending->factors->destination_factor == RASTER_FACTOR_ONE && blending->opacity >= 1 &&
		!blending->smooth_lines;
}

void canvas_draw(struct canvas *canvas, const struct patch *patches, const struct patch *end,
	const int32_t *colors, int samples, bool blend) {
	const struct blending *blending = &canvas->blending;
	if (!blend) {
		draw_with(canvas, patches, end, colors, samples, MIX_PAINT);
	} else if (!blending->factors && !blending->smooth_lines) {
		draw_with(canvas, patches, end, colors, samples, MIX_BLEND);
	} else if (!blending->factors) {
		draw_with(canvas, patches, end, colors, samples, MIX_SMOOTH);
	} else if (only_adds(blending)) {
		draw_with(canvas, patches, end, colors, samples, MIX_ADD);
	} else {
		draw_with(canvas, patches, end, colors, samples, MIX_ANY);
	}
}
