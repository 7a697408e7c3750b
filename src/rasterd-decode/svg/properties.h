// The CSS properties that matter to a drawing. Values stay text, and only valid ones are declared.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum svg_property {
	// Inherited. Those up to SVG_MARKER_END paint, so a clipping path has no use for them.
	SVG_FILL,
	SVG_STROKE,
	SVG_FILL_OPACITY,
	SVG_STROKE_OPACITY,
	SVG_FILL_RULE,
	SVG_STROKE_WIDTH,
	SVG_STROKE_LINECAP,
	SVG_STROKE_LINEJOIN,
	SVG_STROKE_MITERLIMIT,
	SVG_STROKE_DASHARRAY,
	SVG_STROKE_DASHOFFSET,
	SVG_SHAPE_RENDERING,
	SVG_PAINT_ORDER,
	SVG_MARKER_START,
	SVG_MARKER_MID,
	SVG_MARKER_END,
	SVG_CLIP_RULE,
	SVG_COLOR,
	SVG_COLOR_INTERPOLATION_FILTERS,
	SVG_VISIBILITY,
	SVG_IMAGE_RENDERING,
	SVG_FONT_FAMILY,
	SVG_FONT_SIZE,
	SVG_FONT_STYLE,
	SVG_FONT_WEIGHT,
	SVG_LETTER_SPACING,
	SVG_TEXT_ANCHOR,
	SVG_TEXT_DECORATION,
	SVG_DIRECTION,
	SVG_DOMINANT_BASELINE,
	SVG_WHITE_SPACE,
	SVG_LANGUAGE,
	// Not inherited.
	SVG_DISPLAY,
	SVG_OPACITY,
	SVG_OVERFLOW,
	SVG_TRANSFORM,
	SVG_TRANSFORM_BOX,
	SVG_TRANSFORM_ORIGIN,
	SVG_CLIP_PATH,
	SVG_MASK,
	SVG_MASK_TYPE,
	SVG_FILTER,
	SVG_FLOOD_COLOR,
	SVG_FLOOD_OPACITY,
	SVG_STOP_COLOR,
	SVG_STOP_OPACITY,
	SVG_BASELINE_SHIFT,
	SVG_BACKGROUND_COLOR, // of the root
	SVG_PROPERTY_COUNT,
	SVG_FIRST_UNINHERITED = SVG_DISPLAY,
};

struct svg_declaration {
	enum svg_property property;
	const char *value;
	size_t length;
	bool is_important;
};

enum { SVG_MAX_LONGHANDS = 4 };

struct svg_document;

// Returns how many declarations `name: value` makes: none if it is unknown or invalid, and several if it is a
// shorthand. They point into `value`, which is trimmed, and which this may change.
// What is left out, and would have shown, is named as skipped.
size_t svg_declare(struct svg_document *document, const char *name, char *value,
	struct svg_declaration declarations[SVG_MAX_LONGHANDS]);
const char *svg_initial_value(enum svg_property property);

// Returns false if `value` is no font size.
bool svg_parse_font_size(const char *value, double inherited, double root, double *size);
// What follows the url(...) that `value` starts with, or NULL if it starts with none.
const char *svg_after_url(const char *value);
