// What lasts only as long as a gesture: pressed states, and lists that are stretched past their ends.
// They are put on the nodes after the frame has taken in commits, and taken off before it next does.
#pragma once

#include "gesture/steering.h"

// Unlike a spot, it outlasts a drawing that runs out of memory. Zeroed is none.
struct wearer {
	struct tree *tree;
	struct element *element;
	struct node *node; // if it is 3D
};

// Zeroed is none.
struct effects {
	struct wearer pressed[MAX_CONTACTS], stretched[MAX_MOVERS];
};

// While they are off, finds out which nodes are to have them. Returns whether others are now pressed.
bool effects_follow(struct effects *effects, struct steering *steering, struct painting *painting);
void effects_show(const struct effects *effects, bool are_shown);
