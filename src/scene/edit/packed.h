// Sets the same few numeric properties of many nodes at once, from bytes.
#pragma once

#include "scene/edit/edit.h"

// node.bind and node.update_packed.
bool packed_bind(const struct edit *edit, json_t *params);
bool packed_update(const struct edit *edit, json_t *params);

void packed_change(struct change *change, int64_t time_ns);
