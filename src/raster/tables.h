// Constant vectors that are quicker to load than to compute.
#pragma once

#include <stdint.h>

// Shuffles that compress and expand lanes, indexed by a bit for each lane.
// For eight lanes: a byte for each, that holds the lane to take.
extern const uint64_t compress_lanes[256], expand_lanes[256];
// For four lanes: a byte for each byte, that holds the byte to take.
extern const uint32_t compress_bytes[16][4], expand_bytes[16][4];

#define LANE_BYTES(lane) (0x04040404 * (lane) + 0x03020100)
// How many of four bits are set. The oldest CPUs have no instruction for it.
#define COUNT_OF_FOUR(bits) ((int)(0x4332322132212110 >> 4 * (bits)&15))

// The x of a block's pixels in a tile, by the block's column, and their y by its row.
struct block_coordinates {
	_Alignas(64) int32_t whole[16];
	float real[16];
};

extern const struct block_coordinates block_columns[16], block_rows[16];
