#include "rasterd-decode/svg/document.h"

#include <stdarg.h>
#include <string.h>

#include "base/text.h"
#include "rasterd-decode/output.h"
#include "rasterd-decode/svg/values.h"

enum { MAX_PHRASES = 64 };

bool svg_is(const struct svg_element *element, const char *names) {
	return element && svg_has_word(names, element->name);
}

const char *svg_attribute(const struct svg_element *element, const char *name) {
	for (const char **attribute = element->attributes; *attribute; attribute += 2) {
		if (strcmp(attribute[0], name) == 0) {
			return attribute[1];
		}
	}
	return NULL;
}

bool svg_attribute_is(const struct svg_element *element, const char *name, const char *value) {
	const char *actual = svg_attribute(element, name);
	return actual && strcmp(actual, value) == 0;
}

static struct svg_element *find(struct svg_document *document, const char *link, size_t length) {
	while (length > 0 && strchr(SVG_SPACES "'\"", link[length - 1])) {
		length--;
	}
	if (length == 0) {
		return NULL;
	}
	if (*link != '#') {
		svg_skip(document, "the outside reference \"%.*s\"", (int)length, link);
		return NULL;
	}
	json_t *index = json_object_getn(document->ids, link + 1, length - 1);
	return index ? svg_element_at(document, json_integer_value(index)) : NULL;
}

struct svg_element *svg_find_href(struct svg_document *document, const struct svg_element *element) {
	const char *link = svg_attribute(element, "href");
	if (!link) {
		return NULL;
	}
	link += strspn(link, SVG_SPACES);
	return find(document, link, strlen(link));
}

struct svg_element *svg_find_url(struct svg_document *document, const char *value) {
	if (!svg_take(&value, "url(")) {
		return NULL;
	}
	value += strspn(value, SVG_SPACES "'\"");
	return find(document, value, strcspn(value, ")"));
}

void svg_skip(struct svg_document *document, const char *format, ...) {
	char phrase[128];
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(phrase, sizeof(phrase), format, arguments);
	va_end(arguments);
	text_clean(phrase);
	bool has_room =
		json_object_size(document->skipped) < MAX_PHRASES || json_object_get(document->skipped, phrase);
	json_object_set_new(document->skipped, has_room ? phrase : "more than is named here", json_null());
}

void svg_spend(struct svg_document *document, size_t cost) {
	// The second half is for what the elements hold.
	const size_t budget = (size_t)SVG_MAX_ELEMENTS * SVG_ELEMENT_COST + SVG_MAX_SIZE;
	if (cost > budget - document->cost) {
		output_failure(
			"the SVG file is too complex: its references and style rules multiply it past the work "
			"of %d elements",
			SVG_MAX_ELEMENTS);
	}
	document->cost += cost;
}

void *svg_allocate(size_t size) {
	return output_require(calloc(1, size));
}

void *svg_push(struct array *array, size_t item_size) {
	return memset(output_require(array_push(array, item_size)), 0, item_size);
}

void svg_append(struct array *characters, const char *text, size_t length) {
	char *items = array_reserve(characters, characters->count + length + 1, 1) ? characters->items : NULL;
	char *end = mempcpy((char *)output_require(items) + characters->count, text, length);
	*end = '\0';
	characters->count += length;
}

char *svg_copy(const char *text) {
	return output_require(strdup(text));
}
