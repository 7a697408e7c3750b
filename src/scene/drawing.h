// Builds the elements of a page, or of an imported file.
#pragma once

#include "scene/edit.h"

// Among ids, it tells the index of an element from that of a 3D node.
#define ELEMENT_ID (UINT32_C(1) << 31)

// Takes a reference to `ids`, to which it will add.
struct drawing *drawing_create(struct reader *reader, json_t *ids);

// Reads the document's `children`. `tree` is NULL for an imported file, which has no views or animations.
bool drawing_read(struct reader *reader, json_t *document, struct tree *tree, struct drawing *drawing);

static inline struct element *drawing_element(const struct drawing *drawing, size_t index) {
	return ((struct element **)drawing->elements.items)[index];
}

// `number` is what an id stands for. Returns NULL for a 3D node.
static inline struct element *drawing_find(const struct drawing *drawing, uint32_t number) {
	return number & ELEMENT_ID ? drawing_element(drawing, number & ~ELEMENT_ID) : NULL;
}

// Slow. Returns "" for an element with none.
const char *drawing_id(const struct drawing *drawing, const struct element *element);
