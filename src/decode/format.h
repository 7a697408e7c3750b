// Tells what a file is from how it starts.
#pragma once

#include <stddef.h>

enum file_format { FORMAT_UNKNOWN, FORMAT_PNG, FORMAT_JPEG, FORMAT_WEBP, FORMAT_GIF, FORMAT_SVG };

// Any XML or gzip file counts as SVG, since only a parser can tell more.
enum file_format file_format_of(const void *bytes, size_t size);
