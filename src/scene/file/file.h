// Scene files, and the files that they name.
#pragma once

#include <jansson.h>
#include <limits.h>

#include "base/array.h"
#include "base/error.h"
#include "scene/resolver.h"

struct scene;

// A file that can be shown, told by its content. It is either a scene, which is JSON that may have a
// byte-order mark, comments and trailing commas; or an image or a model, which gets a scene that shows it.
struct scene_file {
	const char *path; // borrowed
	json_t *document;
	json_t *settings; // the other params of its scene.set, if any; borrowed
	struct array bytes; // of a scene, as plain JSON
	char own_src[NAME_MAX + 1]; // how the document names an image or a model; empty for a scene
};

// Fails with an error such as `demo.json:3:14: duplicate object key near '"id"'`, and nothing to finish.
bool scene_file_read(struct scene_file *file, const char *path, struct error *error);
void scene_file_finish(struct scene_file *file);

// Returns false unless `src` is the file's `own_src`. The bytes need no closing.
bool scene_file_open_own(const struct scene_file *file, const char *src, struct scene_bytes *bytes);

// Opens each `src` relative to the file, which is borrowed, with the process's own rights.
struct scene_resolver scene_file_resolver(const struct scene_file *file);

// Where that resolver looks for a `src`. Returns false if the path is too long.
bool scene_file_locate(const struct scene_file *file, const char *src, char path[PATH_MAX]);

// Sets `error` to `demo.json:12: MESSAGE`, from the path and the message of an error in the file's document.
// Returns false.
bool scene_file_blame(
	const struct scene_file *file, const char *path, const char *message, struct error *error);

struct scene_source {
	const char *name; // that the daemon will ask for
	const char *path; // where it was found, as a `src` of the file
	struct scene_bytes bytes;
	bool is_model; // so it may name others
};
typedef bool scene_source_visitor(void *context, const struct scene_source *source, struct error *error);
// Reads each file that the document names, once. Malformed parts are skipped.
// An error, the visitor's too, is given the file's path and the line.
bool scene_file_visit_named(
	const struct scene_file *file, scene_source_visitor *visit, void *context, struct error *error);
// The same, and those that its models name.
bool scene_file_visit_sources(
	const struct scene_file *file, scene_source_visitor *visit, void *context, struct error *error);

// Makes it a layer, "main" by default, and logs what it has that is not drawn. The error starts with its
// path.
bool scene_file_set(const struct scene_file *file, struct scene *scene, const struct scene_resolver *resolver,
	struct error *error);
// Takes NULL.
void scene_file_log_warnings(const struct scene_file *file, const json_t *warnings);

// Reads the file, and sets it with its own resolver.
bool scene_file_load(struct scene *scene, const char *path, struct error *error);

// What the parser found wrong, in words for whoever wrote the text.
const char *scene_syntax_cause(const json_error_t *syntax);
