// Keeps a texture that shows a node from being shown inside that node, however indirectly, and limits
// how many are inside each other.
#pragma once

#include "scene/edit/lineage.h"

// For an entry that something has just come to contain or to name. Returns false when out of memory.
bool feedback_note(struct reader *reader, struct entry *entry);
// Comes at the end of an operation, and looks at all that can be reached from those.
bool feedback_check(struct reader *reader);
