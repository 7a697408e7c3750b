// The elements of a page, or of an imported file.
#pragma once

#include "scene/page/edit.h"

// It has no root yet.
struct drawing *drawing_create(struct reader *reader);
// Reads the `children` of a file's document, with names of their own. Returns NULL with the error set.
struct drawing *drawing_import(struct reader *reader, json_t *document);
