#include "text/shape.h"

#include <assert.h>
#include <fribidi.h>
#include <stdlib.h>
#include <string.h>

#include "text/fonts.h"
#include "text/item.h"

enum { NEXT_LINE = 0x85, LINE_SEPARATOR = 0x2028, PARAGRAPH_SEPARATOR = 0x2029 };

// A font as spans ask for it.
struct choice {
	const struct text_style *style;
	PangoFontDescription *description;
	const struct face *first_face;
};

struct shaper {
	struct shaping *shaping;
	PangoContext *context;
	struct characters characters;
	char *text;
	uint32_t *offsets; // of each character in `text`, and of its end
	struct choice choices[TEXT_MAX_FACES];
	size_t choice_count;
	const struct choice **span_choices;
	bool is_right_to_left; // the last paragraph, which one without letters follows
};

static struct face *hold_face(struct shaping *shaping, PangoFont *font) {
	if (!font) {
		error_set(shaping->error, "no fonts are installed; install some, such as fonts-noto-core");
		return NULL;
	}
	struct face *face = fonts_face(shaping->fonts, font);
	if (!face || !faces_hold(&shaping->faces, face)) {
		error_set(shaping->error, "out of memory");
		return NULL;
	}
	return face;
}

static bool is_same_choice(const struct text_style *a, const struct text_style *b) {
	return a->weight == b->weight && a->is_italic == b->is_italic && g_strcmp0(a->font, b->font) == 0 &&
		g_strcmp0(a->language, b->language) == 0;
}

static const struct choice *choose_font(struct shaper *shaper, const struct text_style *style) {
	for (size_t i = 0; i < shaper->choice_count; i++) {
		if (is_same_choice(shaper->choices[i].style, style)) {
			return &shaper->choices[i];
		}
	}
	if (shaper->choice_count == TEXT_MAX_FACES) {
		error_set(shaper->shaping->error,
			"the text has more than %d combinations of font, weight, style and language", TEXT_MAX_FACES);
		return NULL;
	}
	PangoFontDescription *description = fonts_describe(shaper->shaping->fonts, style);
	g_autoptr(PangoFont) font = pango_context_load_font(shaper->context, description);
	struct choice *choice = &shaper->choices[shaper->choice_count++];
	*choice = (struct choice){ style, description, hold_face(shaper->shaping, font) };
	return choice->first_face ? choice : NULL;
}

static bool choose_fonts(struct shaper *shaper, size_t span_count) {
	for (size_t i = 0; i < span_count; i++) {
		shaper->span_choices[i] = choose_font(shaper, &shaper->characters.spans[i].style);
		if (!shaper->span_choices[i]) {
			return false;
		}
	}
	return true;
}

// Spans that differ in nothing else are shaped as one, so that letters are kerned across a change of colour.
static bool is_shaped_like_previous(const struct shaper *shaper, int character) {
	uint32_t own = shaper->characters.owners[character], previous = shaper->characters.owners[character - 1];
	const struct text_style *a = &shaper->characters.spans[own].style,
							*b = &shaper->characters.spans[previous].style;
	return own == previous ||
		(shaper->span_choices[own] == shaper->span_choices[previous] && a->size == b->size &&
			a->has_tabular_digits == b->has_tabular_digits);
}

static void add_attribute(PangoAttrList *list, PangoAttribute *attribute, uint32_t start, uint32_t end) {
	attribute->start_index = start;
	attribute->end_index = end;
	pango_attr_list_insert(list, attribute);
}

static PangoAttrList *list_attributes(const struct shaper *shaper, int start, int end) {
	PangoAttrList *list = pango_attr_list_new();
	const uint32_t *offsets = shaper->offsets;
	for (int first = start, next = start + 1; next <= end; next++) {
		if (next < end && is_shaped_like_previous(shaper, next)) {
			continue;
		}
		const struct choice *choice = shaper->span_choices[shaper->characters.owners[first]];
		const char *language = choice->style->language;
		uint32_t from = offsets[first] - offsets[start], to = offsets[next] - offsets[start];
		add_attribute(list, pango_attr_font_desc_new(choice->description), from, to);
		if (language && *language) {
			add_attribute(list, pango_attr_language_new(pango_language_from_string(language)), from, to);
		}
		first = next;
	}
	return list;
}

static PangoDirection find_direction(const struct shaper *shaper, int start, int end) {
	for (int i = start; i < end; i++) {
		FriBidiCharType type = fribidi_get_bidi_type(shaper->characters.codes[i]);
		if (FRIBIDI_IS_STRONG(type)) {
			return FRIBIDI_IS_RTL(type) ? PANGO_DIRECTION_RTL : PANGO_DIRECTION_LTR;
		}
	}
	return shaper->is_right_to_left ? PANGO_DIRECTION_RTL : PANGO_DIRECTION_LTR;
}

// Pango sees one paragraph at a time, for it counts characters from the start of what it is given.
static GList *itemize(struct shaper *shaper, int start, int end) {
	const char *text = shaper->text + shaper->offsets[start];
	int size = shaper->offsets[end] - shaper->offsets[start];
	PangoDirection direction = find_direction(shaper, start, end);
	shaper->is_right_to_left = direction == PANGO_DIRECTION_RTL;
	PangoLanguage *language = pango_context_get_language(shaper->context);
	pango_get_log_attrs(text, size, -1, language, shaper->characters.breaks + start, end - start + 1);
	g_autoptr(PangoAttrList) attributes = list_attributes(shaper, start, end);
	return pango_itemize_with_base_dir(shaper->context, direction, text, 0, size, attributes, NULL);
}

static struct cluster empty_cluster(const struct shaper *shaper, int character) {
	uint32_t owner = shaper->characters.owners[character];
	return (struct cluster){
		.span = &shaper->characters.spans[owner],
		.face = shaper->span_choices[owner]->first_face,
		.first_face = shaper->span_choices[owner]->first_face,
		.is_right_to_left = shaper->is_right_to_left,
	};
}

static bool shape_items(struct shaper *shaper, const GList *items, int start) {
	for (; items; items = items->next) {
		const PangoItem *item = items->data;
		struct face *face = hold_face(shaper->shaping, item->analysis.font);
		if (!face) {
			return false;
		}
		struct cluster model = empty_cluster(shaper, start);
		model.face = face;
		model.level = item->analysis.level;
		if (!item_shape(shaper->shaping, &shaper->characters, item, start, face, &model)) {
			return error_set(shaper->shaping->error, "out of memory");
		}
		start += item->num_chars;
	}
	return true;
}

static bool shape_paragraph(struct shaper *shaper, int start, int end) {
	struct array *clusters = &shaper->shaping->clusters;
	size_t before = clusters->count;
	if (!array_reserve(clusters, before + (end - start) + 1, sizeof(struct cluster))) {
		return error_set(shaper->shaping->error, "out of memory");
	}
	GList *items = start < end ? itemize(shaper, start, end) : NULL;
	bool is_shaped = shape_items(shaper, items, start);
	g_list_free_full(items, (GDestroyNotify)pango_item_free);
	struct cluster *all = clusters->items;
	if (clusters->count == before) {
		all[clusters->count++] = empty_cluster(shaper, start);
	}
	all[clusters->count - 1].ends_paragraph = true;
	return is_shaped;
}

static bool ends_paragraph(gunichar code) {
	return code == '\0' || (code >= '\n' && code <= '\r') || code == NEXT_LINE || code == LINE_SEPARATOR ||
		code == PARAGRAPH_SEPARATOR;
}

static bool shape_paragraphs(struct shaper *shaper) {
	const gunichar *codes = shaper->characters.codes;
	for (int start = 0, end = 0; end <= shaper->characters.count; end++) {
		if (!ends_paragraph(codes[end])) {
			continue;
		}
		if (!shape_paragraph(shaper, start, end)) {
			return false;
		}
		end += codes[end] == '\r' && codes[end + 1] == '\n';
		start = end + 1;
	}
	return true;
}

static void join_spans(struct shaper *shaper, size_t span_count) {
	struct characters *characters = &shaper->characters;
	char *at = shaper->text;
	for (size_t span = 0; span < span_count; span++) {
		for (const char *end = stpcpy(at, characters->spans[span].text); at < end;
			 at = g_utf8_next_char(at)) {
			characters->codes[characters->count] = g_utf8_get_char(at);
			characters->owners[characters->count] = span;
			shaper->offsets[characters->count++] = at - shaper->text;
		}
	}
	characters->codes[characters->count] = '\0';
	characters->owners[characters->count] = span_count - 1;
	shaper->offsets[characters->count] = at - shaper->text;
}

static bool join_and_shape(struct shaper *shaper, size_t span_count) {
	join_spans(shaper, span_count);
	struct text_fonts *fonts = shaper->shaping->fonts;
	shaper->context = fonts_lock(fonts, shaper->shaping->error);
	if (!shaper->context) {
		return false;
	}
	bool is_shaped = choose_fonts(shaper, span_count) && shape_paragraphs(shaper);
	fonts_unlock(fonts);
	return is_shaped;
}

static void shaper_finish(struct shaper *shaper) {
	for (size_t i = 0; i < shaper->choice_count; i++) {
		pango_font_description_free(shaper->choices[i].description);
	}
	free(shaper->span_choices);
	free(shaper->offsets);
	free(shaper->text);
	free(shaper->characters.breaks);
	free(shaper->characters.owners);
	free(shaper->characters.codes);
}

bool shape_spans(struct shaping *shaping, const struct text_span *spans, size_t count) {
	assert(count > 0);
	size_t size = 1;
	for (size_t i = 0; i < count; i++) {
		size += strlen(spans[i].text);
	}
	struct shaper shaper = {
		.shaping = shaping,
		.characters.spans = spans,
		.characters.codes = calloc(size, sizeof(gunichar)),
		.characters.owners = calloc(size, sizeof(uint32_t)),
		.characters.breaks = calloc(size, sizeof(PangoLogAttr)),
		.text = malloc(size),
		.offsets = calloc(size, sizeof(uint32_t)),
		.span_choices = calloc(count, sizeof(struct choice *)),
	};
	bool has_memory = shaper.characters.codes && shaper.characters.owners && shaper.characters.breaks &&
		shaper.text && shaper.offsets && shaper.span_choices;
	bool is_shaped = has_memory ? join_and_shape(&shaper, count) : error_set(shaping->error, "out of memory");
	shaper_finish(&shaper);
	return is_shaped;
}
