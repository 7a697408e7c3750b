#include "protocol/message.h"

#include <string.h>

#include "base/util.h"

enum { USUAL_SIZE = 128 };

static int add_bytes(const char *bytes, size_t size, void *context) {
	struct message *message = context;
	struct array *text = &message->text;
	message->has_failed =
		message->has_failed || !array_reserve(text, MAX(text->count + size, (size_t)USUAL_SIZE), 1);
	if (message->has_failed) {
		return -1;
	}
	memcpy((char *)text->items + text->count, bytes, size);
	text->count += size;
	return 0;
}

void message_add(struct message *message, const char *text) {
	add_bytes(text, strlen(text), message);
}

void message_add_integer(struct message *message, int64_t number) {
	char digits[20];
	size_t first = sizeof(digits);
	uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
	do {
		digits[--first] = (char)('0' + rest % 10);
	} while (rest /= 10);
	message_add(message, number < 0 ? "-" : "");
	add_bytes(digits + first, sizeof(digits) - first, message);
}

void message_add_json(struct message *message, const json_t *value) {
	if (json_is_integer(value)) {
		message_add_integer(message, json_integer_value(value));
	} else if (json_dump_callback(
				   value, add_bytes, message, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15))) {
		message->has_failed = true;
	}
}

char *message_end(struct message *message, size_t *size) {
	message_add(message, "\n");
	if (message->has_failed) {
		array_finish(&message->text);
	}
	*size = message->text.count;
	return message->text.items;
}
