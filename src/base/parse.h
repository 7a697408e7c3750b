// Values from the command line.
#pragma once

#include <stdbool.h>

// Reads WIDTHxHEIGHT, each from 1 to `limit`.
bool parse_size(const char *text, int limit, int *width, int *height);
// Reads X,Y, both finite.
bool parse_point(const char *text, double point[2]);
