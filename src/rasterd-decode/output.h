// The two ways in which a decoder answers.
#pragma once

#include <stdint.h>

// Returns room for the picture's RGBA rows, which reach the parent as they are written.
uint8_t *output_picture(uint32_t width, uint32_t height);

// The process has one job, so a failure ends it and nothing needs unwinding.
__attribute__((noreturn, format(printf, 1, 2))) void output_failure(const char *format, ...);
