#include "text/face.h"

#include <freetype/ftmm.h>
#include <hb-ot.h>
#include <stdlib.h>
#include <string.h>

#include "base/util.h"
#include "text/glyph.h"

enum { MAX_AXES = 64, FREETYPE_MEMORY = 128 << 10 };

static void face_destroy(void *object) {
	struct face *face = object;
	for (unsigned i = 0; face->glyphs && i < face->glyph_count; i++) {
		glyph_destroy(face->glyphs[i]);
	}
	free(face->glyphs);
	FT_Done_FreeType(face->library);
	hb_font_destroy(face->font);
	free(face);
}

static float metric(const struct face *face, hb_ot_metrics_tag_t tag) {
	hb_position_t position;
	hb_ot_metrics_get_position_with_fallback(face->font, tag, &position);
	return position * face->unit;
}

static void measure(struct face *face) {
	int scale;
	hb_font_get_scale(face->font, &scale, NULL);
	face->unit = 1.0F / MAX(scale, 1);
	hb_font_extents_t extents;
	hb_font_get_extents_for_direction(face->font, HB_DIRECTION_LTR, &extents);
	face->ascent = (extents.line_gap / 2.0F + extents.ascender) * face->unit;
	face->descent = (extents.line_gap / 2.0F - extents.descender) * face->unit;
	hb_codepoint_t space = 0;
	hb_font_get_nominal_glyph(face->font, ' ', &space);
	face->space = hb_font_get_glyph_h_advance(face->font, space) * face->unit;
	face->underline.top = -metric(face, HB_OT_METRICS_TAG_UNDERLINE_OFFSET);
	face->underline.thickness = metric(face, HB_OT_METRICS_TAG_UNDERLINE_SIZE);
	face->strikethrough.top = -metric(face, HB_OT_METRICS_TAG_STRIKEOUT_OFFSET);
	face->strikethrough.thickness = metric(face, HB_OT_METRICS_TAG_STRIKEOUT_SIZE);
}

static void copy_variation(struct face *face) {
	unsigned count;
	const int *normalized = hb_font_get_var_coords_normalized(face->font, &count);
	FT_Fixed coordinates[MAX_AXES];
	count = MIN(count, MAX_AXES);
	for (unsigned i = 0; i < count; i++) {
		coordinates[i] = normalized[i] * 4; // from 2.14 to 16.16
	}
	if (count > 0) {
		FT_Set_Var_Blend_Coordinates(face->outlines, count, coordinates);
	}
}

// FreeType reads the bytes that HarfBuzz has mapped, so the file need not be there any more.
static bool open_outlines(struct face *face) {
	hb_face_t *source = hb_font_get_face(face->font);
	hb_blob_t *file = hb_face_reference_blob(source);
	unsigned size;
	const FT_Byte *bytes = (const FT_Byte *)hb_blob_get_data(file, &size);
	hb_blob_destroy(file);
	FT_Long index = hb_face_get_index(source) & 0xffff; // the rest names an instance of a variable font
	FT_Error failure = FT_New_Memory_Face(face->library, bytes, size, index, &face->outlines);
	if (failure) {
		face->outlines = NULL;
		return failure != FT_Err_Out_Of_Memory;
	}
	copy_variation(face);
	glyph_choose_size(face->outlines);
	return true;
}

struct face *face_create(hb_font_t *font, struct synthesis synthesis) {
	struct face *face = calloc(1, sizeof(*face));
	if (!face) {
		return NULL;
	}
	face->shared.destroy = face_destroy;
	face->font = hb_font_reference(font);
	face->synthesis = synthesis;
	face->glyph_count = MAX(hb_face_get_glyph_count(hb_font_get_face(font)), 1);
	face->glyphs = calloc(face->glyph_count, sizeof(*face->glyphs));
	face->memory = FREETYPE_MEMORY + face->glyph_count * sizeof(*face->glyphs);
	if (!face->glyphs || FT_Init_FreeType(&face->library) || !open_outlines(face) || !face_glyph(face, 0)) {
		face_destroy(face);
		return NULL;
	}
	measure(face);
	return face;
}

bool face_matches(const struct face *face, hb_font_t *font, struct synthesis synthesis) {
	if (hb_font_get_face(face->font) != hb_font_get_face(font) ||
		face->synthesis.is_bold != synthesis.is_bold || face->synthesis.slant != synthesis.slant) {
		return false;
	}
	unsigned own_count, count;
	const int *own = hb_font_get_var_coords_normalized(face->font, &own_count);
	const int *other = hb_font_get_var_coords_normalized(font, &count);
	return own_count == count && (count == 0 || memcmp(own, other, count * sizeof(*own)) == 0);
}

// A layer is only ever an outline, so that a font cannot nest them without end.
static bool add_layer(struct face *face, struct glyph *glyph, hb_ot_color_layer_t source) {
	struct glyph *outline = glyph_create(face, source.glyph);
	struct glyph_layer *layer = outline ? array_push(&glyph->layers, sizeof(*layer)) : NULL;
	if (!layer) {
		glyph_destroy(outline);
		return false;
	}
	hb_color_t color = 0;
	unsigned count = 1;
	hb_ot_color_palette_get_colors(hb_font_get_face(face->font), 0, source.color_index, &count, &color);
	*layer = (struct glyph_layer){
		.glyph = outline,
		.has_color = count == 1,
		.color = { hb_color_get_red(color) / 255.0F, hb_color_get_green(color) / 255.0F,
			hb_color_get_blue(color) / 255.0F, hb_color_get_alpha(color) / 255.0F },
	};
	return true;
}

static bool add_layers(struct face *face, struct glyph *glyph, unsigned index) {
	for (unsigned i = 0;; i++) {
		hb_ot_color_layer_t source;
		unsigned count = 1;
		hb_ot_color_glyph_get_layers(hb_font_get_face(face->font), index, i, &count, &source);
		if (count == 0) {
			return true;
		}
		if (!add_layer(face, glyph, source)) {
			return false;
		}
	}
}

const struct glyph *face_glyph(struct face *face, unsigned index) {
	index = index < face->glyph_count ? index : 0;
	if (!face->glyphs[index]) {
		struct glyph *glyph = glyph_create(face, index);
		if (glyph && index != 0 && !add_layers(face, glyph, index)) {
			glyph_destroy(glyph);
			return NULL;
		}
		face->glyphs[index] = glyph;
	}
	return face->glyphs[index];
}

bool faces_hold(struct array *faces, struct face *face) {
	struct face **held = faces->items;
	for (size_t i = faces->count; i-- > 0;) {
		if (held[i] == face) {
			return true;
		}
	}
	struct face **slot = array_push(faces, sizeof(*slot));
	if (slot) {
		*slot = shared_ref(face);
	}
	return slot;
}

void faces_release(struct array *faces) {
	struct face **held = faces->items;
	for (size_t i = 0; i < faces->count; i++) {
		shared_unref(held[i]);
	}
	array_finish(faces);
}
