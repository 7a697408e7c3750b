#pragma once

#include <jansson.h>

// Prints the result of "stats" in Prometheus's text format.
void metrics_print(json_t *stats);
