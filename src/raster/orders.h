// Shuffles that compress and expand lanes, indexed by a bit for each lane.
#pragma once

#include <stdint.h>

// For eight lanes: a byte for each, that holds the lane to take.
extern const uint64_t compress_lanes[256], expand_lanes[256];
// For four lanes: a byte for each byte, that holds the byte to take.
extern const uint32_t compress_bytes[16][4], expand_bytes[16][4];

#define LANE_BYTES(lane) (0x04040404 * (lane) + 0x03020100)
// How many of four bits are set. The oldest CPUs have no instruction for it.
#define COUNT_OF_FOUR(bits) ((int)(0x4332322132212110 >> 4 * (bits)&15))
