// The names of the resources of a layer, or of a model file: adding, replacing, updating and dropping.
#pragma once

#include "scene/edit/edit.h"

// Makes an empty resource, in the reader's scope, for each name in `meshes`, `textures` and `materials`.
bool library_name(struct reader *reader, const json_t *document);
// Then fills in those of one kind. With a transaction, it updates them instead.
bool library_read(const struct edit *edit, const json_t *document, enum resource_kind kind);

// resource.update, resource.set and resource.drop.
bool library_update(const struct edit *edit, json_t *params);
bool library_set(const struct edit *edit, json_t *params);
bool library_drop(const struct edit *edit, json_t *params);
