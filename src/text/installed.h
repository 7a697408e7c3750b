// The font families that the system has.
#pragma once

#include <stdbool.h>

// Whether it has this one, in any case of letters. Generic names such as "serif" count. Any thread may ask.
bool installed_has(const char *family);
