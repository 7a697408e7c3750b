#include "rasterd-decode/svg/letters.h"

#include <string.h>

enum { LETTER_COST = 100 };

static bool collapses(const struct svg_span *span) {
	return svg_style_is(&span->context, SVG_WHITE_SPACE, "normal nowrap");
}

static bool ends_in_loose_space(const struct array *letters) {
	const struct svg_letter *last = (const struct svg_letter *)letters->items + letters->count - 1;
	return *last->utf8 == ' ' && collapses(last->span);
}

static void add_characters(
	struct array *letters, const struct svg_span *span, const struct array *characters) {
	svg_spend(span->context.document, characters->count * LETTER_COST);
	for (const char *text = characters->items; *text;) {
		size_t length = 1;
		while ((text[length] & 0xc0) == 0x80) {
			length++;
		}
		bool is_space = strchr(SVG_SPACES, *text);
		if (!is_space || !collapses(span) || (letters->count > 0 && !ends_in_loose_space(letters))) {
			struct svg_letter *letter = svg_push(letters, sizeof(*letter));
			*letter = (struct svg_letter){ .span = span, .placement = { NAN, NAN, NAN, NAN, NAN } };
			memcpy(letter->utf8, is_space ? " " : text, length);
		}
		text += length;
	}
}

// It stays on the letter before it.
static bool is_accent(const struct svg_letter *letter) {
	return strcmp(letter->utf8, "\u0300") >= 0 && strcmp(letter->utf8, "\u0370") < 0;
}

// The elements inside have placed their letters already, and that holds.
static void place_letters(const struct svg_context *context, struct array *letters, size_t first) {
	static const char *const names[SVG_PLACEMENT_COUNT] = { "x", "y", "dx", "dy", "rotate" };
	for (enum svg_placement which = 0; which < SVG_PLACEMENT_COUNT; which++) {
		const char *list = svg_attribute(context->element, names[which]);
		enum svg_axis axis = which == SVG_Y || which == SVG_DY ? SVG_DOWN : SVG_ACROSS;
		double value = NAN;
		for (size_t i = first; list && i < letters->count; i++) {
			// The last angle goes on to the end.
			if (which == SVG_ROTATE) {
				svg_take_number(&list, &value);
			} else if (!svg_take_length(&list, &context->scale, axis, &value)) {
				break;
			}
			struct svg_letter *letter = (struct svg_letter *)letters->items + i;
			if (i > 0 && is_accent(letter)) {
				letter->placement[which] = which == SVG_ROTATE ? letter[-1].placement[which] : NAN;
			} else if (isnan(letter->placement[which])) {
				letter->placement[which] = (float)value;
			}
		}
	}
}

// There are no fonts here to ask, so these two use the proportions of common ones.

static double read_dominant_baseline(const struct svg_context *context) {
	static const struct {
		const char *names;
		double drop;
	} baselines[] = { { "middle", 0.27 }, { "central", 0.35 }, { "mathematical", 0.45 }, { "hanging", 0.75 },
		{ "text-before-edge before-edge text-top", 0.95 },
		{ "text-after-edge after-edge text-bottom ideographic", -0.25 } };
	for (size_t i = 0; i < LENGTH(baselines); i++) {
		if (svg_style_is(context, SVG_DOMINANT_BASELINE, baselines[i].names)) {
			return baselines[i].drop * context->scale.font_size;
		}
	}
	return 0;
}
static double read_baseline_shift(const struct svg_context *context) {
	struct svg_scale scale = context->scale;
	double rise = svg_style_is(context, SVG_BASELINE_SHIFT, "super") ? 0.35 * scale.font_size
		: svg_style_is(context, SVG_BASELINE_SHIFT, "sub")           ? -0.15 * scale.font_size
																	 : 0;
	scale.viewport.y = (float)scale.font_size;
	svg_parse_length(svg_style(context, SVG_BASELINE_SHIFT), &scale, SVG_DOWN, &rise);
	return -rise;
}

// Editors repeat the style of a text on its spans, where it would stand in the way of updates to the text.
static void drop_repeated_style(struct svg_context *context, const struct svg_context *parent) {
	for (enum svg_property property = 0; property < SVG_FIRST_UNINHERITED; property++) {
		if (strcmp(svg_style(context, property), svg_style(parent, property)) == 0) {
			context->style[property] = parent->style[property];
		}
	}
}

static void read_span(
	struct svg_letters *text, const struct svg_context *context, const struct svg_span *parent) {
	struct svg_span *span = svg_allocate(sizeof(*span));
	*(struct svg_span **)svg_push(&text->spans, sizeof(span)) = span;
	*span = (struct svg_span){ .context = *context, .parent = parent, .opacity = 1 };
	if (parent) {
		span->shift = parent->shift + read_baseline_shift(context);
		span->opacity = parent->opacity * svg_style_share(context, SVG_OPACITY);
	}
	span->baseline = span->shift + read_dominant_baseline(context);
	span->is_visible = svg_style_is(context, SVG_VISIBILITY, "visible");
	text->shows |= span->is_visible;
	size_t first = text->letters.count;
	for (struct svg_element *child = context->element->first_child; child; child = child->next) {
		svg_spend(context->document, SVG_ELEMENT_COST / 2 + child->size);
		if (!*child->name) {
			add_characters(&text->letters, span, &child->characters);
		} else if (svg_is(child, "textPath tref altGlyph")) {
			svg_skip(context->document, "<%s> elements", child->name);
		} else if (svg_is(child, "tspan a") && svg_is_enabled(child)) {
			struct svg_context inner = svg_enter(context, child);
			drop_repeated_style(&inner, context);
			if (inner.style[SVG_CLIP_PATH] || inner.style[SVG_MASK] || inner.style[SVG_FILTER]) {
				svg_skip(context->document, "clips, masks and filters on a <tspan>");
			}
			if (!svg_style_is(&inner, SVG_DISPLAY, "none")) {
				read_span(text, &inner, span);
			}
		}
	}
	place_letters(context, &text->letters, first);
}

struct svg_letters svg_letters_read(const struct svg_context *text) {
	struct svg_letters letters = { 0 };
	read_span(&letters, text, NULL);
	letters.letters.count -= letters.letters.count > 0 && ends_in_loose_space(&letters.letters);
	return letters;
}

void svg_letters_finish(struct svg_letters *letters) {
	for (size_t i = 0; i < letters->spans.count; i++) {
		free(((struct svg_span **)letters->spans.items)[i]);
	}
	array_finish(&letters->spans);
	array_finish(&letters->letters);
}
