#include "rasterd-decode/svg/chunk.h"

#include <string.h>

#include "base/color.h"

// A node has no font size of 0, but this shows as little.
static const double smallest_font = 1e-3;

enum { MAX_LENGTH = 1 << 14 }; // a text node takes any size or spacing up to this

static double bounded(const struct svg_context *context, double length) {
	if (fabs(length) > MAX_LENGTH) {
		svg_skip(context->document, "font sizes and gaps in text of more than %d", MAX_LENGTH);
	}
	return CLAMP(length, -MAX_LENGTH, MAX_LENGTH);
}

static double given(const struct svg_letter *letter, enum svg_placement which, double fallback) {
	return isnan(letter->placement[which]) ? fallback : letter->placement[which];
}

static double move_down(const struct svg_letter *letter, double y) {
	return given(letter, SVG_Y, y) + given(letter, SVG_DY, 0);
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

static bool is_overlay(const struct svg_chunk *chunk, const struct svg_span *span) {
	for (size_t i = 0; i < chunk->overlay_count; i++) {
		if (chunk->overlays[i] == span) {
			return true;
		}
	}
	return false;
}

static bool differs(const struct svg_chunk *chunk, const struct svg_span *span, enum svg_property property) {
	return span->context.style[property] != chunk->owner->context.style[property];
}

static void find_overlays(struct svg_chunk *chunk) {
	for (size_t i = 0; i < chunk->count; i++) {
		const struct svg_span *span = chunk->letters[i].span;
		if (*chunk->letters[i].utf8 == ' ' || !span->is_visible || is_overlay(chunk, span)) {
			continue;
		}
		if (differs(chunk, span, SVG_STROKE)) {
			svg_skip(span->context.document, "strokes on part of a line of text");
		}
		if (!differs(chunk, span, SVG_FILL) || !svg_after_url(svg_style(&span->context, SVG_FILL))) {
			continue;
		}
		if (chunk->overlay_count == SVG_MAX_OVERLAYS) {
			svg_skip(span->context.document, "more than %d gradients in a line of text", SVG_MAX_OVERLAYS);
		} else {
			chunk->overlays[chunk->overlay_count++] = span;
		}
	}
}

struct svg_chunk svg_chunk_take(const struct svg_letter *letters, size_t count, double y) {
	struct svg_chunk chunk = { .letters = letters, .end_y = y, .width = -given(letters, SVG_DX, 0) };
	chunk.start.x = (float)(given(letters, SVG_X, 0) + given(letters, SVG_DX, 0));
	chunk.start.y = (float)(move_down(letters, y) + letters->span->baseline);
	do {
		const struct svg_letter *letter = &letters[chunk.count++];
		chunk.shows |= letter->span->is_visible;
		chunk.owner = *letter->utf8 == ' ' ? chunk.owner : common_ancestor(chunk.owner, letter->span);
		chunk.end_y = move_down(letter, chunk.end_y);
		chunk.width += given(letter, SVG_DX, 0) + 0.52 * letter->span->context.scale.font_size;
	} while (chunk.count < count && isnan(letters[chunk.count].placement[SVG_X]));
	chunk.owner = chunk.owner ? chunk.owner : letters->span;
	find_overlays(&chunk);
	return chunk;
}

static json_t *read_families(const struct svg_context *context) {
	struct array families = { 0 };
	for (const char *at = svg_style(context, SVG_FONT_FAMILY); *at; at++) {
		svg_append(&families, at, *at != '"' && *at != '\'');
	}
	svg_spend(context->document, families.count * SVG_NUMBER_COST / 8);
	return svg_take_string(&families);
}

static json_t *read_font(const struct svg_context *context) {
	const char *lines = svg_style(context, SVG_TEXT_DECORATION), *language = svg_style(context, SVG_LANGUAGE);
	if (svg_has_word(lines, "overline")) {
		svg_skip(context->document, "overlines");
	}
	json_t *font =
		json_pack("{so ss*}", "font", read_families(context), "language", *language ? language : NULL);
	svg_set(font, "font_size", svg_number(fmax(bounded(context, context->scale.font_size), smallest_font)));
	svg_set(font, "font_weight", svg_number(context->font_weight));
	svg_set(font, "font_style",
		json_string(svg_style_is(context, SVG_FONT_STYLE, "normal") ? "normal" : "italic"));
	svg_set(
		font, "letter_spacing", svg_number(bounded(context, svg_style_length(context, SVG_LETTER_SPACING))));
	svg_set(font, "underline", json_boolean(svg_has_word(lines, "underline")));
	svg_set(font, "strikethrough", json_boolean(svg_has_word(lines, "line-through")));
	return font;
}

// NULL if the span takes the paint of its node.
static json_t *read_color(
	const struct svg_chunk *chunk, const struct svg_span *span, const struct svg_span *overlay) {
	if (overlay || is_overlay(chunk, span) || (chunk->shows && !span->is_visible)) {
		return span == overlay ? NULL : json_string("transparent");
	}
	const struct svg_context *own = &span->context, *base = &chunk->owner->context;
	double opacity = svg_style_share(own, SVG_FILL_OPACITY) * span->opacity /
		(svg_style_share(base, SVG_FILL_OPACITY) * chunk->owner->opacity);
	if (!(opacity < 1) && !differs(chunk, span, SVG_FILL) && !differs(chunk, span, SVG_COLOR)) {
		return NULL;
	}
	json_t *paint = svg_paint(own, SVG_FILL, NULL), *color = NULL;
	if (json_is_string(paint)) {
		float rgba[4] = { 0, 0, 0, strcmp(json_string_value(paint), SVG_TINT) == 0 ? 1 : 0 };
		color_parse(json_string_value(paint), rgba);
		rgba[3] *= (float)fmin(opacity, 1);
		color = svg_color(rgba);
	}
	json_decref(paint);
	return color;
}

// Has only what differs from the node, so that the rest follows updates.
static json_t *start_span(const struct svg_letter *letter, const json_t *node_font, struct point offset) {
	const struct svg_context *context = &letter->span->context;
	svg_spend(context->document, SVG_ELEMENT_COST);
	json_t *span = read_font(context), *value;
	const char *name;
	void *next;
	json_object_foreach_safe(span, next, name, value) {
		if (json_equal(value, json_object_get(node_font, name))) {
			json_object_del(span, name);
		}
	}
	if (offset.x != 0 || offset.y != 0) {
		svg_set(span, "offset", SVG_NUMBERS(bounded(context, offset.x), bounded(context, offset.y)));
	}
	if (given(letter, SVG_ROTATE, 0) != 0) {
		svg_set(span, "rotation", svg_number(given(letter, SVG_ROTATE, 0)));
	}
	return span;
}

// A text node takes its direction from its first letter, and SVG from a property.
static const char *direction_mark(const struct svg_chunk *chunk) {
	if (svg_style_is(&chunk->owner->context, SVG_DIRECTION, "rtl")) {
		return "\u200f";
	}
	for (size_t i = 0; i < chunk->count; i++) {
		if (strcmp(chunk->letters[i].utf8, "\u0590") >= 0 && strcmp(chunk->letters[i].utf8, "\u0900") < 0) {
			return "\u200e";
		}
	}
	return "";
}

json_t *svg_chunk_content(const struct svg_chunk *chunk, const struct svg_span *overlay) {
	json_t *content = read_font(&chunk->owner->context), *spans = json_array(), *span = NULL;
	struct array text = { 0 };
	const char *mark = direction_mark(chunk);
	svg_append(&text, mark, strlen(mark));
	double y = chunk->start.y - chunk->letters->span->baseline;
	for (const struct svg_letter *letter = chunk->letters; letter < chunk->letters + chunk->count; letter++) {
		struct point offset = { 0 };
		if (span) {
			double drop = given(letter, SVG_Y, y) - y + given(letter, SVG_DY, 0);
			offset = (struct point){ given(letter, SVG_DX, 0),
				drop + letter->span->baseline - letter[-1].span->baseline };
			y += drop;
		}
		if (!span || offset.x != 0 || offset.y != 0 || letter->span != letter[-1].span ||
			given(letter, SVG_ROTATE, 0) != given(letter - 1, SVG_ROTATE, 0)) {
			svg_set(span, "text", span ? svg_take_string(&text) : NULL);
			json_array_append_new(spans, span = start_span(letter, content, offset));
			svg_set(span, "fill", read_color(chunk, letter->span, overlay));
		}
		svg_append(&text, letter->utf8, strlen(letter->utf8));
	}
	svg_set(span, "text", svg_take_string(&text));
	svg_set(content, "text", spans);
	return content;
}
