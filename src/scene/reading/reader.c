#include "scene/reading/reader.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/shared.h"
#include "base/text.h"
#include "scene/limits.h"

// Keeps a misspelt id cheap in a huge scene, since it may be looked up on the main thread.
enum { MAX_CANDIDATES = 4096 };

enum { MAX_WARNINGS = 256 };

void reader_finish(struct reader *reader) {
	struct scene_bytes *sources = reader->sources.items;
	for (size_t i = 0; i < reader->sources.count; i++) {
		reader->resolver->close(reader->resolver->context, &sources[i]);
	}
	array_finish(&reader->sources);
	array_finish(&reader->newly_shown);
	json_decref(reader->source_names);
}

__attribute__((format(printf, 3, 0))) static void compose(
	struct scene_error *error, const struct place *place, const char *format, va_list arguments) {
	char cause[sizeof(error->text.message)];
	vsnprintf(cause, sizeof(cause), format, arguments);
	place_format(place, error->path, sizeof(error->path));
	error_set(&error->text, "%s%s%s", error->path, place ? ": " : "", cause);
	text_clean(error->text.message);
}

void reader_report(
	struct reader *reader, const struct place *place, enum scene_error_code code, const char *format, ...) {
	va_list arguments;
	va_start(arguments, format);
	compose(reader->error, place, format, arguments);
	va_end(arguments);
	bool lacks_memory = code == SCENE_ERROR_BAD_SOURCE && error_is_out_of_memory(&reader->error->text);
	reader->error->code = lacks_memory ? SCENE_ERROR_OUT_OF_MEMORY : code;
}

void reader_pass_on(
	struct reader *reader, const struct place *place, enum scene_error_code code, const struct error *cause) {
	reader_report(reader, place, error_is_out_of_memory(cause) ? SCENE_ERROR_OUT_OF_MEMORY : code, "%s",
		cause->message);
}

static const char *cause_of(const struct scene_error *error) {
	return error->text.message + (*error->path ? strlen(error->path) + strlen(": ") : 0);
}

void reader_move_fault(struct reader *reader, const struct place *place) {
	struct scene_error *error = reader->error;
	if (place && *error->path) {
		const struct scene_error inner = *error;
		char outer[sizeof(error->path)];
		place_format(place, outer, sizeof(outer));
		snprintf(error->path, sizeof(error->path), "%.98s.%.98s", outer, inner.path);
		text_clean(error->path);
		error_set(&error->text, "%s: %s", error->path, cause_of(&inner));
		text_clean(error->text.message);
	}
}

void reader_blame_file(struct reader *reader, const struct place *place, const struct phrase *name) {
	const struct scene_error *error = reader->error;
	if (error->code == SCENE_ERROR_OUT_OF_MEMORY) {
		return;
	}
	// The path is among nodes that the user never sees.
	reader_report(reader, place,
		error->code == SCENE_ERROR_LIMIT_EXCEEDED ? error->code : SCENE_ERROR_BAD_SOURCE,
		"cannot import %s: %s", name->text, cause_of(error));
}

bool reader_warn(struct reader *reader, const struct place *place, const char *format, ...) {
	struct scene_error warning;
	va_list arguments;
	va_start(arguments, format);
	compose(&warning, place, format, arguments);
	va_end(arguments);

	json_t *warnings = *reader->warnings = *reader->warnings ? *reader->warnings : json_array();
	size_t count = json_array_size(warnings);
	const char *text = count < MAX_WARNINGS ? warning.text.message : "and more that is not drawn";
	for (size_t i = 0; i < count; i++) {
		if (strcmp(json_string_value(json_array_get(warnings, i)), text) == 0) {
			return true;
		}
	}
	return json_array_append_new(warnings, json_string(text)) == 0 || reader_out_of_memory(reader);
}

void *reader_allocate(struct reader *reader, size_t size, void (*destroy)(void *object)) {
	struct shared *shared = calloc(1, size);
	if (!shared) {
		(void)reader_out_of_memory(reader);
		return NULL;
	}
	shared->destroy = destroy;
	return shared;
}

bool reader_add_pointer(struct reader *reader, struct array *pointers, void *pointer) {
	void **added = pointer ? (void **)array_push(pointers, sizeof(pointer)) : NULL;
	if (!added) {
		return reader_out_of_memory(reader);
	}
	*added = pointer;
	return true;
}

bool reader_proceed(struct reader *reader) {
	if (reader->cancel && atomic_load_explicit(reader->cancel, memory_order_relaxed)) {
		return reader_fail(reader, NULL, SCENE_ERROR_CANCELLED, "cancelled");
	}
	return true;
}

static struct phrase describe(const json_t *json) {
	struct phrase phrase = { "null" };
	if (json_is_string(json)) {
		phrase = quote(json_string_value(json));
	} else if (json_is_number(json)) {
		snprintf(phrase.text, sizeof(phrase.text), "%.15g", json_number_value(json));
	} else if (json_is_array(json)) {
		snprintf(phrase.text, sizeof(phrase.text), "an array of %zu", json_array_size(json));
	} else if (json_is_object(json)) {
		phrase = (struct phrase){ "an object" };
	} else if (json_is_boolean(json)) {
		snprintf(phrase.text, sizeof(phrase.text), "%s", json_is_true(json) ? "true" : "false");
	}
	return phrase;
}

bool reader_expect(
	struct reader *reader, const struct place *place, const json_t *json, bool is_right, const char *what) {
	return is_right || reader_invalid(reader, place, "must be %s, not %s", what, describe(json).text);
}

bool reader_expect_object(struct reader *reader, const struct place *place, const json_t *json) {
	return reader_expect(reader, place, json, json_is_object(json), "an object");
}

bool reader_expect_source(struct reader *reader, const struct place *place, const json_t *src) {
	return reader_expect(reader, place, src, json_string_length(src) > 0, "the name of a file or blob");
}

bool reader_check_name(struct reader *reader, const struct place *place, const char *name) {
	if (!*name) {
		return reader_invalid(reader, place, "a name must not be empty");
	}
	if (strlen(name) > SCENE_MAX_NAME_LENGTH) {
		return reader_fail(reader, place, SCENE_ERROR_LIMIT_EXCEEDED, "a name may have at most %d bytes",
			SCENE_MAX_NAME_LENGTH);
	}
	return true;
}

bool reader_charge(struct reader *reader, const struct place *place, uint64_t size) {
	if (size > SCENE_MAX_DATA_SIZE - reader->data_size) {
		return reader_fail(reader, place, SCENE_ERROR_LIMIT_EXCEEDED,
			"a transaction may bring at most %d GiB of mesh arrays, points and pixels",
			(int)(SCENE_MAX_DATA_SIZE >> 30));
	}
	reader->data_size += size;
	return true;
}

bool reader_open(
	struct reader *reader, const struct place *place, const json_t *src, struct scene_bytes *bytes) {
	if (!reader_expect_source(reader, place, src)) {
		return false;
	}
	const char *name = json_string_value(src);
	const json_t *known = json_object_get(reader->source_names, name);
	if (known) {
		*bytes = ((struct scene_bytes *)reader->sources.items)[json_integer_value(known)];
		return true;
	}
	if (!reader->source_names) {
		reader->source_names = json_object();
	}
	size_t index = reader->sources.count;
	if (!array_reserve(&reader->sources, index + 1, sizeof(*bytes))) {
		return reader_out_of_memory(reader);
	}
	struct error cause;
	*bytes = (struct scene_bytes){ 0 };
	if (!reader->resolver->open(reader->resolver->context, name, bytes, &cause)) {
		return reader_fail(
			reader, place, SCENE_ERROR_BAD_SOURCE, "cannot read %s: %s", quote(name).text, cause.message);
	}
	((struct scene_bytes *)reader->sources.items)[reader->sources.count++] = *bytes;
	return reader_define(reader, reader->source_names, name, index);
}

bool reader_define(struct reader *reader, json_t *names, const char *name, size_t index) {
	return json_object_set_new_nocheck(names, name, json_integer((json_int_t)index)) == 0 ||
		reader_out_of_memory(reader);
}

bool reader_look_up(struct reader *reader, const struct place *place, json_t *names, const char *noun,
	const char *name, uint32_t *index) {
	const json_t *found = json_object_get(names, name);
	if (found) {
		*index = json_integer_value(found);
		return true;
	}
	struct suggestion suggestion = { .word = name };
	void *entry = json_object_iter(names);
	for (int i = 0; entry && i < MAX_CANDIDATES; i++, entry = json_object_iter_next(names, entry)) {
		suggestion_consider(&suggestion, json_object_iter_key(entry));
	}
	return reader_fail(reader, place, SCENE_ERROR_NOT_FOUND, "no %s %s%s", noun, quote(name).text,
		suggestion_phrase(&suggestion).text);
}

json_t *member_of(const json_t *object, const char *key) {
	json_t *member = json_object_get(object, key);
	return json_is_null(member) ? NULL : member;
}
