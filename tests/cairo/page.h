// A second implementation of 2D scene files, on Cairo and PangoCairo. It shares only the reader of path data
// with src/. Paths, patterns and layouts are built once, as a program that cared for speed would.
//
// It runs once and exits: any error ends the program, and what is loaded is never freed.
#pragma once

#include <pango/pangocairo.h>

#include "oracle/values.h"

enum { MAX_DASHES = 8 };

struct box {
	double left, top, right, bottom;
};

struct paint {
	enum { PAINT_NONE, PAINT_COLOR, PAINT_GRADIENT } kind;
	vec4 color;
	cairo_pattern_t *gradient;
	bool is_in_box_units;
	double opacity;
};

// What a node takes from its parent.
struct style {
	struct paint fill, stroke;
	cairo_fill_rule_t fill_rule;
	cairo_line_cap_t cap;
	cairo_line_join_t join;
	double stroke_width, miter_limit, dashes[MAX_DASHES], dash_offset;
	int dash_count;
	double font_size;
	bool is_bold;
};

enum property { POSITION, ROTATION, SCALE, OPACITY, PROPERTY_COUNT };

struct track {
	double from[2], to[2];
	double duration; // 0 if the property keeps its value
	bool repeats;
};

struct node {
	struct node *children;
	size_t child_count;
	struct track tracks[PROPERTY_COUNT];
	double size[2], origin[2], shear[2];
	cairo_matrix_t transform;
	struct style style;
	cairo_path_t *clip; // or NULL
	cairo_fill_rule_t clip_rule;

	// At most one of these.
	cairo_path_t *path;
	PangoLayout *layout;
	cairo_pattern_t *image;
	struct box bounds; // of the path
	bool has_inside;
};

struct page {
	vec4 background;
	double size[2];
	struct node root;
};

// page.c. Reading a property takes it out of its object, so that what is left is known to be unsupported.
struct page *page_load(const char *path);
json_t *take(json_t *object, const char *key);
// These leave `out` alone, or return `otherwise`, when there is no such key. One number stands for all.
void take_numbers(json_t *object, const char *key, double *out, size_t count);
int take_choice(json_t *object, const char *key, const char *const choices[], int otherwise);
cairo_matrix_t take_transform(json_t *object);
void refuse_the_rest(json_t *object);

// style.c
void style_read(struct style *style, json_t *object);
cairo_fill_rule_t take_fill_rule(json_t *object, const char *key, cairo_fill_rule_t otherwise);

// shapes.c
cairo_path_t *shape_read(struct node *node, const char *type, json_t *object);
cairo_path_t *clip_read(const json_t *clip, const struct node *node, json_t *object);

// text.c
PangoLayout *text_read(const struct node *node, json_t *object);
// Sets the path to the glyphs' outlines, with baselines on whole pixels where they are level.
void text_trace(cairo_t *cairo, PangoLayout *layout);

// draw.c
enum quality {
	QUALITY_FAST, // with Cairo's glyph cache, which rounds positions to whole pixels in version 1.16
	QUALITY_EXACT, // glyphs are outlines, and what is clipped is first drawn whole
};
void page_draw(const struct page *page, cairo_surface_t *surface, double time, enum quality quality);
