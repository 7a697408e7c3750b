// Where an element is on the surface.
#pragma once

#include <stdbool.h>

struct element;

// Gives the x, y, width and height around its box, or false if it is not shown. `painting` may be NULL.
bool box_find(void *painting, const struct element *element, float box[4]);
