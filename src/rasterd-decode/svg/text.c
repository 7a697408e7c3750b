// A <text> of one chunk becomes one text node, so that a client can replace its words.
#include <string.h>

#include "rasterd-decode/svg/chunk.h"

// The share of the chunk's width that lies left of its start.
static double read_anchor(const struct svg_chunk *chunk) {
	const struct svg_context *first = &chunk->letters->span->context;
	if (svg_style_is(first, SVG_TEXT_ANCHOR, "middle")) {
		return 0.5;
	}
	return svg_style_is(first, SVG_TEXT_ANCHOR, "end") != svg_style_is(first, SVG_DIRECTION, "rtl");
}

// The node's coordinates start at its anchor, and those of its gradients must not.
static void keep_gradients_in_place(json_t *node, const struct svg_context *context, struct point start) {
	for (enum svg_property property = SVG_FILL; property <= SVG_STROKE; property++) {
		json_t *paint = svg_paint(context, property, NULL);
		if (svg_has_string(paint, "units", "pixels")) {
			svg_set(node, property == SVG_FILL ? "fill" : "stroke",
				svg_transform(json_copy(paint), matrix_translation(-start.x, -start.y)));
		}
		json_decref(paint);
	}
}

static struct bounds guess_bounds(const struct svg_chunk *chunk) {
	double size = chunk->owner->context.scale.font_size;
	return svg_box(
		chunk->start.x - chunk->width * read_anchor(chunk), chunk->start.y - size, chunk->width, 1.3 * size);
}

static json_t *draw(
	const struct svg_context *text, const struct svg_chunk *chunk, const struct svg_span *overlay) {
	const struct svg_span *span = overlay ? overlay : chunk->owner;
	double anchor = read_anchor(chunk);
	json_t *node = json_pack("{ss ss ss}", "type", "text", "vertical_align", "baseline", "text_align",
		anchor == 0       ? "left"
			: anchor == 1 ? "right"
						  : "center");
	json_object_update_new(node, svg_chunk_content(chunk, overlay));
	keep_gradients_in_place(node, &span->context, chunk->start);
	svg_set(node, "stroke", overlay ? json_string("none") : NULL);
	svg_set_paint(node, &span->context, text);
	svg_transform(node, matrix_translation(chunk->start.x, chunk->start.y));
	struct svg_part part = { .node = node, .bounds = guess_bounds(chunk), .is_estimate = true };
	node = svg_paint_shape(&span->context, part, NULL);
	svg_set(node, "opacity", span->opacity < 1 ? svg_number(span->opacity) : NULL);
	return node;
}

struct svg_part svg_convert_text(const struct svg_context *context) {
	struct svg_letters text = svg_letters_read(context);
	struct svg_part part = { .bounds = BOUNDS_EMPTY, .is_estimate = true, .is_hidden = !text.shows };
	json_t *nodes = json_array();
	struct svg_chunk chunk = { 0 };
	for (size_t done = 0; done < text.letters.count; done += chunk.count) {
		chunk = svg_chunk_take(
			(struct svg_letter *)text.letters.items + done, text.letters.count - done, chunk.end_y);
		part.bounds = bounds_union(part.bounds, guess_bounds(&chunk));
		json_t *node = draw(context, &chunk, NULL);
		svg_set(node, "visible", text.shows && !chunk.shows ? json_false() : NULL);
		if (chunk.count == text.letters.count && chunk.overlay_count == 0 && chunk.owner->opacity == 1) {
			part.node = node;
			break;
		}
		if (chunk.owner->parent) {
			svg_claim_id(&chunk.owner->context, node);
		}
		json_array_append_new(nodes, node);
		for (size_t i = 0; i < chunk.overlay_count; i++) {
			json_array_append_new(nodes, draw(context, &chunk, chunk.overlays[i]));
		}
	}
	part.node = part.node ? part.node : svg_group(nodes);
	svg_letters_finish(&text);
	return part;
}
