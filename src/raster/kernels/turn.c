#include "raster/kernels/turn.h"

enum { LAST = TILE_SIZE - 1, PATTERN_SIZE = 4 };

static void turn_half(int32_t *restrict to, const int32_t *restrict from) {
	const vorder backwards = vorder_from_lanes(LANES - 1 - vi_lanes());
	for (int y = 0; y < TILE_SIZE; y++) {
		const int32_t *row_end = from + (TILE_SIZE - y) * TILE_SIZE;
		unrolled (i, TILE_SIZE / LANES) {
			vi_store(
				to + y * TILE_SIZE + i * LANES, vi_permute(vi_load(row_end - (i + 1) * LANES), backwards));
		}
	}
}

// Four columns at a time become four rows.
INLINE void turn_quarter(int32_t *restrict to, const int32_t *restrict from, bool is_clockwise) {
	for (int column = 0; column < TILE_SIZE; column += 4) {
		unrolled (part, TILE_SIZE / LANES) {
			const void *rows[LANES];
			unrolled (lane, LANES) {
				const int x = part * LANES + lane;
				rows[lane] = from + (is_clockwise ? LAST - x : x) * TILE_SIZE;
			}
			vi columns[4];
			vi_gather_records(rows, column * sizeof(*from), columns);
			unrolled (i, 4) {
				const ptrdiff_t y = is_clockwise ? column + i : LAST - column - i;
				vi_store(to + y * TILE_SIZE + part * LANES, columns[i]);
			}
		}
	}
}

void turn_tile(int32_t *restrict to, const int32_t *restrict from, enum raster_rotation rotation) {
	if (rotation == RASTER_ROTATE_90) {
		turn_quarter(to, from, true);
	} else if (rotation == RASTER_ROTATE_270) {
		turn_quarter(to, from, false);
	} else {
		turn_half(to, from);
	}
}

// Bayer's matrix, from 0 to 7, for twice LANES pixels of a row.
INLINE vus find_thresholds(int x, int y) {
	const vus mixed = ((vus)vs_pair(2 * vi_lanes(), 2 * vi_lanes() + 1) + (uint16_t)x) ^ (uint16_t)y;
	return (mixed & 1) << 2 | (uint16_t)((y & 1) << 1) | (mixed & 2) >> 1;
}

// A display widens five bits to eight by repeating the top three. 31 * (level + 1) / 32 undoes that exactly,
// so no threshold moves such a level. Likewise for six bits.
INLINE vi dither(vi first, vi second, vus thresholds) {
	const vu evens = (vu)vi_evens(first, second), odds = (vu)vi_odds(first, second);
	const vi green_blue = (vi)((evens & 0xffff) | odds << 16);
	const vi alpha_red = (vi)(evens >> 16 | (odds & 0xffff0000));
	const vus five = thresholds * 32 + 31, six = (thresholds >> 1) * 64 + 63;
	const vus red = (vus)vs_weigh_bytes(alpha_red, vi_splat(0x001f001f)) + five;
	const vus green = (vus)vs_weigh_bytes(green_blue, vi_splat(0x3f003f00)) + six;
	const vus blue = (vus)vs_weigh_bytes(green_blue, vi_splat(0x001f001f)) + five;
	return vi_unweave((vi)((red << 3 & 0xf800) | (green >> 3 & 0x07e0) | blue >> 8));
}

void dither_rows(
	uint16_t *restrict to, const int32_t *restrict from, ptrdiff_t stride, int count, int x, int y) {
	for (int phase = 0; phase < PATTERN_SIZE; phase++) {
		const vus thresholds = find_thresholds(x, y + phase);
		for (ptrdiff_t row = phase; row < count; row += PATTERN_SIZE) {
			unrolled (i, TILE_SIZE / (2 * LANES)) {
				const int32_t *pixels = from + row * stride + 2 * i * LANES;
				const vi packed = dither(vi_load(pixels), vi_load(pixels + LANES), thresholds);
				memcpy(to + row * TILE_SIZE + 2 * i * LANES, &packed, sizeof(packed));
			}
		}
	}
}
