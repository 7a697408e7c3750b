// The fonts that a layout can use: the system's, and a scene's own files.
#pragma once

#include "text/face.h"
#include "text/pango.h"
#include "text/text.h"

// The system's alone.
struct text_fonts *fonts_of_system(void);

// Starts Pango if need be. Its context, the calls below and face_glyph() are the caller's until it unlocks.
PangoContext *fonts_lock(struct text_fonts *fonts, struct error *error);
void fonts_unlock(struct text_fonts *fonts);

// Every font has the same size for Pango, whose search for each new one takes milliseconds.
PangoFontDescription *fonts_describe(const struct text_fonts *fonts, const struct text_style *style);
// Borrowed. Returns NULL when out of memory.
struct face *fonts_face(struct text_fonts *fonts, PangoFont *font);
