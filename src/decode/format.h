// Tells what a file is from how it starts.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum file_format {
	FORMAT_UNKNOWN,
	FORMAT_PNG,
	FORMAT_JPEG,
	FORMAT_WEBP,
	FORMAT_GIF,
	FORMAT_BMP,
	FORMAT_TGA,
	FORMAT_SVG
};
enum { TGA_HEADER_SIZE = 18 };

// Any XML or gzip file counts as SVG, since only a parser can tell more.
enum file_format file_format_of(const void *bytes, size_t size);

enum model_format { MODEL_UNKNOWN, MODEL_GLTF, MODEL_OBJ, MODEL_STL, MODEL_PLY };

// Any JSON object counts as glTF. The name decides only for content that is like none, such as a broken file.
enum model_format model_format_of(const void *bytes, size_t size, const char *name);
// What the header of a binary STL file says that its size is.
uint64_t stl_binary_size(const void *bytes, size_t size);
