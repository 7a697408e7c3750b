#include "rasterd-decode-model/input.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "decode/wire.h"
#include "rasterd-decode-model/fragment.h"

static const char *take_file(struct bytes *unread, struct decode_file_header *header, struct bytes *bytes) {
	memcpy(header, bytes_take(unread, sizeof(*header), "input"), sizeof(*header));
	const char *name = (const char *)bytes_take(unread, header->name_size, "input");
	*bytes = (struct bytes){ bytes_take(unread, header->size, "input"), header->size };
	return name;
}

struct input input_read(struct bytes bytes) {
	struct input input = { .only_lists = *bytes_take(&bytes, 1, "input") };
	input.others = bytes;
	struct decode_file_header header;
	input.name = take_file(&input.others, &header, &input.model);
	return input;
}

bool input_find(const struct input *input, const char *name, bool is_optional, struct bytes *bytes) {
	json_t *wanted = fragment_string(name);
	for (struct bytes unread = input->others; unread.size > 0;) {
		struct decode_file_header header;
		if (strcmp(take_file(&unread, &header, bytes), json_string_value(wanted)) == 0) {
			return !header.is_missing;
		}
	}
	fragment_set(fragment.needs, json_string_value(wanted), json_boolean(is_optional));
	return false;
}

static void skip(struct bytes *text, size_t count) {
	text->data += count;
	text->size -= count;
}

static void skip_space(struct bytes *text) {
	while (text->size > 0 && isspace(*text->data)) {
		skip(text, 1);
	}
}

// By hand, since iconv() loads its converters from files, which the sandbox forbids.
static struct bytes from_utf16(struct bytes bytes) {
	const int high = bytes.data[0] == 0xff;
	uint8_t *text = output_require(malloc(bytes.size / 2 * 3));
	size_t size = 0;
	uint32_t previous = 0;
	for (size_t i = 2; i + 1 < bytes.size; i += 2) {
		uint32_t unit = (uint32_t)bytes.data[i + high] << 8 | bytes.data[i + !high];
		bool ends_pair = previous >> 10 == 0x36 && unit >> 10 == 0x37;
		uint32_t point = ends_pair ? 0x10000 + ((previous & 0x3ff) << 10 | (unit & 0x3ff)) : unit;
		previous = unit;
		if (point >> 11 == 0x1b) {
			continue; // half of a pair
		}
		int more = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
		text[size++] = (uint8_t)((more ? 0xff80 >> more : 0) | point >> 6 * more);
		while (more-- > 0) {
			text[size++] = 0x80 | (point >> 6 * more & 0x3f);
		}
	}
	return (struct bytes){ text, size };
}

struct bytes text_of(struct bytes bytes) {
	if (bytes.size >= 2 &&
		(memcmp(bytes.data, "\xff\xfe", 2) == 0 || memcmp(bytes.data, "\xfe\xff", 2) == 0)) {
		return from_utf16(bytes);
	}
	if (bytes.size >= 3 && memcmp(bytes.data, "\xef\xbb\xbf", 3) == 0) {
		skip(&bytes, 3);
	}
	return bytes;
}

struct bytes text_take_line(struct bytes *unread) {
	struct bytes line = { unread->data, 0 };
	while (line.size < unread->size && line.data[line.size] != '\n' && line.data[line.size] != '\r') {
		line.size++;
	}
	skip(unread, line.size);
	bool is_pair = unread->size >= 2 && memcmp(unread->data, "\r\n", 2) == 0;
	skip(unread, (unread->size > 0) + is_pair);
	skip_space(&line);
	while (line.size > 0 && isspace(line.data[line.size - 1])) {
		line.size--;
	}
	return line;
}

bool text_take_word(struct bytes *line, const char *word) {
	size_t length = strlen(word);
	if (line->size < length || memcmp(line->data, word, length) != 0 ||
		(line->size > length && !isspace(line->data[length]))) {
		return false;
	}
	skip(line, length);
	skip_space(line);
	return true;
}

char *text_copy(struct bytes text) {
	return output_require(strndup((const char *)text.data, text.size));
}
