// Images in data: URLs, which become attachments.
#include <string.h>

#include "decode/format.h"
#include "decode/uri.h"
#include "decode/wire.h"
#include "rasterd-decode/output.h"
#include "rasterd-decode/svg/import.h"

// Returns the `src`, or JSON's null.
static json_t *attach(const struct svg_context *context) {
	const char *link = svg_attribute(context->element, "href");
	char *bytes = link ? svg_copy(link + strspn(link, " \t\r\n")) : NULL;
	size_t size;
	if (!bytes || !uri_decode_data(bytes, &size)) {
		svg_find_href(context->document, context->element); // which names it as skipped
		return json_null();
	}
	if (file_format_of(bytes, size) == FORMAT_UNKNOWN) {
		svg_skip(context->document, "embedded images that are not PNG, JPEG, WebP, GIF, BMP, TGA or SVG");
		return json_null();
	}
	struct array *attachments = &context->import->attachments;
	if (attachments->count == DECODE_MAX_ATTACHMENTS) {
		output_failure("the SVG file has more than %d images", DECODE_MAX_ATTACHMENTS);
	}
	*(struct decoded_attachment *)svg_push(attachments, sizeof(struct decoded_attachment)) =
		(struct decoded_attachment){ bytes, size };
	return json_sprintf("%zu", attachments->count - 1);
}

struct svg_part svg_convert_image(const struct svg_context *context) {
	struct svg_element *element = context->element;
	element->cache = element->cache ? element->cache : attach(context);
	double width = svg_length(context, "width", SVG_ACROSS, NAN),
		   height = svg_length(context, "height", SVG_DOWN, NAN);
	if (json_is_null(element->cache) || width <= 0 || height <= 0) {
		return (struct svg_part){ 0 };
	}
	struct svg_aspect aspect = svg_parse_aspect(svg_attribute(element, "preserveAspectRatio"));
	if (!aspect.stretches && (aspect.alignment.x != 0.5f || aspect.alignment.y != 0.5f)) {
		svg_skip(context->document, "the alignment of images other than centred");
	}
	bool is_blocky = svg_style_is(context, SVG_IMAGE_RENDERING, "optimizespeed pixelated crisp-edges");
	json_t *node = json_pack("{ss sO ss ss}", "type", "image", "src", element->cache, "fit",
		aspect.stretches    ? "fill"
			: aspect.slices ? "cover"
							: "contain",
		"filter", is_blocky ? "nearest" : "smooth");
	bool has_size = width > 0 && height > 0;
	if (has_size) {
		svg_set(node, "size", SVG_NUMBERS(width, height));
	} else if (width > 0 || height > 0) {
		svg_skip(context->document, "the size of images that give only a width or a height");
	}
	double x = svg_length(context, "x", SVG_ACROSS, 0), y = svg_length(context, "y", SVG_DOWN, 0);
	return (struct svg_part){
		.node = svg_transform(node, matrix_translation(x, y)),
		.bounds = svg_box(x, y, has_size ? width : 0, has_size ? height : 0),
		.is_estimate = !has_size,
		.is_hidden = !svg_style_is(context, SVG_VISIBILITY, "visible"),
	};
}
