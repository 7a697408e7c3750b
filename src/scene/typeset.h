// Text nodes, and the font properties that they inherit.
#pragma once

#include "scene/edit.h"

// Whether it has font properties.
static inline bool typeset_concerns(const struct element *element) {
	return element->type == ELEMENT_TEXT || element->type == ELEMENT_GROUP || element->type == ELEMENT_ROW ||
		element->type == ELEMENT_COLUMN;
}

// Keeps the text properties that `json` names, and lays out the text that they bear on.
bool typeset_edit(const struct edit *edit, const struct place *place, json_t *json, struct element *element);
