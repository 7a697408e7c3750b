// The properties of each type of 2D node.
#include "scene/interaction_tables.h"
#include "scene/page/edit.h"
#include "scene/page/text_settings.h"
#include "scene/world/node.h"

#define ELEMENT(member) FIELD(struct element, member)
#define LIST .flags = PROPERTY_LIST | PROPERTY_SHARED | PROPERTY_ANIMATES
#define AUTOMATIC .initial.floats = { 0, 0, 1 }

enum { MAX_SIDES = 1 << 12 };

const struct property element_type_property = {
	.name = "type",
	.read = read_choice,
	CHOICES("group", "row", "column", "use", "rect", "ellipse", "arc", "line", "polyline", "polygon", "path",
		"text", "image", "view3d"),
};

static const struct property style_properties[] = {
	{ "fill", read_ink, ELEMENT(style.fill), .initial.ink.color = { 1, 1, 1, 1 },
		.flags = PROPERTY_ANIMATES | PROPERTY_SHARED },
	{ "stroke", read_ink, ELEMENT(style.stroke), .initial.ink.is_none = true,
		.flags = PROPERTY_ANIMATES | PROPERTY_SHARED },
	{ "fill_opacity", read_floats, ELEMENT(style.fill_opacity), .initial.floats = { 1 }, .max = 1,
		.flags = PROPERTY_ANIMATES },
	{ "stroke_opacity", read_floats, ELEMENT(style.stroke_opacity), .initial.floats = { 1 }, .max = 1,
		.flags = PROPERTY_ANIMATES },
	{ "fill_rule", read_choice, ELEMENT(style.fill_rule), CHOICES("nonzero", "evenodd") },
	{ "stroke_width", read_floats, ELEMENT(style.stroke_width), .initial.floats = { 1 }, .max = FLT_MAX,
		.flags = PROPERTY_ANIMATES },
	{ "line_cap", read_choice, ELEMENT(style.line_cap), CHOICES("butt", "round", "square") },
	{ "line_join", read_choice, ELEMENT(style.line_join), CHOICES("miter", "round", "bevel") },
	{ "miter_limit", read_floats, ELEMENT(style.miter_limit), .initial.floats = { 4 }, .min = 1,
		.max = FLT_MAX, .flags = PROPERTY_ANIMATES },
	{ "dash", read_dashes, ELEMENT(style.dash), .max = FLT_MAX, LIST },
	{ "dash_offset", read_floats, ELEMENT(style.dash_offset), ANY_FLOAT, .flags = PROPERTY_ANIMATES },
	{ "antialias", read_flag, ELEMENT(style.antialias), .initial.flag = true },
};
const struct property_table style_table = { PROPERTIES(style_properties), .base = &node_table };

static const struct property common_properties[] = {
	{ "position", read_floats, ELEMENT(position), ANY_FLOAT, .flags = PROPERTY_ANIMATES },
	{ "size", read_size, ELEMENT(size), AUTOMATIC, .max = FLT_MAX, .flags = PROPERTY_ANIMATES },
	{ "visible", read_flag, ELEMENT(visible), .initial.flag = true },
	{ "opacity", read_floats, ELEMENT(opacity), .initial.floats = { 1 }, .max = 1,
		.flags = PROPERTY_ANIMATES },
	{ "rotation", read_floats, ELEMENT(rotation), ANY_FLOAT, .flags = PROPERTY_ANIMATES },
	{ "scale", read_floats, ELEMENT(scale), .initial.floats = { 1, 1 }, ANY_FLOAT,
		.flags = PROPERTY_ANIMATES | PROPERTY_UNIFORM },
	{ "shear", read_floats, ELEMENT(shear), .min = -90, .max = 90,
		.flags = PROPERTY_ANIMATES | PROPERTY_ABOVE_MIN | PROPERTY_BELOW_MAX },
	{ "origin", read_pair_or_default, ELEMENT(origin), AUTOMATIC, ANY_FLOAT, .flags = PROPERTY_ANIMATES },
	{ "transform", read_floats, ELEMENT(transform), NO_TRANSFORM, ANY_FLOAT,
		.flags = PROPERTY_ANIMATES | PROPERTY_MATRIX },
	{ "clip", read_clip, ELEMENT(clip), .flags = PROPERTY_SHARED | PROPERTY_ANIMATES },
	{ "clip_rule", read_choice, ELEMENT(clip_rule), CHOICES("nonzero", "evenodd") },
	{ "mask", read_element, ELEMENT(mask), .flags = PROPERTY_SLOW | PROPERTY_DRAWS },
	{ "mask_mode", read_choice, ELEMENT(mask_mode), CHOICES("luminance", "alpha") },
	{ "anchor", read_anchor, ELEMENT(anchor), .flags = PROPERTY_SLOW, .takes = TAKES_STRING },
	{ "anchor_point", read_floats, ELEMENT(anchor_point), ANY_FLOAT, .flags = PROPERTY_ANIMATES },
	{ "anchor_occlusion", read_flag, ELEMENT(has_anchor_occlusion), .initial.flag = false },
	{ "grayscale", read_floats, ELEMENT(grayscale), .max = 1, .flags = PROPERTY_ANIMATES },
	{ "blur", read_floats, ELEMENT(blur), .max = FLT_MAX, .flags = PROPERTY_ANIMATES },
	{ "shadow", read_shadow, ELEMENT(shadow), .flags = PROPERTY_ANIMATES, .takes = TAKES_OBJECT,
		.table = &shadow_table },
	INTERACTION_PROPERTIES(struct element, read_pressed_element),
};
static const struct property_table common_table = { PROPERTIES(common_properties), .base = &style_table };

static const struct property box_properties[] = {
	{ "radius", read_floats, ELEMENT(radius), .max = FLT_MAX, .flags = PROPERTY_ANIMATES | PROPERTY_UNIFORM },
};
const struct property_table box_table = { PROPERTIES(box_properties), .base = &common_table };

static const struct property container_properties[] = {
	HANDLING_PROPERTIES(struct element),
	{ "scroll_offset", read_floats, ELEMENT(scroll_offset), ANY_FLOAT, .flags = PROPERTY_ANIMATES },
};
static const struct property_table container_table = { PROPERTIES(container_properties), .base = &box_table };
static const struct property_table group_table = { PROPERTIES(font_properties), .base = &container_table };
static const struct property_table font_table = { PROPERTIES(font_properties), .base = &common_table };

static const struct property slide_properties[] = {
	{ "duration", read_floats, FIELD(struct slides, duration), .min = 0.001, .max = 1e6,
		.flags = PROPERTY_REQUIRED },
	{ "fade", read_floats, FIELD(struct slides, fade), .initial.floats = { 0.5F }, .max = 1e6 },
};
static const struct property_table slides_table = { "a slide show", PROPERTIES(slide_properties) };

static bool read_slides(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	(void)property;
	return properties_read(reader, place, (json_t *)json, &slides_table, value->floats);
}

static const struct property group_properties[] = {
	{ "slides", read_slides, ELEMENT(slides), .takes = TAKES_OBJECT, .table = &slides_table },
};

static const struct property stack_properties[] = {
	{ "gap", read_floats, ELEMENT(stack.gap), ANY_FLOAT, .flags = PROPERTY_ANIMATES },
	{ "padding", read_floats, ELEMENT(stack.padding), .max = FLT_MAX,
		.flags = PROPERTY_ANIMATES | PROPERTY_UNIFORM },
	{ "align", read_choice, ELEMENT(stack.align), CHOICES("start", "center", "end") },
	{ "justify", read_choice, ELEMENT(stack.justify), CHOICES("start", "center", "end", "space-between") },
};

static const struct property use_properties[] = {
	{ "node", read_element, ELEMENT(used), .flags = PROPERTY_REQUIRED | PROPERTY_SLOW | PROPERTY_DRAWS },
};

static const struct property arc_properties[] = {
	{ "start", read_floats, ELEMENT(arc.start), ANY_FLOAT, .flags = PROPERTY_ANIMATES },
	{ "sweep", read_floats, ELEMENT(arc.sweep), .initial.floats = { 360 }, ANY_FLOAT,
		.flags = PROPERTY_ANIMATES },
	{ "closure", read_choice, ELEMENT(arc.closure), CHOICES("open", "chord", "pie") },
};

static const struct property line_properties[] = {
	{ "from", read_floats, ELEMENT(line.from), ANY_FLOAT, .flags = PROPERTY_ANIMATES },
	{ "to", read_floats, ELEMENT(line.to), ANY_FLOAT, .flags = PROPERTY_ANIMATES },
};

static const struct property polyline_properties[] = {
	{ "points", NULL, ELEMENT(points.list), ANY_FLOAT, LIST },
	{ .name = "max_points" },
	{ .name = "append" },
};

static const struct property polygon_properties[] = {
	{ "points", NULL, ELEMENT(points.list), ANY_FLOAT, LIST },
	{ "sides", read_count, ELEMENT(points.sides), .min = 3, .max = MAX_SIDES },
};

static const struct property path_properties[] = {
	{ "d", read_path, ELEMENT(path), .flags = PROPERTY_REQUIRED | PROPERTY_SHARED },
};

static const struct property image_properties[] = {
	{ .name = "src", .flags = PROPERTY_SLOW },
	{ .name = "parts", .flags = PROPERTY_SLOW, .takes = TAKES_OBJECT },
	{ "fit", read_choice, ELEMENT(image.fit), FIT_CHOICES },
	{ "filter", read_choice, ELEMENT(image.filter), FILTER_CHOICES },
};

const struct property_table element_tables[] = {
	[ELEMENT_GROUP] = { "a group", PROPERTIES(group_properties), .base = &group_table },
	[ELEMENT_ROW] = { "a row", PROPERTIES(stack_properties), .base = &group_table },
	[ELEMENT_COLUMN] = { "a column", PROPERTIES(stack_properties), .base = &group_table },
	[ELEMENT_USE] = { "a use", PROPERTIES(use_properties), .base = &common_table },
	[ELEMENT_RECT] = { "a rect", .base = &box_table },
	[ELEMENT_ELLIPSE] = { "an ellipse", .base = &common_table },
	[ELEMENT_ARC] = { "an arc", PROPERTIES(arc_properties), .base = &common_table },
	[ELEMENT_LINE] = { "a line", PROPERTIES(line_properties), .base = &common_table },
	[ELEMENT_POLYLINE] = { "a polyline", PROPERTIES(polyline_properties), .base = &common_table },
	[ELEMENT_POLYGON] = { "a polygon", PROPERTIES(polygon_properties), .base = &common_table },
	[ELEMENT_PATH] = { "a path", PROPERTIES(path_properties), .base = &common_table },
	[ELEMENT_TEXT] = { "a text", PROPERTIES(text_properties), .base = &font_table },
	[ELEMENT_IMAGE] = { "an image", PROPERTIES(image_properties), .base = &box_table },
	[ELEMENT_VIEW] = { "a view3d", .base = &view_table },
};
