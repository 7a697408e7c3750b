#include "raster/tables.h"

#define RANK(bits, lane) __builtin_popcount((bits) & ((1 << (lane)) - 1))
#define COMPRESS_LANE(bits, lane) ((uint64_t)((bits) >> (lane)&1) * (lane) << 8 * RANK(bits, lane))
#define EXPAND_LANE(bits, lane) ((uint64_t)RANK(bits, lane) << 8 * (lane))
#define EIGHT_LANES(f, bits) \
	(f(bits, 0) | f(bits, 1) | f(bits, 2) | f(bits, 3) | f(bits, 4) | f(bits, 5) | f(bits, 6) | f(bits, 7))
#define COMPRESS(bits) EIGHT_LANES(COMPRESS_LANE, bits)
#define EXPAND(bits) EIGHT_LANES(EXPAND_LANE, bits)

#define BYTES_AT(order, lane) LANE_BYTES((order) >> 8 * (lane)&3)
#define BYTES(order) \
	{ BYTES_AT(order, 0), BYTES_AT(order, 1), BYTES_AT(order, 2), BYTES_AT(order, 3) }
#define COMPRESS_BYTES(bits) BYTES(COMPRESS(bits))
#define EXPAND_BYTES(bits) BYTES(EXPAND(bits))

#define FROM_4(f, n) f(n), f((n) + 1), f((n) + 2), f((n) + 3)
#define FROM_16(f, n) FROM_4(f, n), FROM_4(f, (n) + 4), FROM_4(f, (n) + 8), FROM_4(f, (n) + 12)
#define FROM_64(f, n) FROM_16(f, n), FROM_16(f, (n) + 16), FROM_16(f, (n) + 32), FROM_16(f, (n) + 48)
#define ALL_256(f) FROM_64(f, 0), FROM_64(f, 64), FROM_64(f, 128), FROM_64(f, 192)

const uint64_t compress_lanes[256] = { ALL_256(COMPRESS) };
const uint64_t expand_lanes[256] = { ALL_256(EXPAND) };
const uint32_t compress_bytes[16][4] = { FROM_16(COMPRESS_BYTES, 0) };
const uint32_t expand_bytes[16][4] = { FROM_16(EXPAND_BYTES, 0) };

#define PIXEL_X(n) (((n) >> 4 << 2) + ((n)&3))
#define PIXEL_Y(n) ((n) >> 2)
#define COORDINATES(f, block) \
	{ \
		{ FROM_16(f, 16 * (block)) }, { \
			FROM_16(f, 16 * (block)) \
		} \
	}
#define FOUR_BLOCKS(f, n) \
	COORDINATES(f, n), COORDINATES(f, (n) + 1), COORDINATES(f, (n) + 2), COORDINATES(f, (n) + 3)
#define ALL_BLOCKS(f) FOUR_BLOCKS(f, 0), FOUR_BLOCKS(f, 4), FOUR_BLOCKS(f, 8), FOUR_BLOCKS(f, 12)

const struct block_coordinates block_columns[16] = { ALL_BLOCKS(PIXEL_X) };
const struct block_coordinates block_rows[16] = { ALL_BLOCKS(PIXEL_Y) };
