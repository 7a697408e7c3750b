// The values that a node has while it is pressed. They change places with its own, and back again.
#pragma once

#include "scene/edit/change.h"

// Each does nothing if it is so already, or has no `pressed`. Only the frame's thread may call them, and
// whatever is pressed must be let go before the next delivery.
void element_show_pressed(struct tree *tree, struct element *element, bool is_pressed);
void node_show_pressed(struct tree *tree, struct node *node, bool is_pressed);
