// CSS selectors, and finding the elements that they match without trying every pair.
#pragma once

#include "rasterd-decode/svg/document.h"

// Lists elements by their name, their classes and each attribute's value.
json_t *svg_index_create(const struct svg_document *document);

// Replaces `matches` with the indices (size_t) of the elements that one selector matches. Returns false if
// it is of a kind that is not understood.
bool svg_select(struct svg_document *document, const json_t *index, const char *selector,
	struct array *matches, uint32_t *specificity);
