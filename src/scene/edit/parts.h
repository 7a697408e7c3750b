// The nodes inside an SVG file or a model, which are found through the node that shows it.
#pragma once

#include "scene/edit/edit.h"

// Finds the image whose id, and a slash, begin `id`; or returns NULL. Any id may have slashes of its own.
struct entry *parts_find_image(struct reader *reader, const char *id, const char **part);

bool part_update(
	const struct edit *edit, const struct place *place, json_t *json, struct entry *owner, const char *part);
// Applies the `parts` of a node, if it has any.
bool parts_update(
	const struct edit *edit, const struct place *node_place, const json_t *node_json, struct entry *owner);

// The `parts` of new nodes wait in an array until those are built, and then are updates like any other.
bool parts_note(const struct edit *edit, json_t *node_json, struct entry *owner);
bool parts_update_all(struct reader *reader, const struct array *noted);
void parts_finish(struct array *noted);
