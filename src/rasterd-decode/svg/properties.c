#include "rasterd-decode/svg/properties.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/color.h"
#include "base/util.h"
#include "rasterd-decode/svg/document.h"
#include "rasterd-decode/svg/values.h"

static const struct svg_scale any_scale = { 1, 1, { 1, 1 }, { 1, 1 } };

const char *svg_after_url(const char *value) {
	const char *end = svg_take(&value, "url(") ? strchr(value, ')') : NULL;
	return end ? end + 1 + strspn(end + 1, SVG_SPACES) : NULL;
}

bool svg_parse_font_size(const char *value, double inherited, double root, double *size) {
	const struct {
		const char *name;
		double size;
	} names[] = { { "xx-small", 9 }, { "x-small", 10 }, { "small", 13 }, { "medium", 16 }, { "large", 18 },
		{ "x-large", 24 }, { "xx-large", 32 }, { "smaller", inherited / 1.2 },
		{ "larger", inherited * 1.2 } };
	for (size_t i = 0; i < LENGTH(names); i++) {
		if (strcasecmp(value, names[i].name) == 0) {
			*size = names[i].size;
			return true;
		}
	}
	struct svg_scale scale = { inherited, root, .viewport.x = inherited };
	return *value != '-' && svg_parse_length(value, &scale, SVG_ACROSS, size);
}

static bool is_any(const char *value) {
	return *value && !strstr(value, "var(");
}

static bool is_color(const char *value) {
	float rgba[4];
	return color_parse(value, rgba) || strcasecmp(value, "currentcolor") == 0;
}

static bool is_paint(const char *value) {
	const char *fallback = svg_after_url(value);
	return fallback ? !*fallback || strcmp(fallback, "none") == 0 || is_color(fallback) : is_color(value);
}

static bool is_url(const char *value) {
	return svg_after_url(value);
}

static bool is_share(const char *value) {
	double share;
	return svg_parse_share(value, &share);
}

static bool is_length(const char *value) {
	double length;
	return svg_parse_length(value, &any_scale, SVG_ACROSS, &length);
}

static bool is_width(const char *value) {
	return *value != '-' && is_length(value);
}

static bool is_widths(const char *value) {
	double length = -1;
	while (svg_take_length(&value, &any_scale, SVG_ACROSS, &length) && length >= 0) {
	}
	return length >= 0 && !*value;
}

static bool is_at_least_one(const char *value) {
	double number;
	return svg_parse_number(value, &number) && number >= 1;
}

static bool is_font_size(const char *value) {
	double size;
	return svg_parse_font_size(value, 1, 1, &size);
}

static bool is_transform(const char *value) {
	struct matrix matrix;
	return svg_parse_transform(value, &matrix);
}

static const struct property {
	const char *name, *initial, *other_keywords;
	bool (*accepts)(const char *value);
} properties[SVG_PROPERTY_COUNT] = {
	[SVG_FILL] = { "fill", "black", "none context-fill context-stroke", is_paint },
	[SVG_STROKE] = { "stroke", "none", "context-fill context-stroke", is_paint },
	[SVG_FILL_OPACITY] = { "fill-opacity", "1", "", is_share },
	[SVG_STROKE_OPACITY] = { "stroke-opacity", "1", "", is_share },
	[SVG_FILL_RULE] = { "fill-rule", "nonzero", "evenodd", NULL },
	[SVG_STROKE_WIDTH] = { "stroke-width", "1", "", is_width },
	[SVG_STROKE_LINECAP] = { "stroke-linecap", "butt", "round square", NULL },
	[SVG_STROKE_LINEJOIN] = { "stroke-linejoin", "miter", "round bevel", NULL },
	[SVG_STROKE_MITERLIMIT] = { "stroke-miterlimit", "4", "", is_at_least_one },
	[SVG_STROKE_DASHARRAY] = { "stroke-dasharray", "none", "", is_widths },
	[SVG_STROKE_DASHOFFSET] = { "stroke-dashoffset", "0", "", is_length },
	[SVG_SHAPE_RENDERING] = { "shape-rendering", "auto", "optimizespeed crispedges geometricprecision",
		NULL },
	[SVG_PAINT_ORDER] = { "paint-order", "normal", "", is_any },
	[SVG_MARKER_START] = { "marker-start", "none", "", is_url },
	[SVG_MARKER_MID] = { "marker-mid", "none", "", is_url },
	[SVG_MARKER_END] = { "marker-end", "none", "", is_url },
	[SVG_CLIP_RULE] = { "clip-rule", "nonzero", "evenodd", NULL },
	[SVG_COLOR] = { "color", "black", "", is_color },
	[SVG_COLOR_INTERPOLATION_FILTERS] = { "color-interpolation-filters", "linearrgb", "auto srgb", NULL },
	[SVG_VISIBILITY] = { "visibility", "visible", "hidden collapse", NULL },
	[SVG_IMAGE_RENDERING] = { "image-rendering", "auto",
		"smooth optimizequality optimizespeed pixelated crisp-edges", NULL },
	[SVG_FONT_FAMILY] = { "font-family", "sans-serif", "", is_any },
	[SVG_FONT_SIZE] = { "font-size", "medium", "", is_font_size },
	[SVG_FONT_STYLE] = { "font-style", "normal", "italic oblique", NULL },
	[SVG_FONT_WEIGHT] = { "font-weight", "normal", "bold bolder lighter", is_at_least_one },
	[SVG_LETTER_SPACING] = { "letter-spacing", "normal", "", is_length },
	[SVG_TEXT_ANCHOR] = { "text-anchor", "start", "middle end", NULL },
	[SVG_TEXT_DECORATION] = { "text-decoration", "none", "", is_any },
	[SVG_DIRECTION] = { "direction", "ltr", "rtl", NULL },
	[SVG_DOMINANT_BASELINE] = { "dominant-baseline", "auto", "", is_any },
	[SVG_WHITE_SPACE] = { "white-space", "normal", "nowrap pre pre-wrap break-spaces", NULL },
	[SVG_LANGUAGE] = { "lang", "", "", is_any },
	[SVG_DISPLAY] = { "display", "inline", "none", is_any },
	[SVG_OPACITY] = { "opacity", "1", "", is_share },
	[SVG_OVERFLOW] = { "overflow", "hidden", "visible auto scroll clip", NULL },
	[SVG_TRANSFORM] = { "transform", "none", "", is_transform },
	[SVG_TRANSFORM_BOX] = { "transform-box", "view-box", "fill-box content-box", NULL },
	[SVG_TRANSFORM_ORIGIN] = { "transform-origin", "0 0", "", is_any },
	[SVG_CLIP_PATH] = { "clip-path", "none", "", is_any },
	[SVG_MASK] = { "mask", "none", "", is_any },
	[SVG_MASK_TYPE] = { "mask-type", "luminance", "alpha", NULL },
	[SVG_FILTER] = { "filter", "none", "", is_any },
	[SVG_FLOOD_COLOR] = { "flood-color", "black", "", is_color },
	[SVG_FLOOD_OPACITY] = { "flood-opacity", "1", "", is_share },
	[SVG_STOP_COLOR] = { "stop-color", "black", "", is_color },
	[SVG_STOP_OPACITY] = { "stop-opacity", "1", "", is_share },
	[SVG_BASELINE_SHIFT] = { "baseline-shift", "baseline", "sub super", is_length },
	[SVG_BACKGROUND_COLOR] = { "background-color", "transparent", "none", is_color },
};

static const char *const undrawn_properties[] = { "animation", "animation-name", "background-image", "clip",
	"color-interpolation", "font-feature-settings", "font-stretch", "font-variant", "font-variant-caps",
	"inline-size", "mask-image", "mix-blend-mode", "pathLength", "shape-inside", "text-shadow",
	"text-transform", "textLength", "vector-effect", "word-spacing", "writing-mode" };
static const char neutral_values[] =
	"none normal auto inherit initial 0 0px sRGB srgb lr lr-tb horizontal-tb";

const char *svg_initial_value(enum svg_property property) {
	return properties[property].initial;
}

// Keywords come out in lower case.
static size_t declare(enum svg_property property, char *value, struct svg_declaration *declaration) {
	const struct property *row = &properties[property];
	char lower[24] = { 0 };
	for (size_t i = 0; value[i] && i + 1 < sizeof(lower); i++) {
		lower[i] = (char)tolower((unsigned char)value[i]);
	}
	*declaration = (struct svg_declaration){ property, value, strlen(value), false };
	bool is_unset = strcmp(lower, "unset") == 0;
	if (strcmp(lower, "initial") == 0 || (is_unset && property >= SVG_FIRST_UNINHERITED)) {
		declaration->value = row->initial;
	} else if (is_unset || strcmp(lower, "inherit") == 0 ||
		(property == SVG_COLOR && strcmp(lower, "currentcolor") == 0)) {
		declaration->value = "inherit";
	} else if (strcmp(lower, row->initial) == 0 || svg_has_word(row->other_keywords, lower)) {
		memcpy(value, lower, declaration->length);
	} else {
		return row->accepts && row->accepts(value);
	}
	return 1;
}

// As in "italic bold 12px/1.5 Noto Sans, serif".
static size_t declare_font(char *value, struct svg_declaration declarations[SVG_MAX_LONGHANDS]) {
	declarations[0] = (struct svg_declaration){ .property = SVG_FONT_STYLE, .value = "normal" };
	declarations[1] = (struct svg_declaration){ .property = SVG_FONT_WEIGHT, .value = "normal" };
	for (char *word; (word = strtok_r(value, SVG_SPACES, &value));) {
		word[strcspn(word, "/")] = '\0';
		struct svg_declaration declaration;
		if (declare(SVG_FONT_WEIGHT, word, &declaration) || declare(SVG_FONT_STYLE, word, &declaration)) {
			declarations[declaration.property == SVG_FONT_WEIGHT] = declaration;
		} else if (declare(SVG_FONT_SIZE, word, &declarations[2])) {
			return declare(SVG_FONT_FAMILY, svg_trim(value), &declarations[3]) ? 4 : 0;
		}
	}
	return 0;
}

static size_t declare_markers(char *value, struct svg_declaration declarations[SVG_MAX_LONGHANDS]) {
	size_t count = 0;
	for (enum svg_property property = SVG_MARKER_START; property <= SVG_MARKER_END; property++) {
		count += declare(property, value, &declarations[count]);
	}
	return count;
}

static size_t name_if_none(struct svg_document *document, size_t count, const char *name, const char *value) {
	if (count == 0 && strstr(value, "var(")) {
		svg_skip(document, "CSS variables");
	} else if (count == 0 && *value) {
		svg_skip(document, "unknown values of %s", name);
	}
	return count;
}

size_t svg_declare(struct svg_document *document, const char *name, char *value,
	struct svg_declaration declarations[SVG_MAX_LONGHANDS]) {
	// A colour from a profile comes after its nearest in sRGB.
	char *profile_color = strstr(value, " icc-color(");
	if (profile_color) {
		*profile_color = '\0';
	}
	name = strcmp(name, "alignment-baseline") == 0 ? "dominant-baseline" : name;
	name = strcmp(name, "background") == 0 ? "background-color" : name;
	for (enum svg_property property = 0; property < SVG_PROPERTY_COUNT; property++) {
		if (strcasecmp(name, properties[property].name) == 0) {
			return name_if_none(document, declare(property, value, declarations), name, value);
		}
	}
	if (strcasecmp(name, "font") == 0) {
		return name_if_none(document, declare_font(value, declarations), name, value);
	}
	if (strcasecmp(name, "marker") == 0) {
		return name_if_none(document, declare_markers(value, declarations), name, value);
	}
	for (size_t i = 0; i < LENGTH(undrawn_properties); i++) {
		if (strcasecmp(name, undrawn_properties[i]) == 0 && !svg_has_word(neutral_values, value)) {
			svg_skip(document, "the property %s", undrawn_properties[i]);
		}
	}
	return 0;
}
