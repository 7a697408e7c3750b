// Adds to a layout's runs. These fail when out of memory.
#pragma once

#include "text/layout.h"

// `model` is a run without stamps.
bool runs_add_glyph(struct text_layout *layout, const struct run *model, struct stamp stamp);
bool runs_add_stripe(struct text_layout *layout, const struct run *model, struct bounds bounds);
// From the ems of a run's glyphs.
struct matrix run_matrix(const struct run *run);
// The same for one of them, in its place.
struct matrix stamp_matrix(const struct stamp *stamp, const struct run *run);
