#include "rasterd-decode-model/input.h"

#include <ctype.h>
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

struct bytes text_of(struct bytes bytes) {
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
