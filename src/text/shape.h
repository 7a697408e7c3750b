// Turns spans into clusters. Pango finds their directions, scripts and fonts, and where lines may break.
#pragma once

#include "text/cluster.h"

// Appends at least one cluster. There is at least one span, and the clusters point to them.
bool shape_spans(struct shaping *shaping, const struct text_span *spans, size_t count);
