// Finds whether a panel's children draw outside it, which gives its shadow another shape.
#pragma once

#include "frame/page/instance.h"

// Its children inherit `style`. Only those that have changed since the last call cost anything.
bool overhang_exists(struct instance *panel, const struct style *style, struct point page_size);
