// Text is cut into chunks wherever it has an x of its own, and each chunk becomes a text node.
#include <string.h>

#include "rasterd-decode/svg_letters.h"
#include "scene/color.h"

struct chunk {
	const struct svg_letter *letters;
	size_t count;
	const struct svg_span *owner; // the innermost that holds all of them but spaces
	bool shows; // any of them
	struct point start;
	double width; // a guess
};

static double given(const struct svg_letter *letter, enum svg_placement which, double fallback) {
	return isnan(letter->placement[which]) ? fallback : letter->placement[which];
}

static json_t *read_families(const struct svg_context *context) {
	struct array families = { 0 };
	for (const char *at = svg_style(context, SVG_FONT_FAMILY); *at; at++) {
		svg_append(&families, at, *at != '"' && *at != '\'');
	}
	return families.count > 0 ? svg_take_string(&families) : json_string(svg_initial_value(SVG_FONT_FAMILY));
}

static json_t *read_font(const struct svg_context *context) {
	const char *lines = svg_style(context, SVG_TEXT_DECORATION), *language = svg_style(context, SVG_LANGUAGE);
	if (svg_has_word(lines, "overline")) {
		svg_skip(context->document, "overlines");
	}
	return json_pack("{so so so ss so sb sb ss*}", "font", read_families(context), "font_size",
		svg_number(context->scale.font_size), "font_weight", svg_number(context->font_weight), "font_style",
		svg_style_is(context, SVG_FONT_STYLE, "normal") ? "normal" : "italic", "letter_spacing",
		svg_number(svg_style_length(context, SVG_LETTER_SPACING)), "underline",
		svg_has_word(lines, "underline"), "strikethrough", svg_has_word(lines, "line-through"), "language",
		*language ? language : NULL);
}

static bool is_visible(const struct svg_span *span) {
	return svg_style_is(&span->context, SVG_VISIBILITY, "visible");
}

// A span of a text node can differ from it in nothing but a colour.
static void set_span_fill(json_t *json, const struct svg_span *span, const struct chunk *chunk) {
	const struct svg_span *owner = chunk->owner;
	const struct svg_context *own = &span->context, *base = &owner->context;
	double opacity = svg_style_share(own, SVG_FILL_OPACITY) / svg_style_share(base, SVG_FILL_OPACITY);
	opacity = is_visible(span) || !chunk->shows ? fmin(opacity * span->opacity / owner->opacity, 1) : 0;
	json_t *fill = svg_paint(own, SVG_FILL, NULL), *base_fill = svg_paint(base, SVG_FILL, NULL);
	bool differs = opacity < 1 || !json_equal(fill, base_fill);
	if (differs && !json_is_object(fill)) {
		float rgba[4] = { 0 };
		color_parse(json_is_string(fill) ? json_string_value(fill) : "", rgba);
		rgba[3] *= (float)opacity;
		json_object_set_new(json, "fill", json_is_string(fill) ? svg_color(rgba) : json_incref(fill));
	}
	if ((differs && json_is_object(fill)) || own->style[SVG_STROKE] != base->style[SVG_STROKE]) {
		svg_skip(own->document, "gradients and strokes on part of a line of text");
	}
	json_decref(fill);
	json_decref(base_fill);
}

// Only what differs from the chunk.
static json_t *start_span(const struct chunk *chunk, const struct svg_letter *letter, struct point offset) {
	svg_spend(letter->span->context.document,
		SVG_ELEMENT_COST + strlen(svg_style(&letter->span->context, SVG_FONT_FAMILY)));
	json_t *span = json_object();
	if (letter->span != chunk->owner) {
		json_t *font = read_font(&letter->span->context), *base = read_font(&chunk->owner->context), *value;
		const char *name;
		json_object_foreach(font, name, value) {
			if (!json_equal(value, json_object_get(base, name))) {
				json_object_set(span, name, value);
			}
		}
		json_decref(font);
		json_decref(base);
	}
	if (letter->span->context.depth > chunk->owner->context.depth || !is_visible(letter->span)) {
		set_span_fill(span, letter->span, chunk);
	}
	if (offset.x != 0 || offset.y != 0) {
		json_object_set_new(span, "offset", SVG_NUMBERS(offset.x, offset.y));
	}
	if (given(letter, SVG_ROTATE, 0) != 0) {
		json_object_set_new(span, "rotation", svg_number(letter->placement[SVG_ROTATE]));
	}
	return span;
}

// How far below its y the alphabetic baseline is, in common fonts.
static double baseline_of(const struct svg_span *span) {
	static const struct {
		const char *names;
		double drop;
	} baselines[] = { { "middle", 0.27 }, { "central", 0.35 }, { "mathematical", 0.45 }, { "hanging", 0.75 },
		{ "text-before-edge before-edge text-top", 0.95 },
		{ "text-after-edge after-edge text-bottom ideographic", -0.25 } };
	for (size_t i = 0; i < LENGTH(baselines); i++) {
		if (svg_style_is(&span->context, SVG_DOMINANT_BASELINE, baselines[i].names)) {
			return span->baseline_shift + baselines[i].drop * span->context.scale.font_size;
		}
	}
	return span->baseline_shift;
}

// Moves *y, the pen's, past the chunk.
static json_t *read_spans(struct chunk *chunk, double *y) {
	json_t *spans = json_array(), *span = NULL;
	struct array text = { 0 };
	double previous_baseline = 0;
	for (const struct svg_letter *letter = chunk->letters; letter < chunk->letters + chunk->count; letter++) {
		*y = given(letter, SVG_Y, *y) + given(letter, SVG_DY, 0);
		double baseline = *y + baseline_of(letter->span);
		struct point offset = { given(letter, SVG_DX, 0), baseline - previous_baseline };
		previous_baseline = baseline;
		if (!span) {
			chunk->start = (struct point){ given(letter, SVG_X, 0) + offset.x, baseline };
			offset = (struct point){ 0 };
		}
		if (!span || offset.x != 0 || offset.y != 0 || letter->span != letter[-1].span ||
			given(letter, SVG_ROTATE, 0) != given(letter - 1, SVG_ROTATE, 0)) {
			json_object_set_new(span, "text", svg_take_string(&text));
			json_array_append_new(spans, span = start_span(chunk, letter, offset));
		}
		if (letter->span->context.scale.font_size > 0) {
			svg_append(&text, letter->utf8, strlen(letter->utf8));
		} else {
			json_object_del(span, "font_size");
		}
		chunk->width += offset.x + 0.52 * letter->span->context.scale.font_size;
	}
	json_object_set_new(span, "text", svg_take_string(&text));
	return json_array_size(spans) == 1 && json_object_size(span) == 1 ? json_object_get(span, "text") : spans;
}

static const struct svg_span *common_ancestor(const struct svg_span *a, const struct svg_span *b) {
	while (a && a != b) {
		if (a->context.depth >= b->context.depth) {
			a = a->parent;
		} else {
			b = b->parent;
		}
	}
	return b;
}

static struct chunk next_chunk(const struct svg_letter *letters, size_t count) {
	struct chunk chunk = { .letters = letters };
	do {
		const struct svg_letter *letter = &letters[chunk.count++];
		chunk.shows |= is_visible(letter->span);
		chunk.owner = *letter->utf8 == ' ' ? chunk.owner : common_ancestor(chunk.owner, letter->span);
	} while (chunk.count < count && isnan(letters[chunk.count].placement[SVG_X]));
	chunk.owner = chunk.owner ? chunk.owner : letters->span;
	return chunk;
}

// The node's coordinates start at its anchor, and those of its gradients must not.
static void keep_gradients_in_place(json_t *node, const struct svg_context *context, struct point start) {
	for (enum svg_property property = SVG_FILL; property <= SVG_STROKE; property++) {
		json_t *paint = svg_paint(context, property, NULL);
		const char *units = json_string_value(json_object_get(paint, "units"));
		if (units && strcmp(units, "pixels") == 0) {
			json_object_set_new(node, property == SVG_FILL ? "fill" : "stroke",
				svg_transform(json_copy(paint), matrix_translation(-start.x, -start.y)));
		}
		json_decref(paint);
	}
}

static struct svg_part convert_chunk(const struct svg_context *text, struct chunk *chunk, double *y) {
	json_t *spans = read_spans(chunk, y);
	const struct svg_context *own = &chunk->owner->context, *first = &chunk->letters->span->context;
	if (!(own->scale.font_size > 0)) {
		return (struct svg_part){ 0 };
	}
	int anchor = svg_style_is(first, SVG_TEXT_ANCHOR, "start") ? 0
		: svg_style_is(first, SVG_TEXT_ANCHOR, "end")          ? 2
															   : 1;
	anchor = svg_style_is(first, SVG_DIRECTION, "rtl") ? 2 - anchor : anchor;
	json_t *node = json_pack("{ss sO ss ss}", "type", "text", "text", spans, "text_align",
		(const char *[]){ "left", "center", "right" }[anchor], "vertical_align", "baseline");
	json_object_update_new(node, read_font(own));
	keep_gradients_in_place(node, own, chunk->start);
	svg_set_paint(node, own, text);
	double size = own->scale.font_size;
	struct svg_part part = {
		.node = svg_transform(node, matrix_translation(chunk->start.x, chunk->start.y)),
		.bounds = svg_box(
			chunk->start.x - chunk->width * anchor / 2, chunk->start.y - size, chunk->width, 1.3 * size),
		.is_estimate = true,
	};
	part.node = svg_paint_shape(own, part, NULL);
	if (chunk->owner->opacity < 1) {
		json_object_set_new(part.node, "opacity", svg_number(chunk->owner->opacity));
	}
	return part;
}

struct svg_part svg_convert_text(const struct svg_context *context) {
	struct svg_letters text = svg_letters_read(context);
	json_t *nodes = json_array();
	struct svg_part whole = { .node = svg_group(nodes), .bounds = BOUNDS_EMPTY, .is_estimate = true };
	bool is_hidden = true;
	for (size_t i = 0; i < text.spans.count; i++) {
		is_hidden &= !is_visible(((struct svg_span **)text.spans.items)[i]);
	}
	double y = 0;
	for (size_t done = 0; done < text.letters.count;) {
		struct chunk chunk =
			next_chunk((struct svg_letter *)text.letters.items + done, text.letters.count - done);
		struct svg_part part = convert_chunk(context, &chunk, &y);
		done += chunk.count;
		if (!part.node) {
			continue;
		}
		whole.bounds = bounds_union(whole.bounds, part.bounds);
		json_array_append_new(nodes, part.node);
		if (!is_hidden && !chunk.shows) {
			json_object_set_new(part.node, "visible", json_false());
		}
		if (chunk.count == text.letters.count && !json_object_get(part.node, "opacity")) {
			whole = part;
		} else if (chunk.owner->parent) {
			svg_claim_id(&chunk.owner->context, part.node);
		}
	}
	svg_letters_finish(&text);
	whole.is_hidden = is_hidden;
	return whole;
}
