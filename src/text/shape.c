#include "text/shape.h"

#include <fribidi.h>
#include <string.h>

#include "text/fonts.h"
#include "text/item.h"

enum { NEXT_LINE = 0x85, LINE_SEPARATOR = 0x2028, PARAGRAPH_SEPARATOR = 0x2029 };

struct shaper {
	struct shaping *shaping;
	PangoContext *context;
	struct characters characters;
	char *text;
	uint32_t *offsets; // of each character in `text`, and of its end
	const struct face **first_faces; // for each span
	bool is_right_to_left; // the last paragraph, which one without letters follows
};

static const struct text_style *style_at(const struct shaper *shaper, int character) {
	return &shaper->characters.spans[shaper->characters.owners[character]].style;
}

// Spans that differ in nothing else are shaped as one, so that letters are kerned across a change of colour.
static bool are_shaped_alike(const struct text_style *a, const struct text_style *b) {
	return a == b ||
		(a->size == b->size && a->weight == b->weight && a->is_italic == b->is_italic &&
			a->has_tabular_digits == b->has_tabular_digits && g_strcmp0(a->font, b->font) == 0 &&
			g_strcmp0(a->language, b->language) == 0);
}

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

static bool find_first_faces(struct shaper *shaper, size_t span_count) {
	const struct text_span *spans = shaper->characters.spans;
	for (size_t i = 0; i < span_count; i++) {
		if (i > 0 && are_shaped_alike(&spans[i - 1].style, &spans[i].style)) {
			shaper->first_faces[i] = shaper->first_faces[i - 1];
			continue;
		}
		g_autoptr(PangoFontDescription) description = fonts_describe(shaper->shaping->fonts, &spans[i].style);
		g_autoptr(PangoFont) font = pango_context_load_font(shaper->context, description);
		shaper->first_faces[i] = hold_face(shaper->shaping, font);
		if (!shaper->first_faces[i]) {
			return false;
		}
	}
	return true;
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
		if (next < end && are_shaped_alike(style_at(shaper, next - 1), style_at(shaper, next))) {
			continue;
		}
		const struct text_style *style = style_at(shaper, first);
		uint32_t from = offsets[first] - offsets[start], to = offsets[next] - offsets[start];
		g_autoptr(PangoFontDescription) description = fonts_describe(shaper->shaping->fonts, style);
		add_attribute(list, pango_attr_font_desc_new(description), from, to);
		if (style->language && *style->language) {
			add_attribute(
				list, pango_attr_language_new(pango_language_from_string(style->language)), from, to);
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
		.face = shaper->first_faces[owner],
		.first_face = shaper->first_faces[owner],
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

static bool shape_with_lock(struct shaper *shaper, size_t span_count) {
	struct text_fonts *fonts = shaper->shaping->fonts;
	shaper->context = fonts_lock(fonts, shaper->shaping->error);
	if (!shaper->context) {
		return false;
	}
	bool is_shaped = find_first_faces(shaper, span_count) && shape_paragraphs(shaper);
	fonts_unlock(fonts);
	return is_shaped;
}

bool shape_spans(struct shaping *shaping, const struct text_span *spans, size_t count) {
	size_t size = 1;
	for (size_t i = 0; i < count; i++) {
		size += strlen(spans[i].text);
	}
	g_autofree char *text = g_try_malloc(size);
	g_autofree gunichar *codes = g_try_new(gunichar, size);
	g_autofree uint32_t *owners = g_try_new(uint32_t, size);
	g_autofree uint32_t *offsets = g_try_new(uint32_t, size);
	g_autofree PangoLogAttr *breaks = g_try_new0(PangoLogAttr, size);
	g_autofree const struct face **first_faces = g_try_new(const struct face *, count);
	if (!text || !codes || !owners || !offsets || !breaks || !first_faces) {
		return error_set(shaping->error, "out of memory");
	}
	struct shaper shaper = {
		.shaping = shaping,
		.characters = { .spans = spans, .codes = codes, .owners = owners, .breaks = breaks },
		.text = text,
		.offsets = offsets,
		.first_faces = first_faces,
	};
	join_spans(&shaper, count);
	return shape_with_lock(&shaper, count);
}
