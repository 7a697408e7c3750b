// What is at hand while one transaction's JSON is read.
#pragma once

#include <jansson.h>
#include <stdatomic.h>
#include <stdint.h>

#include "base/array.h"
#include "scene/error.h"
#include "scene/reading/wording.h"
#include "scene/resolver.h"

// Where names are looked up and added; see naming.h. Any member may be NULL.
struct scope {
	const struct names *settled; // which other threads may change
	struct names *born;
	struct names *resources; // a model file's own, instead of those two
	const struct entry *model; // ids are those of its parts
	const char *noun; // for a name that is not found, instead of the usual one
	struct entry *user; // whose properties are being read
	const struct place *user_place;
};

struct reader {
	struct scene_error *error;
	const atomic_bool *cancel;
	const struct scene_resolver *resolver;
	struct scene_transaction *transaction;
	struct lineage *lineage;
	struct layer *layer;
	struct scope scope;
	struct array *with_parts; // see parts_note()
	struct array newly_shown; // see feedback_note()
	const char *relinked; // the last id whose update may have changed what its node brings in
	json_t **warnings; // an array, or NULL until there is one
	json_t *source_names; // indices into sources
	struct array sources; // of struct scene_bytes
	json_t *picture_names; // indices into pictures
	struct array pictures; // of pointers to struct picture_file
	json_t *model_names; // indices into models
	struct array models; // of pointers
	struct picture_file *importing; // the drawing that is being read, or NULL
	const struct place *import_place; // of the `src` that led to it
	uint64_t data_size;
	size_t element_count, node_count, view_count; // made for this operation
};

void reader_finish(struct reader *reader);

// All of these set the reader's error when they return false.

__attribute__((format(printf, 4, 5))) void reader_report(
	struct reader *reader, const struct place *place, enum scene_error_code code, const char *format, ...);
#define reader_fail(...) (reader_report(__VA_ARGS__), false)
#define reader_invalid(reader, place, ...) reader_fail(reader, place, SCENE_ERROR_INVALID_VALUE, __VA_ARGS__)
#define reader_out_of_memory(reader) reader_fail(reader, NULL, SCENE_ERROR_OUT_OF_MEMORY, "out of memory")

#define reader_too_many(reader, place, owner, most, what) \
	reader_fail(reader, place, SCENE_ERROR_LIMIT_EXCEEDED, "%s may have at most %d %s", owner, most, what)
// Reports another module's error, as `code` unless it is a lack of memory.
void reader_pass_on(
	struct reader *reader, const struct place *place, enum scene_error_code code, const struct error *cause);
// Turns an error inside an imported file into one at the place that names the file.
void reader_blame_file(struct reader *reader, const struct place *place, const struct phrase *name);

// Puts `place` in front of the path of the error.
void reader_move_fault(struct reader *reader, const struct place *place);

// Adds a warning, unless it has been given already.
__attribute__((format(printf, 3, 4))) bool reader_warn(
	struct reader *reader, const struct place *place, const char *format, ...);

// Returns zeroed memory that starts with a struct shared, or NULL.
void *reader_allocate(struct reader *reader, size_t size, void (*destroy)(void *object));

// Appends a pointer. One that is NULL stands for a failed allocation.
bool reader_add_pointer(struct reader *reader, struct array *pointers, void *pointer);

// False once cancelled.
bool reader_proceed(struct reader *reader);

// Unless `is_right`, fails with "must be WHAT, not" and a description of `json`.
bool reader_expect(
	struct reader *reader, const struct place *place, const json_t *json, bool is_right, const char *what);
bool reader_expect_object(struct reader *reader, const struct place *place, const json_t *json);
bool reader_expect_source(struct reader *reader, const struct place *place, const json_t *src);
bool reader_check_name(struct reader *reader, const struct place *place, const char *name);

// Counts bytes against SCENE_MAX_DATA_SIZE.
bool reader_charge(struct reader *reader, const struct place *place, uint64_t size);

// The bytes last until reader_finish().
bool reader_open(
	struct reader *reader, const struct place *place, const json_t *src, struct scene_bytes *bytes);

// Names are kept in JSON objects of integers, which are hash tables with a random seed.
bool reader_define(struct reader *reader, json_t *names, const char *name, size_t index);
bool reader_look_up(struct reader *reader, const struct place *place, json_t *names, const char *noun,
	const char *name, uint32_t *index);

// NULL for a member that is missing or null.
json_t *member_of(const json_t *object, const char *key);
