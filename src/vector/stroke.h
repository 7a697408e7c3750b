// Widens a line into polygons.
#pragma once

#include "vector/tracer.h"

void stroke_polyline(struct tracer *tracer, struct polyline line);
