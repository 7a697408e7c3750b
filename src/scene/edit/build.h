// Builds new nodes, 2D and 3D, with all that is below them.
#pragma once

#include "scene/edit/edit.h"
#include "scene/reading/batch.h"

// Gives a drawing its root, in the reader's scope, and that the document's `children`.
// `edit->tree` is NULL for an imported file, which has no views or animations.
bool build_drawing(const struct edit *edit, json_t *document, struct drawing *drawing);

// Puts nodes in the lineage under a parent that may be on display, and adds their entries to `added`.
// Delivery has yet to link them to that parent.
bool build_nodes(const struct edit *edit, const struct batch *nodes, struct entry *parent,
	struct entry *before, struct array *added);

// Gives a new 3D node the `children` of a model file's document as its parts, while the reader's scope has
// that file's resources.
bool build_parts(const struct edit *edit, json_t *document, struct entry *model);
