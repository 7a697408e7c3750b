// A texture is immutable, unless it shows a node: then its `raster` is the frame's.
#pragma once

#include "scene/resource/texels.h"

enum texture_source { SOURCE_NONE, SOURCE_IMAGE, SOURCE_VIDEO, SOURCE_PIXELS, SOURCE_NODE };

// A choice that has not been made is UNCHOSEN.
struct texture_settings {
	uint32_t filter, min_filter, mag_filter;
	uint32_t wrap, wraps[3];
	enum pixel_format format;
	int size[3]; // zeros, for a node whose box gives it
	struct element *node; // or NULL
};

struct texture {
	struct shared shared;
	struct texture_settings settings;
	enum texture_source source;
	struct mipmaps *mipmaps; // those that were given, or NULL
	struct raster_texture *raster;
	struct mural *mural; // the frame's own
};

extern const struct property_table texture_table;

void *texture_read(struct reader *reader, const struct place *place, json_t *json, void *base);

// With its filters and wraps, and no pixels.
struct raster_texture_data texture_data(const struct texture *texture, const int size[3]);
