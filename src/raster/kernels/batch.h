// A batch of places on surfaces, vertices or fragments, that passes through the shading stages as arrays.
#pragma once

#include "raster/kernels/color.h"

enum {
	BATCH_SIZE = 256,
	BATCH_ROOM = BATCH_SIZE + 2 * BLOCK_PIXELS,
	BATCH_VECTORS = BATCH_ROOM / LANES,
	LEVEL_BITS = 15, // in the fraction of a mip level
};

enum attribute {
	ATTRIBUTE_UV,
	ATTRIBUTE_COLOR = ATTRIBUTE_UV + 2,
	ATTRIBUTE_ALPHA = ATTRIBUTE_COLOR + 3,
	ATTRIBUTE_NORMAL, // in eye space, like the position
	ATTRIBUTE_POSITION = ATTRIBUTE_NORMAL + 3,
	ATTRIBUTE_UV2 = ATTRIBUTE_POSITION + 3,
	ATTRIBUTE_W = ATTRIBUTE_UV2 + 2,
	ATTRIBUTE_OBJECT, // of a vertex: its position in the mesh's own space
	ATTRIBUTE_COUNT = ATTRIBUTE_OBJECT + 3,
};

// The colours that multiply a texture: the bits of each half of a struct channels.
struct tints {
	ALIGNED float halves[2][BATCH_ROOM];
};

struct batch {
	int count; // whole vectors of places
	ALIGNED float values[ATTRIBUTE_COUNT][BATCH_ROOM];
	float scale[BATCH_ROOM]; // one over the divisor
	int32_t mip_level[BATCH_ROOM];

	struct tints *tints;
	ALIGNED int32_t colors[BATCH_ROOM];
};

INLINE void batch_load(const struct batch *batch, int attribute, int count, size_t place, vf *values) {
	unrolled (i, count) {
		values[i] = vf_load(batch->values[attribute + i] + place);
	}
}

INLINE void batch_store(struct batch *batch, int attribute, int count, size_t place, const vf *values) {
	unrolled (i, count) {
		vf_store(batch->values[attribute + i] + place, values[i]);
	}
}

// A finished colour is a tint if a texture is still to multiply it, and else a pixel.
INLINE float color_one(bool textured) {
	return textured ? FRACTION_ONE : 255;
}

INLINE void batch_store_channels(
	struct batch *batch, struct tints *tints, size_t place, struct channels color, bool textured) {
	if (textured) {
		vf_store(tints->halves[0] + place, (vf)color.blue_red);
		vf_store(tints->halves[1] + place, (vf)color.green_alpha);
	} else {
		vi_store(batch->colors + place, channels_pack(color));
	}
}

// Three values for each place, as the lighting stages keep them.
struct triples {
	vf at[3][BATCH_VECTORS];
};

INLINE void triples_load(const struct triples *triples, size_t vector, vf values[3]) {
	unrolled (i, 3) {
		values[i] = triples->at[i][vector];
	}
}

INLINE void triples_store(struct triples *triples, size_t vector, const vf values[3]) {
	unrolled (i, 3) {
		triples->at[i][vector] = values[i];
	}
}
