// Decides which declaration of each property holds for each element.
#include <string.h>
#include <strings.h>

#include "rasterd-decode/svg/selector.h"
#include "rasterd-decode/svg/values.h"

// A declaration wins over those of a lower or the same rank that came before it.
enum { RANK_ATTRIBUTE = 0, RANK_RULE = 1, RANK_INLINE = 1 << 29, RANK_IMPORTANT = 1 << 30 };

struct cascade {
	struct svg_document *document;
	uint32_t (*ranks)[SVG_PROPERTY_COUNT]; // for each element
	json_t *index;
	struct array matches;
};

static void apply(struct cascade *cascade, size_t element, const struct array *block, uint32_t rank) {
	const struct svg_declaration *declarations = block->items;
	for (size_t i = 0; i < block->count; i++) {
		uint32_t *best = &cascade->ranks[element][declarations[i].property];
		uint32_t own = rank + (declarations[i].is_important ? RANK_IMPORTANT : 0);
		if (own >= *best) {
			*best = own;
			svg_element_at(cascade->document, element)->declared[declarations[i].property] = &declarations[i];
		}
	}
}

static void add_declaration(
	struct svg_document *document, struct array *block, const char *name, char *value, bool is_important) {
	struct svg_declaration declarations[SVG_MAX_LONGHANDS];
	size_t count = svg_declare(document, name, svg_trim(value), declarations);
	for (size_t i = 0; i < count; i++) {
		declarations[i].is_important = is_important;
		*(struct svg_declaration *)svg_push(block, sizeof(declarations[i])) = declarations[i];
	}
}

static char *after_string(char *text) {
	char quote = *text++;
	while (*text && *text != quote && *text != '\n') {
		text += text[0] == '\\' && text[1] ? 2 : 1;
	}
	return text + (*text != '\0');
}

static char *blank_comments(char *text) {
	for (char *at = text; *at;) {
		if (at[0] == '/' && at[1] == '*') {
			char *end = strstr(at + 2, "*/");
			size_t length = end ? (size_t)(end + 2 - at) : strlen(at);
			memset(at, ' ', length);
		}
		at = *at == '"' || *at == '\'' ? after_string(at) : at + 1;
	}
	return text;
}

// Cuts off the text up to the first of the `marks` outside strings and brackets, and says which that was.
static char *cut(char **text, const char *marks, char *mark) {
	char *start = *text, *at = start;
	for (size_t depth = 0; *at && (depth > 0 || !strchr(marks, *at));) {
		depth += strchr("([{", *at) ? 1 : strchr(")]}", *at) && depth > 0 ? -1 : 0;
		at = *at == '"' || *at == '\'' ? after_string(at) : at + 1;
	}
	*mark = *at;
	*text = at + (*at != '\0');
	*at = '\0';
	return svg_trim(start);
}

static struct array read_block(struct svg_document *document, char *text) {
	struct array block = { 0 };
	for (char mark; *text;) {
		char *value = cut(&text, ";", &mark);
		const char *name = cut(&value, ":", &mark);
		char *priority = value;
		cut(&priority, "!", &mark);
		if (svg_has_word("d r rx ry cx cy x y", name)) {
			svg_skip(document, "geometry in CSS");
		} else {
			add_declaration(document, &block, name, value, strcasecmp(svg_trim(priority), "important") == 0);
		}
	}
	return block;
}

static void apply_rule(struct cascade *cascade, char *selectors, char *body) {
	struct array block = read_block(cascade->document, body);
	if (!cascade->index) {
		cascade->index = svg_index_create(cascade->document);
	}
	for (char mark; *selectors && block.count > 0;) {
		const char *selector = cut(&selectors, ",", &mark);
		uint32_t specificity;
		if (!svg_select(cascade->document, cascade->index, selector, &cascade->matches, &specificity)) {
			svg_skip(cascade->document, "the CSS selector \"%s\"", selector);
		}
		for (size_t i = 0; i < cascade->matches.count; i++) {
			svg_spend(cascade->document, block.count);
			apply(cascade, ((size_t *)cascade->matches.items)[i], &block, RANK_RULE + specificity);
		}
	}
}

static void apply_sheet(struct cascade *cascade, char *text) {
	blank_comments(text);
	for (char mark; *(text += strspn(text, SVG_SPACES));) {
		if (svg_take((const char **)&text, "<!--") || svg_take((const char **)&text, "-->")) {
			continue;
		}
		char *prelude = cut(&text, *text == '@' ? "{;" : "{", &mark);
		char *body = mark == '{' ? cut(&text, "}", &mark) : NULL;
		if (*prelude != '@' && body) {
			apply_rule(cascade, prelude, body);
		} else if (*prelude == '@' && strncmp(prelude, "@charset", strlen("@charset")) != 0) {
			svg_skip(cascade->document, "CSS %.*s rules", (int)strcspn(prelude, SVG_SPACES "('\""), prelude);
		}
	}
}

static void apply_attributes(struct cascade *cascade, struct svg_element *element) {
	struct array block = { 0 };
	for (const char **attribute = element->attributes; *attribute; attribute += 2) {
		if (strcmp(attribute[0], "space") == 0) {
			bool preserves = strcmp(attribute[1], "preserve") == 0;
			add_declaration(
				cascade->document, &block, "white-space", svg_copy(preserves ? "pre" : "normal"), false);
		} else if (!svg_has_word("d points href style font marker", attribute[0])) {
			add_declaration(cascade->document, &block, attribute[0], svg_copy(attribute[1]), false);
		}
	}
	apply(cascade, element->index, &block, RANK_ATTRIBUTE);
	const char *style = svg_attribute(element, "style");
	if (style) {
		block = read_block(cascade->document, blank_comments(svg_copy(style)));
		apply(cascade, element->index, &block, RANK_INLINE);
	}
}

void svg_cascade(struct svg_document *document) {
	size_t count = document->elements.count;
	struct cascade cascade = { .document = document, .ranks = svg_allocate(count * sizeof(*cascade.ranks)) };
	for (size_t i = 0; i < count; i++) {
		apply_attributes(&cascade, svg_element_at(document, i));
	}
	for (size_t i = 0; i < count; i++) {
		const struct svg_element *sheet = svg_element_at(document, i);
		if (*sheet->name || !svg_is(sheet->parent, "style")) {
			continue;
		}
		const char *type = svg_attribute(sheet->parent, "type");
		if (!type || !*type || strcasecmp(type, "text/css") == 0) {
			apply_sheet(&cascade, sheet->characters.items);
		}
	}
	free(cascade.ranks);
	json_decref(cascade.index);
	array_finish(&cascade.matches);
}
