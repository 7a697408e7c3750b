#include "decode/format.h"

#include <stdbool.h>
#include <string.h>

static bool has_at(const char *bytes, size_t size, size_t offset, const char *text) {
	return size >= offset + strlen(text) && memcmp(bytes + offset, text, strlen(text)) == 0;
}

// Byte order marks and the zero bytes of UTF-16 are passed over, like white space.
static bool is_xml(const char *bytes, size_t size) {
	size_t i = 0;
	while (i < size && strchr(" \t\r\n\xef\xbb\xbf\xfe\xff", bytes[i])) {
		i++;
	}
	return has_at(bytes, size, i, "<");
}

enum file_format file_format_of(const void *bytes, size_t size) {
	if (has_at(bytes, size, 0, "\x89PNG")) {
		return FORMAT_PNG;
	}
	if (has_at(bytes, size, 0, "\xff\xd8\xff")) {
		return FORMAT_JPEG;
	}
	if (has_at(bytes, size, 0, "RIFF") && has_at(bytes, size, 8, "WEBP")) {
		return FORMAT_WEBP;
	}
	if (has_at(bytes, size, 0, "GIF8")) {
		return FORMAT_GIF;
	}
	return is_xml(bytes, size) || has_at(bytes, size, 0, "\x1f\x8b") ? FORMAT_SVG : FORMAT_UNKNOWN;
}
