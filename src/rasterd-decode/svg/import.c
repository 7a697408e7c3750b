// Turns an SVG file into the JSON of a drawing.
#include "rasterd-decode/svg/import.h"

#include <string.h>

#include "rasterd-decode/formats.h"
#include "rasterd-decode/output.h"

// Of a file that gives no size and draws nothing to measure, as in a browser.
static const struct point default_size = { 300, 150 };

// Is NAN where the file does not say.
static struct point read_size(const struct svg_context *root) {
	struct svg_context unsized = *root;
	unsized.scale.viewport = unsized.scale.root_viewport = (struct point){ NAN, NAN };
	struct point size = { svg_length(&unsized, "width", SVG_ACROSS, NAN),
		svg_length(&unsized, "height", SVG_DOWN, NAN) };
	struct bounds view_box;
	if (svg_parse_view_box(svg_attribute(root->element, "viewBox"), &view_box) && svg_has_area(view_box)) {
		struct point shape = svg_size(view_box);
		size.x = !isnan(size.x) ? size.x : isnan(size.y) ? shape.x : size.y * shape.x / shape.y;
		size.y = !isnan(size.y) ? size.y : size.x * shape.y / shape.x;
	}
	return size;
}

static float or_else(float extent, float fallback) {
	return isnan(extent) ? fallback : extent;
}

static void add_background(const struct svg_context *root, struct point size, json_t *children) {
	if (!svg_style_is(root, SVG_BACKGROUND_COLOR, "transparent none")) {
		json_t *fill = svg_paint(root, SVG_BACKGROUND_COLOR, NULL);
		json_array_append_new(children,
			json_pack("{ss so so}", "type", "rect", "size", SVG_NUMBERS(size.x, size.y), "fill", fill));
	}
}

// Returns the drawing's size.
static struct point convert_root(struct svg_import *import, json_t *children) {
	struct svg_element *element = svg_element_at(&import->document, 0);
	struct svg_context outside = svg_outside(import, (struct svg_scale){ 0 });
	struct svg_context root = svg_enter(&outside, element);
	struct point stated = read_size(&root);
	struct point size = { or_else(stated.x, default_size.x), or_else(stated.y, default_size.y) };
	struct matrix fit;
	if (!svg_open_viewport(&root, svg_box(0, 0, size.x, size.y), &fit)) {
		return default_size;
	}
	outside.scale.viewport = root.scale.viewport;
	outside.scale.root_viewport = size;
	add_background(&root, size, children);
	struct svg_part part = svg_convert(&outside, element);
	if (!part.node) {
		return size;
	}
	json_t *node = svg_transform(svg_wrap(part.node), fit);
	svg_set(node, "fill", json_string(SVG_TINT));
	svg_set_paint(node, &outside, NULL);
	json_array_append_new(children, node);
	svg_share_instances(&outside);
	bool is_measured = part.bounds.right > 0 && part.bounds.bottom > 0;
	return is_measured
		? (struct point){ or_else(stated.x, part.bounds.right), or_else(stated.y, part.bounds.bottom) }
		: size;
}

static void give_ids(struct svg_document *document) {
	for (size_t i = 0; i < document->elements.count; i++) {
		const struct svg_element *element = svg_element_at(document, i);
		const char *id = element->node ? svg_id(document, element) : NULL;
		if (id) {
			svg_set(element->node, "id", json_string(id));
		}
	}
}

static json_t *list_keys(json_t *object) {
	json_t *keys = json_array();
	for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
		json_array_append_new(keys, json_string(json_object_iter_key(at)));
	}
	return keys;
}

static int write_json(const char *text, size_t length, void *data) {
	struct array *json = data;
	if (json->count + length > SVG_MAX_SIZE) {
		output_failure("the SVG file is too complex: it makes more than %d MiB of nodes", SVG_MAX_SIZE >> 20);
	}
	svg_append(json, text, length);
	return 0;
}

static void *allocate_json(size_t size) {
	return output_require(malloc(size));
}

void format_decode_svg(const uint8_t *bytes, size_t size) {
	json_set_alloc_funcs(allocate_json, free);
	struct svg_import import = { .document = { .ids = json_object(), .skipped = json_object() } };
	import.definitions = json_array();
	svg_read(&import.document, bytes, size);
	svg_check_expansion(&import.document);
	svg_cascade(&import.document);

	json_t *children = json_array();
	struct point extent = convert_root(&import, children);
	give_ids(&import.document);
	if (json_array_size(import.definitions) > 0) {
		json_array_append_new(children,
			json_pack("{ss sb so}", "type", "group", "visible", false, "children", import.definitions));
	}
	json_t *drawing = json_pack("{so so so}", "size", SVG_NUMBERS(extent.x, extent.y), "children", children,
		"skipped", list_keys(import.document.skipped));
	struct array json = { 0 };
	if (json_dump_callback(drawing, write_json, &json, JSON_COMPACT | JSON_REAL_PRECISION(9)) < 0) {
		output_failure("cannot write out the SVG file's nodes");
	}
	output_drawing(json.items, json.count, import.attachments.items, import.attachments.count);
}
