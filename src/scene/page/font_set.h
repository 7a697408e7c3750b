// The fonts of a layer. A set never changes: an edit makes another, and lays the text out again.
#pragma once

#include "scene/page/edit.h"

struct text_fonts;

// Adds or replaces those of a scene's `fonts`, and drops those of an array of names. Both may be NULL.
bool font_set_edit(const struct edit *edit, json_t *added, const json_t *dropped);
// Lends those of the reader's layer, as far as the transaction has come. They may be NULL.
bool font_set_find(const struct edit *edit, struct text_fonts **fonts);
// The same for a caller that has a reference to what the layer's slot held.
struct text_fonts *font_set_fonts(const void *set);

extern const struct property_table font_file_table;
