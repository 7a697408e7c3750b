// One face of a font at one weight and slant, and its glyphs as plain data. Lengths are in ems, with y down.
#pragma once

#include <hb.h>

#include "base/shared.h"
#include "raster/page/paint.h"
#include "vector/path.h"

struct glyph_layer {
	struct glyph *glyph;
	bool has_color; // else it takes the text's
	float color[4];
};

// Immutable, and alive as long as its face. It is an outline, a stack of layers, or an image.
struct glyph {
	uint64_t serial; // never used twice, unlike its address
	struct bounds bounds;
	struct path path;
	struct array layers; // of struct glyph_layer, from the bottom
	struct raster_image *image; // fills the path
	struct matrix image_matrix; // from its pixels
};

// What is made up for a family that lacks a bold or an italic.
struct synthesis {
	bool is_bold;
	double slant;
};

struct stripe {
	float top, thickness;
};

struct face {
	struct shared shared;
	hb_font_t *font;
	struct synthesis synthesis;
	float unit; // of the font's positions
	float ascent, descent; // each with half of the gap between lines
	float space;
	struct stripe underline, strikethrough;
	size_t memory; // roughly, in bytes
	struct FT_LibraryRec_ *library;
	struct FT_FaceRec_ *outlines; // NULL if FreeType cannot read the font
	struct glyph **glyphs; // by index; NULL until asked for, except the first
	unsigned glyph_count;
};

// Glyph 0 stands for a missing character, and is a box with this advance.
#define MISSING_GLYPH_ADVANCE 0.6F

// Returns NULL when out of memory.
struct face *face_create(hb_font_t *font, struct synthesis synthesis);
bool face_matches(const struct face *face, hb_font_t *font, struct synthesis synthesis);
// For one thread at a time. Returns NULL when out of memory.
const struct glyph *face_glyph(struct face *face, unsigned index);

// These keep an array of references to faces. Holding one twice does nothing; it fails when out of memory.
bool faces_hold(struct array *faces, struct face *face);
void faces_release(struct array *faces);
