#include "rasterd-decode/image/packer.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

enum { SLOT_BITS = 11, SLOTS = 1 << SLOT_BITS };

// The one that is being filled. Its colours are in the output, and here in a hash table.
struct palette {
	uint8_t *colors; // NULL until the first
	unsigned count;
	uint32_t slot_colors[SLOTS];
	uint16_t slot_numbers[SLOTS]; // counted from 1; 0 is a free slot
};

struct packer {
	uint32_t width, height;
	struct output_frames output;
	struct raster_packed_row *next_row;
	uint8_t *previous; // the last frame, as it came
	uint32_t *pixels; // of the row in hand
	uint8_t *indices; // likewise
	struct palette palette;
};

struct packer *packer_create(uint32_t width, uint32_t height, struct output_frames output) {
	struct packer *packer = output_require(calloc(1, sizeof(*packer)));
	packer->width = width;
	packer->height = height;
	packer->output = output;
	packer->next_row = output.rows;
	packer->previous = output_require(calloc((size_t)width * height, 4));
	packer->pixels = output_require(calloc(width, 4));
	packer->indices = output_require(malloc(width));
	*output.is_opaque = true;
	return packer;
}

// Returns -1 if the palette lacks the colour, and is full.
static int palette_index(struct palette *palette, uint32_t color) {
	uint32_t slot = color * UINT32_C(0x9e3779b1) >> (32 - SLOT_BITS);
	while (palette->slot_numbers[slot] && palette->slot_colors[slot] != color) {
		slot = (slot + 1) % SLOTS;
	}
	if (!palette->slot_numbers[slot] && palette->count < RASTER_PALETTE_COLORS) {
		memcpy(palette->colors + palette->count * sizeof(color), &color, sizeof(color));
		palette->slot_colors[slot] = color;
		palette->slot_numbers[slot] = (uint16_t)++palette->count;
	}
	return palette->slot_numbers[slot] - 1;
}

static void palette_empty(struct palette *palette) {
	palette->count = 0;
	memset(palette->slot_numbers, 0, sizeof(palette->slot_numbers));
}

static bool index_row(struct packer *packer) {
	for (uint32_t x = 0; x < packer->width; x++) {
		const int index = palette_index(&packer->palette, packer->pixels[x]);
		if (index < 0) {
			return false;
		}
		packer->indices[x] = (uint8_t)index;
	}
	return true;
}

// A row that overflows the palette starts another. If it overflows that too, the next row may have it.
static bool find_palette(struct packer *packer) {
	struct palette *palette = &packer->palette;
	if (palette->count > 0 && index_row(packer)) {
		return true;
	}
	if (palette->count > 0 || !palette->colors) {
		palette->colors = output_extend(RASTER_PALETTE_COLORS * sizeof(uint32_t));
		palette_empty(palette);
	}
	const bool fits = index_row(packer);
	if (!fits) {
		palette_empty(palette);
	}
	return fits;
}

static uint32_t offset_of(const struct packer *packer, const void *bytes) {
	return (uint32_t)((const uint8_t *)bytes - packer->output.rgba);
}

static uint32_t store(const struct packer *packer, const void *bytes, size_t size) {
	return offset_of(packer, memcpy(output_extend(size), bytes, size));
}

static struct raster_packed_row pack_row(struct packer *packer) {
	if (find_palette(packer)) {
		return (struct raster_packed_row){ store(packer, packer->indices, packer->width),
			offset_of(packer, packer->palette.colors) };
	}
	return (struct raster_packed_row){ store(packer, packer->pixels, (size_t)packer->width * 4), 0 };
}

static bool is_row_opaque(const struct packer *packer) {
	uint32_t common = UINT32_MAX;
	for (uint32_t x = 0; x < packer->width; x++) {
		common &= packer->pixels[x];
	}
	return le32toh(common) >> 24 == 0xff;
}

void packer_add_frame(struct packer *packer, const uint8_t *rgba, const struct profile *profile) {
	const size_t pitch = (size_t)packer->width * 4;
	const bool is_first = packer->next_row == packer->output.rows;
	for (size_t at = 0; at < packer->height * pitch; at += pitch) {
		struct raster_packed_row *row = packer->next_row++;
		if (!is_first && memcmp(packer->previous + at, rgba + at, pitch) == 0) {
			*row = *(row - packer->height);
			continue;
		}
		memcpy(packer->previous + at, rgba + at, pitch);
		profile_apply(profile, memcpy(packer->pixels, rgba + at, pitch), packer->width);
		*packer->output.is_opaque &= is_row_opaque(packer);
		if (is_first) {
			row->pixels = offset_of(packer, memcpy(packer->output.rgba + at, packer->pixels, pitch));
		} else {
			*row = pack_row(packer);
		}
	}
}
