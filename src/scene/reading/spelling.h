// The JSON that properties were given as, kept for reading back where their fields cannot tell.
#pragma once

#include "scene/edit/edit.h"

struct spelling {
	struct spelling *next;
	const struct property *property;
	json_t *json;
};

// Keeps those of a new node, or of an update, which have been checked.
bool spellings_keep(const struct edit *edit, json_t *json, struct entry *entry);
// Leaves the change holding the spelling that it replaces.
void spelling_change(struct change *change);
void spellings_free(struct spelling *list);

// Lends the JSON, or returns NULL.
json_t *spelling_find(const struct entry *entry, const struct property *property);
// Whether its field is all there is to know.
bool property_is_plain(const struct property *property);
