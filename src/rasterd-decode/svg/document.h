// An SVG file as a tree of elements. The process reads one file and ends, so little is ever freed.
#pragma once

#include <jansson.h>

#include "base/array.h"
#include "rasterd-decode/svg/properties.h"
#include "vector/matrix.h"

enum {
	SVG_MAX_SIZE = 128 << 20, // in bytes: of the XML, and of the JSON that it becomes
	SVG_MAX_ELEMENTS = 250000,
	SVG_MAX_DEPTH = 64,
	SVG_ELEMENT_COST = 1000, // of drawing one, where reading a byte costs 1
	SVG_NUMBER_COST = 32,
};

struct svg_element {
	const char *name; // empty for the characters inside a text or a style sheet
	const char **attributes; // names and values in turn, up to a NULL
	size_t size; // of those, in bytes, but for the bulky ones that are read only once
	struct array characters;
	size_t index, end; // in the document's list: its own place, and the one after its last descendant
	struct svg_element *parent, *first_child, *previous, *next;
	const struct svg_declaration *declared[SVG_PROPERTY_COUNT];

	size_t expanded_count; // of it and all that it holds or uses; 0 until counted
	bool is_open; // it is being drawn, so to refer to it now would make a cycle
	json_t *node; // the one that gets its id
	json_t *cache; // a path's data, a gradient's stops or an image's `src`
	struct bounds bounds; // of that path
};

struct svg_document {
	struct array elements; // of struct svg_element *, in the file's order
	json_t *ids; // each one's index in that list
	json_t *skipped; // the keys are the phrases
	size_t cost;
};

// Fails unless the root is <svg>. Metadata, and elements of other namespaces, are left out.
void svg_read(struct svg_document *document, const uint8_t *bytes, size_t size);
// Sets what each element has declared, from its attributes and the style sheets.
void svg_cascade(struct svg_document *document);

static inline struct svg_element *svg_element_at(const struct svg_document *document, size_t index) {
	return ((struct svg_element **)document->elements.items)[index];
}

// Whether its name is one of the space-separated `names`. It may be NULL.
bool svg_is(const struct svg_element *element, const char *names);
// These return NULL if there is none. A link that leaves the file is named as skipped.
const char *svg_attribute(const struct svg_element *element, const char *name);
struct svg_element *svg_find_href(struct svg_document *document, const struct svg_element *element);
struct svg_element *svg_find_url(struct svg_document *document, const char *value);
bool svg_attribute_is(const struct svg_element *element, const char *name, const char *value);

// Names a feature that is not drawn.
__attribute__((format(printf, 2, 3))) void svg_skip(struct svg_document *document, const char *format, ...);
// Counts work that references multiply, and fails once it is more than SVG_MAX_ELEMENTS are worth.
void svg_spend(struct svg_document *document, size_t cost);

// These fail when out of memory. What they return is zeroed.
void *svg_allocate(size_t size);
void *svg_push(struct array *array, size_t item_size);
// Keeps a zero byte after the array's characters.
void svg_append(struct array *characters, const char *text, size_t length);
char *svg_copy(const char *text);
