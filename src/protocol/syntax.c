#include "protocol/syntax.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/json_read.h"
#include "base/util.h"
#include "protocol/fault.h"
#include "scene/file/file.h"

enum { MAX_PATH_DEPTH = 64, MAX_KEY_SHOWN = 64 };

static bool is_delimiter(char character) {
	return strchr("{}[],:\" \t\r", character);
}

// Returns the end of the string, bare word or single delimiter at `start`.
static size_t token_end(struct line line, size_t start) {
	size_t end = start + 1;
	if (line.text[start] == '"') {
		while (end < line.size && line.text[end] != '"') {
			end += line.text[end] == '\\' ? 2 : 1;
		}
		return MIN(end + 1, line.size);
	}
	while (!is_delimiter(line.text[start]) && end < line.size && !is_delimiter(line.text[end])) {
		end++;
	}
	return end;
}

struct place {
	size_t depth;
	struct step {
		bool in_array;
		size_t index;
		struct line key; // empty until it has been read
	} steps[MAX_PATH_DEPTH];
};

// Follows text that is known to be the start of a document.
static void place_find(struct place *place, struct line line) {
	place->depth = 0;
	for (size_t start = 0, end; start < line.size; start = end) {
		end = token_end(line, start);
		char first = line.text[start];
		struct step *step = place->depth - 1 < MAX_PATH_DEPTH ? &place->steps[place->depth - 1] : NULL;
		if (first == '{' || first == '[') {
			if (place->depth++ < MAX_PATH_DEPTH) {
				place->steps[place->depth - 1] = (struct step){ .in_array = first == '[' };
			}
		} else if ((first == '}' || first == ']') && end < line.size && place->depth > 0) {
			place->depth--;
		} else if (step && first == ',') {
			*step = (struct step){ .in_array = step->in_array, .index = step->index + 1 };
		} else if (step && first == '"' && !step->key.text && end - start >= 2) {
			step->key = (struct line){ line.text + start + 1, end - start - 2 };
		}
	}
	place->depth = MIN(place->depth, (size_t)MAX_PATH_DEPTH);
}

static bool step_has_key(const struct step *step, const char *key) {
	return !step->in_array && step->key.size == strlen(key) &&
		memcmp(step->key.text, key, step->key.size) == 0;
}

// Like every other path, it leaves out the batch, "params" and "scene".
static void place_format(const struct place *place, char *path, size_t capacity) {
	static const char *const wrappers[] = { "params", "scene" };
	size_t level = place->depth && place->steps[0].in_array;
	for (size_t i = 0; i < LENGTH(wrappers); i++) {
		level += level + 1 < place->depth && step_has_key(&place->steps[level], wrappers[i]);
	}
	path[0] = '\0';
	for (; level < place->depth; level++) {
		const struct step *step = &place->steps[level];
		size_t used = strlen(path);
		if (step->in_array) {
			snprintf(path + used, capacity - used, "[%zu]", step->index);
		} else if (step->key.text) {
			int size = (int)MIN(step->key.size, (size_t)MAX_KEY_SHOWN);
			snprintf(path + used, capacity - used, "%s%.*s", used ? "." : "", size, step->key.text);
		}
	}
}

static bool is_unusable_number(const char *word, const char *end) {
	char *parsed_to;
	errno = 0;
	(void)strtoll(word, &parsed_to, 10);
	if (parsed_to == end) {
		return errno == ERANGE;
	}
	return !isfinite(strtod(word, &parsed_to)) && parsed_to == end;
}

static void replace_nul_escapes(char *string, const char *end) {
	for (; string < end; string += *string == '\\' ? 2 : 1) {
		if (strncmp(string, "\\u0000", 6) == 0) {
			memset(string + 2, 'f', 4);
		}
	}
}

// Many languages write NaN and Infinity as if JSON had them. This reads them as 0, and U+0000 as U+FFFF.
static json_t *load_leniently(struct line line, const atomic_bool *cancel) {
	char *copy = malloc(line.size + 1);
	if (!copy) {
		return NULL;
	}
	memcpy(copy, line.text, line.size);
	copy[line.size] = '\0';
	for (size_t start = 0, end; start < line.size && !*cancel; start = end) {
		end = token_end(line, start);
		if (copy[start] == '"') {
			replace_nul_escapes(copy + start, copy + end);
		} else if (!is_delimiter(copy[start]) && is_unusable_number(copy + start, copy + end)) {
			memset(copy + start, ' ', end - start);
			copy[start] = '0';
		}
	}
	json_t *document = json_read(copy, line.size, JSON_DECODE_ANY, cancel, &(json_error_t){ 0 });
	free(copy);
	return document;
}

struct parsed_line syntax_parse(struct line line, const atomic_bool *cancel) {
	json_error_t error = { 0 };
	struct parsed_line parsed = { .document = json_read(line.text, line.size,
									  JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, cancel, &error) };
	if (parsed.document) {
		return parsed;
	}
	parsed.failed = true;
	if (errno == ENOMEM) {
		parsed.fault = fault_out_of_memory();
		return parsed;
	}
	struct place place;
	char path[256];
	place_find(&place, (struct line){ line.text, MIN((size_t)error.position, line.size) });
	place_format(&place, path, sizeof(path));
	parsed.member = place.depth && place.steps[0].in_array ? place.steps[0].index : 0;
	parsed.document = load_leniently(line, cancel);
	const char *cause = scene_syntax_cause(&error);
	if (!parsed.document) {
		parsed.fault =
			fault_create(FAULT_PARSE_ERROR, path, "not JSON at byte %d: %s", error.position, cause);
	} else if (json_error_code(&error) == json_error_null_character ||
		json_error_code(&error) == json_error_null_byte_in_key) {
		parsed.fault = fault_create(FAULT_INVALID_VALUE, path, "%s", cause);
	} else if (json_error_code(&error) == json_error_duplicate_key) {
		parsed.fault = fault_create(FAULT_DUPLICATE_KEY, path, "duplicate key");
	} else {
		parsed.fault = fault_create(FAULT_INVALID_VALUE, path, "the number is NaN, infinite or too large");
	}
	return parsed;
}
