#include "inbox.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { MAX_IMAGE_SIDE = 16384 };

void rasterd_letter_destroy(struct rasterd_letter *letter) {
	if (!letter) {
		return;
	}
	free(letter->event);
	free(letter->json);
	free(letter->error);
	free(letter->payload);
	free(letter);
}

static bool read_error(struct rasterd_letter *letter, json_t *error) {
	int code;
	const char *message, *path = "";
	if (json_unpack(
			error, "{s:i, s:s, s?{s?s}}", "code", &code, "message", &message, "data", "path", &path)) {
		return false;
	}
	letter->error = malloc(sizeof(*letter->error));
	if (!letter->error) {
		return false;
	}
	rasterd_fail(letter->error, code, "%s", message);
	snprintf(letter->error->path, sizeof(letter->error->path), "%s", path);
	return true;
}

// A result with a width, a height and a size is followed by that many bytes.
static bool expect_payload(struct rasterd_letter *letter, json_t *result) {
	int width, height;
	const char *format = "";
	json_int_t size;
	if (json_unpack(result, "{s:i, s:i, s?s, s:I}", "width", &width, "height", &height, "format", &format,
			"size", &size)) {
		return true;
	}
	bool is_image = strcmp(format, "xrgb8888") == 0;
	if (letter->payload || MIN(width, height) < 1 || MAX(width, height) > MAX_IMAGE_SIDE || size < 0 ||
		size > INT32_MAX || (is_image && size != (json_int_t)width * height * 4)) {
		return false;
	}
	letter->payload_size = (size_t)size;
	letter->payload = malloc(letter->payload_size + 1);
	if (is_image) {
		letter->image = (struct rasterd_image){ width, height, (void *)letter->payload };
	}
	return letter->payload;
}

static char *dump(const json_t *json) {
	return json_dumps(json, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
}

// It becomes one reply, with an array of the results, or with the error of the member at fault.
static bool read_batch(struct rasterd_letter *letter, json_t *replies) {
	json_t *results = json_array();
	json_t *fault = NULL;
	bool ok = results;
	for (size_t i = 0; ok && i < json_array_size(replies); i++) {
		json_t *result = json_object_get(json_array_get(replies, i), "result");
		if (result) {
			ok = json_array_append(results, result) == 0 && expect_payload(letter, result);
		} else if (!fault || json_integer_value(json_object_get(fault, "code")) == RASTERD_ABORTED) {
			fault = json_object_get(json_array_get(replies, i), "error");
		}
	}
	letter->json = ok && !fault ? dump(results) : NULL;
	json_decref(results);
	return letter->json || (ok && read_error(letter, fault));
}

static bool read_message(struct rasterd_letter *letter, json_t *message) {
	if (json_is_array(message)) {
		return read_batch(letter, message);
	}
	const char *event = json_string_value(json_object_get(message, "method"));
	json_t *body = json_object_get(message, event ? "params" : "result");
	letter->json = dump(body);
	if (event) {
		letter->event = strdup(event);
		return letter->event && letter->json;
	}
	return body ? letter->json && expect_payload(letter, body)
				: read_error(letter, json_object_get(message, "error"));
}

// A payload's size is one number, whereas a node's is a pair.
static bool may_have_payload(const char *at, const char *end) {
	static const char key[] = "\"size\":";
	while ((at = memmem(at, (size_t)(end - at), key, strlen(key)))) {
		at += strlen(key);
		if (*at != '[' && *at != '"') {
			return true;
		}
	}
	return false;
}

// Most replies are results with no payload, spelt just so, and need no parsing. Returns NULL for any other.
static char *copy_plain_result(const char *line, size_t size) {
	static const char start[] = "{\"jsonrpc\":\"2.0\",\"id\":", key[] = ",\"result\":";
	if (strncmp(line, start, strlen(start)) != 0) {
		return NULL;
	}
	const char *rest = line + strlen(start) + strspn(line + strlen(start), "0123456789");
	const char *end = line + size - 1;
	if (strncmp(rest, key, strlen(key)) != 0 || *end != '}' || may_have_payload(line, end)) {
		return NULL;
	}
	rest += strlen(key);
	return strndup(rest, (size_t)(end - rest));
}

// A newline follows the line.
static struct rasterd_letter *letter_create(const char *line, size_t size) {
	struct rasterd_letter *letter = calloc(1, sizeof(*letter));
	if (!letter || (letter->json = copy_plain_result(line, size))) {
		return letter;
	}
	json_t *message = json_loadb(line, size, 0, NULL);
	if (!read_message(letter, message)) {
		rasterd_letter_destroy(letter);
		letter = NULL;
	}
	json_decref(message);
	return letter;
}

// Returns whether it is complete.
static bool take_payload(struct rasterd_letter *letter, struct rasterd_queue *input) {
	size_t count = MIN(letter->payload_size - letter->payload_received, rasterd_queue_size(input));
	if (count) {
		memcpy(letter->payload + letter->payload_received, input->bytes + input->start, count);
		letter->payload_received += count;
		input->start += count;
	}
	return letter->payload_received == letter->payload_size;
}

static void deliver(struct rasterd_inbox *inbox, struct rasterd_letter *letter) {
	letter->id = letter->event ? 0 : ++inbox->replies;
	if (inbox->listen(inbox->context, letter)) {
		rasterd_letter_destroy(letter);
	} else {
		STAILQ_INSERT_TAIL(&inbox->letters, letter, link);
	}
}

bool rasterd_inbox_fill(
	struct rasterd_inbox *inbox, struct rasterd_queue *input, struct rasterd_error *error) {
	while (rasterd_queue_size(input) > inbox->scanned) {
		if (!inbox->unfinished) {
			const char *line = input->bytes + input->start;
			const char *end = memchr(line + inbox->scanned, '\n', rasterd_queue_size(input) - inbox->scanned);
			if (!end) {
				inbox->scanned = rasterd_queue_size(input);
				break;
			}
			inbox->unfinished = letter_create(line, (size_t)(end - line));
			if (!inbox->unfinished) {
				return rasterd_fail(error, RASTERD_CONNECTION_FAILED, "cannot read the daemon's message");
			}
			inbox->scanned = 0;
			input->start += (size_t)(end - line) + 1;
		}
		if (take_payload(inbox->unfinished, input)) {
			deliver(inbox, inbox->unfinished);
			inbox->unfinished = NULL;
		}
	}
	return true;
}

struct rasterd_letter *rasterd_inbox_take(struct rasterd_inbox *inbox, int64_t id) {
	struct rasterd_letter *letter = id > inbox->replies ? NULL : STAILQ_FIRST(&inbox->letters);
	while (letter && id && letter->id != id) {
		letter = STAILQ_NEXT(letter, link);
	}
	if (letter) {
		STAILQ_REMOVE(&inbox->letters, letter, rasterd_letter, link);
	}
	return letter;
}

void rasterd_inbox_init(
	struct rasterd_inbox *inbox, int64_t replies, rasterd_listener *listen, void *context) {
	*inbox = (struct rasterd_inbox){ .replies = replies, .listen = listen, .context = context };
	STAILQ_INIT(&inbox->letters);
}

void rasterd_inbox_finish(struct rasterd_inbox *inbox) {
	for (struct rasterd_letter *letter = STAILQ_FIRST(&inbox->letters), *next; letter; letter = next) {
		next = STAILQ_NEXT(letter, link);
		rasterd_letter_destroy(letter);
	}
	rasterd_letter_destroy(inbox->unfinished);
}
