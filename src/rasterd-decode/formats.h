// One decoder for each file format. Each answers through output.h.
#pragma once

#include <stdbool.h>
#include <stdio.h>

enum { SIGNATURE_SIZE = 8 };

bool format_is_png(const unsigned char signature[SIGNATURE_SIZE]);
// `file` is just past the signature.
void format_decode_png(FILE *file);
