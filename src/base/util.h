#pragma once

#include <sys/param.h> // MIN, MAX, howmany and roundup

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define CLAMP(value, low, high) MIN(MAX(value, low), high)
