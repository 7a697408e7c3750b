// The `model` node: a file whose nodes become its parts.
#pragma once

#include "scene/edit/edit.h"

// Comes before the other properties of a new node are read. A transaction loads each file once.
bool model_read(const struct edit *edit, const struct place *place, const json_t *json, struct node *node);
void models_finish(struct reader *reader);

property_reader read_model_clip;
