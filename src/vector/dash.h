// Cuts lines into dashes.
#pragma once

#include "vector/tracer.h"

// Sets the tracer's dash_period and dash_stretch from its stroke.
void dash_prepare(struct tracer *tracer);
// Has the tracer draw each dash that may show.
void dash_polyline(struct tracer *tracer, struct polyline line);
