#include "base/json_read.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/util.h"

enum { MOST_GROWTH = 80 }; // bytes of memory for one of text, as in [{},{},{}]

struct source {
	const char *next;
	size_t left;
	const atomic_bool *cancel;
	bool lacks_memory;
};

// Jansson's lexer carries on after a failed allocation, and may then overrun its buffer. So none is refused,
// and the text is cut short instead.
static size_t read_piece(void *buffer, size_t size, void *context) {
	struct source *source = context;
	size = MIN(size, source->left);
	memory_waive(false);
	source->lacks_memory = source->lacks_memory || !memory_allows(size * MOST_GROWTH);
	memory_waive(true);
	if (source->lacks_memory || (source->cancel && *source->cancel)) {
		return 0;
	}
	memcpy(buffer, source->next, size);
	source->next += size;
	source->left -= size;
	return size;
}

json_t *json_read(
	const char *text, size_t size, size_t flags, const atomic_bool *cancel, json_error_t *error) {
	struct source source = { text, size, cancel, false };
	errno = 0;
	memory_waive(true);
	json_t *document = json_load_callback(read_piece, &source, flags, error);
	memory_waive(false);
	// Jansson reports most failed allocations as syntax errors, or not at all.
	if (source.lacks_memory || (!document && (errno == ENOMEM || !error->text[0]))) {
		json_decref(document);
		snprintf(error->text, sizeof(error->text), "out of memory");
		errno = ENOMEM;
		return NULL;
	}
	return document;
}
