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
	free(letter->image.pixels);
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

// A result that describes pixels is followed by them.
static bool expect_pixels(struct rasterd_letter *letter, json_t *result) {
	int width, height;
	const char *format;
	json_int_t size;
	if (json_unpack(result, "{s:i, s:i, s:s, s:I}", "width", &width, "height", &height, "format", &format,
			"size", &size)) {
		return true;
	}
	if (strcmp(format, "xrgb8888") != 0 || MIN(width, height) < 1 || MAX(width, height) > MAX_IMAGE_SIDE ||
		size != (json_int_t)width * height * 4) {
		return false;
	}
	letter->image = (struct rasterd_image){ width, height, malloc((size_t)size) };
	letter->pixel_bytes_missing = (size_t)size;
	return letter->image.pixels;
}

static bool read_message(struct rasterd_inbox *inbox, struct rasterd_letter *letter, json_t *message) {
	const char *event = json_string_value(json_object_get(message, "method"));
	json_t *body = json_object_get(message, event ? "params" : "result");
	letter->json = json_dumps(body, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
	if (event) {
		letter->event = strdup(event);
		return letter->event && letter->json;
	}
	letter->id = ++inbox->replies;
	if (!body) {
		return read_error(letter, json_object_get(message, "error"));
	}
	return letter->json && expect_pixels(letter, body);
}

static struct rasterd_letter *letter_create(struct rasterd_inbox *inbox, const char *line, size_t size) {
	struct rasterd_letter *letter = calloc(1, sizeof(*letter));
	json_t *message = json_loadb(line, size, 0, NULL);
	if (letter && !read_message(inbox, letter, message)) {
		rasterd_letter_destroy(letter);
		letter = NULL;
	}
	json_decref(message);
	return letter;
}

static void take_pixels(struct rasterd_letter *letter, struct rasterd_queue *input) {
	size_t count = MIN(letter->pixel_bytes_missing, rasterd_queue_size(input));
	if (count == 0) {
		return;
	}
	char *end = (char *)(letter->image.pixels + (size_t)letter->image.width * (size_t)letter->image.height);
	memcpy(end - letter->pixel_bytes_missing, input->bytes + input->start, count);
	letter->pixel_bytes_missing -= count;
	input->start += count;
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
			inbox->unfinished = letter_create(inbox, line, (size_t)(end - line));
			if (!inbox->unfinished) {
				return rasterd_fail(error, RASTERD_CONNECTION_FAILED, "cannot read the daemon's message");
			}
			inbox->scanned = 0;
			input->start += (size_t)(end - line) + 1;
		}
		take_pixels(inbox->unfinished, input);
		if (inbox->unfinished->pixel_bytes_missing == 0) {
			STAILQ_INSERT_TAIL(&inbox->letters, inbox->unfinished, link);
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

void rasterd_inbox_init(struct rasterd_inbox *inbox) {
	*inbox = (struct rasterd_inbox){ 0 };
	STAILQ_INIT(&inbox->letters);
}

void rasterd_inbox_finish(struct rasterd_inbox *inbox) {
	for (struct rasterd_letter *letter = STAILQ_FIRST(&inbox->letters), *next; letter; letter = next) {
		next = STAILQ_NEXT(letter, link);
		rasterd_letter_destroy(letter);
	}
	rasterd_letter_destroy(inbox->unfinished);
}
