// Text nodes, and the font properties that they inherit.
#pragma once

#include "scene/page/edit.h"

// Whether it has font properties.
static inline bool typeset_concerns(const struct element *element) {
	return element->type == ELEMENT_TEXT || element->type == ELEMENT_GROUP || element->type == ELEMENT_ROW ||
		element->type == ELEMENT_COLUMN;
}

// Keeps the text properties that `json` names, and lays out the text that they bear on.
bool typeset_edit(const struct edit *edit, const struct place *place, json_t *json, struct element *element);
// Lays out again all the text of the page.
bool typeset_all(const struct edit *edit, const struct place *place);
// And that of a node that has been moved in the lineage, if it now inherits another font.
bool typeset_follow_move(
	const struct edit *edit, const struct place *place, struct entry *entry, struct entry *old_parent);
// Gives a node of the page that names the font, or NULL. Returns false when out of memory.
bool typeset_find_font_user(const struct edit *edit, const char *name, struct entry **user);
