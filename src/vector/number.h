// Numbers as SVG and CSS write them, whatever the locale.
#pragma once

// Reads one at the very start of the text, and returns what follows it.
// Returns NULL if there is none, or if it is too large for a float.
const char *number_scan(const char *text, double *value);
