// The small languages inside SVG's attributes. A function that takes `const char **` moves past what it read.
#pragma once

#include <stdbool.h>

#include "vector/matrix.h"

#define SVG_SPACES " \t\r\n\f"

// What relative units are shares of.
struct svg_scale {
	double font_size, root_font_size;
	struct point viewport, root_viewport;
};

enum svg_axis { SVG_ACROSS, SVG_DOWN, SVG_DIAGONAL };

// Cuts the white space off both ends, in place.
char *svg_trim(char *text);
// Whether `word` is one of the space-separated `words`.
bool svg_has_word(const char *words, const char *word);

// These pass over white space in front, and the last two over a comma behind.
bool svg_take(const char **text, const char *word);
bool svg_take_number(const char **text, double *number);
bool svg_take_length(const char **text, const struct svg_scale *scale, enum svg_axis axis, double *length);

// These read all of `text`, which may be NULL, and leave the result alone if they fail.
bool svg_parse_number(const char *text, double *number);
bool svg_parse_length(const char *text, const struct svg_scale *scale, enum svg_axis axis, double *length);
// A number or a percentage, clamped to 0..1.
bool svg_parse_share(const char *text, double *share);
bool svg_parse_degrees(const char *text, double *degrees);
bool svg_parse_transform(const char *text, struct matrix *matrix);
bool svg_parse_view_box(const char *text, struct bounds *box);

struct svg_aspect {
	bool stretches, slices;
	struct point alignment; // in 0..1
};

// Reads preserveAspectRatio.
struct svg_aspect svg_parse_aspect(const char *text);
struct matrix svg_fit(struct bounds view_box, struct svg_aspect aspect, struct bounds viewport);

static inline struct bounds svg_box(double x, double y, double width, double height) {
	return (struct bounds){ x, y, x + width, y + height };
}

static inline struct point svg_size(struct bounds box) {
	return (struct point){ box.right - box.left, box.bottom - box.top };
}

static inline bool svg_has_area(struct bounds box) {
	return box.left < box.right && box.top < box.bottom;
}

// From the unit square to the box.
static inline struct matrix svg_box_units(struct bounds box) {
	return (struct matrix){ .a = svg_size(box).x, .d = svg_size(box).y, .e = box.left, .f = box.top };
}
