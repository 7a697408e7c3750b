#pragma once

#include <stdbool.h>

// Reads #hex, a CSS name, rgb(), hsl(), hwb(), device-cmyk(), hsv(), cmy() or cmyk().
// The result is in 0..1, alpha not premultiplied.
bool color_parse(const char *text, float rgba[4]);

// The CSS colour names, in alphabetical order; NULL past the last.
const char *color_name(unsigned index);
