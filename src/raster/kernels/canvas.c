#include "raster/kernels/canvas.h"

#include "raster/kernels/color.h"

static void fill_blocks(struct canvas *canvas, vi color) {
	for (int block = 0; block < TILE_BLOCKS; block++) {
		unrolled (part, PARTS) {
			vi_store(canvas->pixels[block] + part * LANES, color);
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

void canvas_begin_view(struct canvas *canvas, const struct layer *under, float opacity) {
	if (under->is_solid) {
		fill_blocks(canvas, vi_splat(under->color));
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

// Draws a block's colours over one sample's, where that is covered.
INLINE void draw_sample(
	int32_t *to, const int32_t *from, const vi colors[PARTS], uint64_t coverage, int sample, bool blend) {
	unrolled (part, PARTS) {
		int first = sample * BLOCK_PIXELS + part * LANES;
		vi under = vi_load(from + part * LANES),
		   over = blend ? pixels_blend(under, colors[part]) : colors[part] | OPAQUE_BLACK;
		vi_store(to + part * LANES,
			vi_select_bits((uint32_t)(coverage >> first / 32 * 32), first % 32, over, under));
	}
}

INLINE void draw_as(struct canvas *restrict canvas, const struct patch *patch, const struct patch *end,
	const int32_t *colors, int samples, bool blend) {
	for (; patch < end; patch++) {
		uint64_t coverage = patch->coverage;
		size_t block = patch->block;
		int32_t *pixels = canvas->pixels[block];
		ptrdiff_t is_split = samples > 1 ? canvas->is_split[block] : 0;
		vi spread[PARTS];
		if (coverage == full_coverage(samples) && !is_split) {
			unrolled (part, PARTS) {
				vi over = vi_load(colors + part * LANES);
				vi_store(pixels + part * LANES,
					blend ? pixels_blend(vi_load(pixels + part * LANES), over) : over | OPAQUE_BLACK);
			}
			colors += BLOCK_PIXELS;
			continue;
		}
		unsigned covered = samples > 1 ? covered_pixels(coverage) : (unsigned)coverage;
		unrolled (part, PARTS) {
			unsigned bits = covered >> part * LANES & ALL_LANES;
			spread[part] = vi_permute(vi_load(colors), vorder_expand(bits));
			colors += lanes_count(bits);
		}
		// A block that was not split starts each sample from the first. A branch would be a toss-up.
		int32_t *rest = canvas->samples[block][0];
		const int32_t *starts[] = { pixels, rest }, *from = starts[is_split];
		unrolled (sample, samples - 1) {
			draw_sample(rest + sample * BLOCK_PIXELS, from + sample * BLOCK_PIXELS * is_split, spread,
				coverage, sample + 1, blend);
		}
		draw_sample(pixels, pixels, spread, coverage, 0, blend);
		if (samples > 1) {
			canvas->is_split[block] = true;
		}
	}
}

void canvas_draw(struct canvas *canvas, const struct patch *patches, const struct patch *end,
	const int32_t *colors, int samples, bool blend) {
	if (samples == 1 && blend) {
		draw_as(canvas, patches, end, colors, 1, true);
	} else if (samples == 1) {
		draw_as(canvas, patches, end, colors, 1, false);
	} else if (blend) {
		draw_as(canvas, patches, end, colors, MAX_SAMPLES, true);
	} else {
		draw_as(canvas, patches, end, colors, MAX_SAMPLES, false);
	}
}
