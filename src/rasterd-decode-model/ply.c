// Stanford PLY. assimp makes things up or hangs when the data ends early, so that is checked first.
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/util.h"
#include "rasterd-decode-model/formats.h"
#include "rasterd-decode-model/fragment.h"
#include "rasterd-decode-model/plain.h"

static const struct plain_format ply = { "PLY", .crease_angle = 60 };

struct property {
	size_t count_size; // 0 unless it is a list
	size_t size;
};

struct element {
	uint64_t count;
	struct array properties;
};

struct header {
	bool is_text, is_big_endian;
	struct array elements;
	struct array text; // only what assimp is to see
};

static size_t take_type(struct bytes *line) {
	static const char *const names[][6] = {
		{ "char", "uchar", "int8", "uint8" },
		{ "short", "ushort", "int16", "uint16" },
		{ "int", "uint", "int32", "uint32", "float", "float32" },
		{ "double", "float64" },
	};
	for (size_t i = 0; i < LENGTH(names); i++) {
		for (size_t j = 0; j < LENGTH(names[i]) && names[i][j]; j++) {
			if (text_take_word(line, names[i][j])) {
				return (size_t)1 << i;
			}
		}
	}
	output_failure("the PLY file is damaged: a property has an unknown type: %.40s", text_copy(*line));
}

// Returns whether assimp needs the line.
static bool read_header_line(struct header *header, struct bytes line) {
	if (text_take_word(&line, "format")) {
		header->is_text = text_take_word(&line, "ascii");
		header->is_big_endian = text_take_word(&line, "binary_big_endian");
	} else if (text_take_word(&line, "element")) {
		const char *text = text_copy(line);
		*(struct element *)output_require(array_push(&header->elements, sizeof(struct element))) =
			(struct element){ .count = strtoull(text + strcspn(text, " \t"), NULL, 10) };
	} else if (header->elements.count > 0 && text_take_word(&line, "property")) {
		struct element *element = (struct element *)header->elements.items + header->elements.count - 1;
		struct property *property = output_require(array_push(&element->properties, sizeof(*property)));
		property->count_size = text_take_word(&line, "list") ? take_type(&line) : 0;
		property->size = take_type(&line);
	} else {
		return text_take_word(&line, "ply") ||
			(text_take_word(&line, "comment") && text_take_word(&line, "TextureFile"));
	}
	return true;
}

static struct header take_header(struct bytes *unread) {
	struct header header = { 0 };
	for (struct bytes line; line = text_take_line(unread), !text_take_word(&line, "end_header");) {
		if (unread->size == 0) {
			output_damaged(ply.name, "it has no end_header");
		}
		if (read_header_line(&header, line)) {
			fragment_write(&header.text, line.data, line.size);
			fragment_write(&header.text, "\n", 1);
		}
	}
	// assimp takes a first byte of binary data that looks like a line feed for part of this line's end.
	const char *end = header.is_text ? "end_header\n" : "end_header\r\n";
	fragment_write(&header.text, end, strlen(end));
	return header;
}

static void skip_binary(const struct header *header, const struct element *element, struct bytes *unread) {
	const struct property *properties = element->properties.items;
	for (const struct property *property = properties; property < properties + element->properties.count;
		 property++) {
		const uint8_t *digits = bytes_take(unread, property->count_size, ply.name);
		uint64_t count = property->count_size == 0;
		for (size_t i = 0; i < property->count_size; i++) {
			count = count << 8 | digits[header->is_big_endian ? i : property->count_size - 1 - i];
		}
		bytes_take(unread, (size_t)MIN(MIN(count, UINT32_MAX) * property->size, SIZE_MAX), ply.name);
	}
}

// A list that comes later may be left out.
static size_t least_words(const struct element *element, struct bytes line) {
	const struct property *properties = element->properties.items;
	size_t words = 0;
	for (size_t i = 0; properties[0].count_size > 0 && i < MIN(line.size, 9) && isdigit(line.data[i]); i++) {
		words = words * 10 + (line.data[i] - '0');
	}
	for (size_t i = 0; i < element->properties.count; i++) {
		words += i == 0 || properties[i].count_size == 0;
	}
	return words;
}

// Copies the next line that is not blank.
static void copy_text(const struct element *element, struct bytes *unread, struct array *file) {
	struct bytes line = { 0 };
	while (line.size == 0 && unread->size > 0) {
		line = text_take_line(unread);
	}
	size_t words = line.size > 0;
	for (size_t i = 1; i < line.size; i++) {
		words += line.data[i - 1] <= ' ' && line.data[i] > ' ';
	}
	size_t needed = least_words(element, line);
	if (words < needed && unread->size == 0) {
		output_truncated(ply.name);
	}
	if (words < needed) {
		output_failure("the PLY file is damaged: too few numbers in the line \"%.60s\"", text_copy(line));
	}
	fragment_write(file, line.data, line.size);
	fragment_write(file, "\n", 1);
}

void format_decode_ply(const struct input *input) {
	struct bytes unread = text_of(input->model);
	struct header header = take_header(&unread);
	if (input->only_lists && !memmem(header.text.items, header.text.count, "TextureFile", 11)) {
		return;
	}
	const uint8_t *data = unread.data;
	for (size_t i = 0; i < header.elements.count; i++) {
		const struct element *element = (const struct element *)header.elements.items + i;
		for (uint64_t j = 0; element->properties.count > 0 && j < element->count; j++) {
			if (header.is_text) {
				copy_text(element, &unread, &header.text);
			} else {
				skip_binary(&header, element, &unread);
			}
		}
	}
	fragment_write(&header.text, data, header.is_text ? 0 : unread.data - data);
	plain_convert(
		&ply, importer_read(ply.name, (struct bytes){ header.text.items, header.text.count }, NULL, NULL));
}
