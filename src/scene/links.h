// Keeps what `use`, `mask` and imported drawings bring into a drawing free of cycles, and within limits.
//
// Elements are the frame's, so transactions work on a copy of their links, in the drawing's slot.
#pragma once

#include "scene/edit.h"

// Gives a new drawing, which has all its elements, no links.
bool links_init(struct reader *reader, struct drawing *drawing);

// Notes the target, or NULL, of the element's `node` or `mask`.
bool links_refer(const struct edit *edit, const struct element *element, const struct property *property,
	const struct element *target);
// Notes the drawing, or NULL, that an image shows. It has been checked.
bool links_import(const struct edit *edit, const struct element *image, struct drawing *imported);

// Walks the whole drawing, if its links have changed since it was last checked.
// `place` is that of an update. Without one, a fault is reported at the place of its element.
bool links_check(const struct edit *edit, const struct place *place, struct drawing *drawing);
