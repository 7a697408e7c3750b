#include "decode/format.h"

#include <stdbool.h>
#include <string.h>

#include "base/util.h"

enum { STL_HEADER_SIZE = 84, STL_FACET_SIZE = 50 };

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

// The size of its second header, which is small, tells it from text.
static bool is_bmp(const uint8_t *bytes, size_t size) {
	return size >= 18 && memcmp(bytes, "BM", 2) == 0 && bytes[14] && memcmp(bytes + 15, "\0\0\0", 3) == 0;
}

static bool is_tga_depth(uint8_t bits) {
	return bits == 8 || bits == 15 || bits == 16 || bits == 24 || bits == 32;
}

// It has no signature, so its header must make sense: the kind of picture, its colour map and its depth.
static bool is_tga(const uint8_t *bytes, size_t size) {
	if (size < TGA_HEADER_SIZE || bytes[2] > 11 || bytes[2] % 8 == 0 || bytes[2] % 8 > 3) {
		return false;
	}
	const bool lacks_map = bytes[1] == 0 && bytes[5] == 0 && bytes[6] == 0;
	return (lacks_map || (bytes[1] == 1 && is_tga_depth(bytes[7]))) && is_tga_depth(bytes[16]);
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
	if (is_bmp(bytes, size)) {
		return FORMAT_BMP;
	}
	if (is_tga(bytes, size)) {
		return FORMAT_TGA;
	}
	return is_xml(bytes, size) || has_at(bytes, size, 0, "\x1f\x8b") ? FORMAT_SVG : FORMAT_UNKNOWN;
}

uint64_t stl_binary_size(const void *bytes, size_t size) {
	uint32_t count = 0;
	if (size >= STL_HEADER_SIZE) {
		memcpy(&count, (const char *)bytes + STL_HEADER_SIZE - sizeof(count), sizeof(count));
	}
	return STL_HEADER_SIZE + (uint64_t)count * STL_FACET_SIZE;
}

// Passes over a byte-order mark, white space, and comments as OBJ has them.
static size_t first_word(const char *text, size_t size) {
	size_t i = has_at(text, size, 0, "\xef\xbb\xbf") ? 3 : 0;
	for (bool is_comment = false; i < size && text[i]; i++) {
		is_comment = text[i] == '#' || (is_comment && text[i] != '\n' && text[i] != '\r');
		if (!is_comment && !strchr(" \t\r\n", text[i])) {
			break;
		}
	}
	return i;
}

enum model_format model_format_of(const void *bytes, size_t size, const char *name) {
	static const struct {
		const char *extension;
		const char *words[9]; // that a file may begin with
		enum model_format format;
	} formats[] = {
		{ ".gltf", { NULL }, MODEL_GLTF },
		{ ".glb", { NULL }, MODEL_GLTF },
		{ ".obj", { "v", "vt", "vn", "o", "g", "s", "mtllib", "usemtl" }, MODEL_OBJ },
		{ ".stl", { "solid" }, MODEL_STL },
		{ ".ply", { "ply" }, MODEL_PLY },
	};
	const char *text = bytes;
	size_t start = first_word(text, size);
	if (stl_binary_size(bytes, size) == size) {
		return MODEL_STL;
	}
	if (has_at(text, size, 0, "glTF") || has_at(text, size, start, "{")) {
		return MODEL_GLTF;
	}
	enum model_format by_name = MODEL_UNKNOWN;
	for (size_t i = 0; i < LENGTH(formats); i++) {
		for (const char *const *word = formats[i].words; *word; word++) {
			size_t end = start + strlen(*word);
			if (end < size && strncasecmp(text + start, *word, end - start) == 0 && text[end] &&
				strchr(" \t\r\n", text[end])) {
				return formats[i].format;
			}
		}
		by_name =
			strcasecmp(strrchr(name, '.') ?: "", formats[i].extension) == 0 ? formats[i].format : by_name;
	}
	return by_name;
}
