// The pixels that a texture is made from: an image file, a frame of video, or raw bytes.
#pragma once

#include "decode/decode.h"
#include "scene/reading/property.h"

enum pixel_format {
	FORMAT_RGBA,
	FORMAT_RGB,
	FORMAT_LUMINANCE,
	FORMAT_LUMINANCE_ALPHA,
	FORMAT_ALPHA,
	FORMAT_INTENSITY
};

// Zeroed is empty. It lasts no longer than its reader.
struct texels {
	int size[3];
	const uint8_t *rgba;
	bool is_video;
	uint8_t *converted; // one of these two may hold the pixels
	struct decoded_file image;
};

static inline uint64_t texels_bytes(const int size[3]) {
	return (uint64_t)size[0] * size[1] * size[2] * 4;
}

// After either, even if it fails, the texels need finishing.
bool texels_decode(
	struct reader *reader, const struct place *place, const json_t *src, struct texels *texels);
// Their size has been set.
bool texels_read(struct reader *reader, const struct place *place, json_t *json, enum pixel_format format,
	struct texels *texels);
// Gives memory for as many as their size says, or NULL.
uint8_t *texels_make_room(struct reader *reader, const struct place *place, struct texels *texels);
void texels_finish(struct texels *texels);
