// An image whose size is 0 on one side takes the shape of its picture.
#pragma once

#include "scene/page/element.h"

// Changes the box of such an image, and leaves that of any other.
void aspect_follow(const struct element *image, struct bounds *box);
