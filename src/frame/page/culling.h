// Leaves out the parts of a long list that are out of sight, so that scrolling costs only what shows.
#pragma once

#include "frame/page/instance.h"

// Whether nothing in a bundle can be seen, or can move into sight by itself.
bool culling_hides(struct instance *bundle, struct point page_size);
