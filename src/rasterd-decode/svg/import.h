// Turns elements into nodes. Each function that returns JSON gives a new reference.
#pragma once

#include "rasterd-decode/svg/document.h"
#include "rasterd-decode/svg/values.h"
#include "vector/path.h"

#define SVG_GRADIENTS "linearGradient radialGradient"

struct svg_import {
	struct svg_document document;
	json_t *definitions; // nodes that are drawn only by a `use` or as a `mask`
	struct array attachments; // of struct decoded_attachment
	struct array instances; // use.c's
	size_t id_count, pattern_cost;
};

// An element where it is drawn: its computed style, and what it takes from its surroundings.
struct svg_context {
	struct svg_import *import;
	struct svg_document *document;
	struct svg_element *element;
	const struct svg_element *user; // the <use> that draws it, or NULL
	const struct svg_declaration *style[SVG_PROPERTY_COUNT]; // NULL is the initial value
	struct svg_scale scale;
	double font_weight;
	json_t *owner_paints[2]; // in a marker: the fill and the stroke of the shape that it is on
	int depth;
	bool is_copy; // it takes no id
	bool is_clip; // only its outline counts
};

// What an element has become.
struct svg_part {
	json_t *node; // NULL if it draws nothing
	struct bounds bounds; // of its geometry
	bool is_estimate; // the bounds take in text, which cannot be measured here
	bool is_hidden; // by `visibility`, with nothing inside it that shows
};

// context.c

// The paint that stands for the image node's fill, or else for black.
#define SVG_TINT "currentColor"

// What the root inherits from.
struct svg_context svg_outside(struct svg_import *import, struct svg_scale scale);
struct svg_context svg_enter(const struct svg_context *parent, struct svg_element *element);
// Enters a mask, a gradient or the like, which inherits from its place in the file and not from its user.
struct svg_context svg_enter_in_place(const struct svg_context *user, struct svg_element *element);
const char *svg_style(const struct svg_context *context, enum svg_property property);
bool svg_style_is(const struct svg_context *context, enum svg_property property, const char *keywords);
double svg_style_share(const struct svg_context *context, enum svg_property property);
// 0 if it is a keyword.
double svg_style_length(const struct svg_context *context, enum svg_property property);
// The colour of one property, at the opacity of the next.
void svg_style_color(const struct svg_context *context, enum svg_property property, float rgba[4]);
// The element of one of the `names` that a property links to, unless it is open. Otherwise NULL.
struct svg_element *svg_style_link(
	const struct svg_context *context, enum svg_property property, const char *names);
// Of an attribute of the context's element.
double svg_length(const struct svg_context *context, const char *name, enum svg_axis axis, double fallback);
// The x, y, width and height of a mask or a filter, around `bounds`.
struct bounds svg_region(const struct svg_context *context, const char *units_name, struct bounds bounds);
// Whether the value of a units attribute, which may be NULL, says so.
bool svg_is_user_space(const char *units);
// Looks along the chain of hrefs between elements of the `names` for an attribute.
const char *svg_template_attribute(
	struct svg_document *document, const struct svg_element *element, const char *names, const char *name);
// The same for the first that has children. NULL if none does.
struct svg_element *svg_template_content(
	struct svg_document *document, struct svg_element *element, const char *names);

// The id that the element's node can have, or NULL.
const char *svg_id(struct svg_document *document, const struct svg_element *element);

// nodes.c

json_t *svg_number(double number);
json_t *svg_numbers(const double *numbers, size_t count);
// An array and its length, as two arguments.
#define SVG_LIST(...) (double[]){ __VA_ARGS__ }, LENGTH(((double[]){ __VA_ARGS__ }))
#define SVG_NUMBERS(...) svg_numbers(SVG_LIST(__VA_ARGS__))
// Empties the array.
json_t *svg_take_string(struct array *characters);
void svg_append_command(struct array *data, char command, const double *numbers, size_t count);
// Returns false if it stopped at a mistake. `ends` is as for path_parse_segments(), or NULL.
bool svg_read_path(struct svg_document *document, const char *data, struct path *path, struct array *ends);
bool svg_is_identity(struct matrix matrix);
json_t *svg_color(const float rgba[4]);
json_t *svg_rectangle(struct bounds box);
json_t *svg_path_data(const struct path *path, struct matrix matrix);
bool svg_has_string(const json_t *object, const char *name, const char *value);
// These take over the JSON that they are given. A `value` of NULL sets nothing.
void svg_set(json_t *object, const char *name, json_t *value);
json_t *svg_group(json_t *children);
json_t *svg_wrap(json_t *node);
// Applies `matrix` after the transform that a node or a gradient has, and returns that object.
json_t *svg_transform(json_t *object, struct matrix matrix);
struct matrix svg_transform_of(const json_t *object);
// Sets a blur, a shadow, a clip or a mask. If that would not apply after all that the node has, then on a
// group around it. Returns the outermost.
json_t *svg_add_effect(json_t *node, const char *name, json_t *value);
// Hides the node among the definitions, and returns its new id.
json_t *svg_define(struct svg_import *import, json_t *node);

// structure.c

struct svg_part svg_convert(const struct svg_context *parent, struct svg_element *element);
// A group of the element's children.
struct svg_part svg_convert_children(const struct svg_context *context);
// The same for a mask, a marker or the like, which takes no paint from where it is drawn.
struct svg_part svg_convert_content(const struct svg_context *context);
// A group of `first` and, unless `only_one`, its later siblings.
struct svg_part svg_convert_row(const struct svg_context *context, struct svg_element *first, bool only_one);
bool svg_is_enabled(const struct svg_element *element);
struct matrix svg_own_transform(const struct svg_context *context, struct bounds bounds);
// Makes the node the one with the element's id, unless it is a copy.
void svg_claim_id(const struct svg_context *context, json_t *node);

// viewport.c

struct svg_part svg_convert_viewport(const struct svg_context *context);
// Makes percentages refer to the element's viewBox. Returns false if nothing can show.
bool svg_open_viewport(struct svg_context *context, struct bounds viewport, struct matrix *fit);
json_t *svg_close_viewport(
	const struct svg_context *context, json_t *content, struct bounds viewport, struct matrix fit);

// use.c

// Fails at once if the copies alone would be too many, to save making them.
void svg_check_expansion(struct svg_document *document);
struct svg_part svg_convert_use(const struct svg_context *context);
// Once all is converted, and before nodes have their ids, turns each copy that equals its original into a
// `use` node.
void svg_share_instances(const struct svg_context *outside);

// shapes.c, text.c and image.c

struct svg_part svg_convert_shape(const struct svg_context *context);
struct svg_part svg_convert_text(const struct svg_context *context);
struct svg_part svg_convert_image(const struct svg_context *context);

// paint.c

// A fill, a stroke or a background. `bounds` may be NULL. A pattern gives "none": svg_paint_shape() draws it.
json_t *svg_paint(const struct svg_context *context, enum svg_property property, const struct bounds *bounds);
// Sets the paint that the node lacks and does not inherit from `parent`, or all of it if that is NULL.
void svg_set_paint(json_t *node, const struct svg_context *context, const struct svg_context *parent);
// Adds patterns and `markers` (or NULL) to a path or a text, in the order of painting.
json_t *svg_paint_shape(const struct svg_context *context, struct svg_part shape, json_t *markers);

// These return NULL if they have nothing to draw: gradient.c, pattern.c and markers.c

json_t *svg_gradient(const struct svg_context *context, struct svg_element *element);
// Tiles that cover the `area` of a shape.
json_t *svg_pattern(
	const struct svg_context *context, struct svg_element *pattern, struct bounds bounds, struct bounds area);
json_t *svg_markers(const struct svg_context *context, const char *path_data);

// These return the part's node with the effect on it, if it has one: clip.c and filter.c

json_t *svg_apply_clip(const struct svg_context *context, struct svg_part part);
json_t *svg_apply_mask(const struct svg_context *context, struct svg_part part);
json_t *svg_apply_filter(const struct svg_context *context, struct svg_part part);
json_t *svg_clip_to_region(const struct svg_context *effect, const char *units_name, struct svg_part part);
// Shows the node only where `cover` is.
json_t *svg_clip_to(struct svg_import *import, json_t *node, json_t *cover);
