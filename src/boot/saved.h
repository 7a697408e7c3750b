// The scenes that the daemon starts with: one file for each layer, in the state folder.
//
// A file holds all that its scene names, so one rename() replaces it whole. After a line that names the
// format come the sources, each a line {"name", "size"} and so many bytes, and last the params of a
// scene.set.
#pragma once

#include <jansson.h>
#include <limits.h>
#include <stdio.h>

#include "protocol/blob.h"
#include "scene/file/file.h"

#define SAVED_FORMAT "rasterd boot scene 1\n"
#define SAVED_SUFFIX ".scene"
#define SAVED_MAIN "main" SAVED_SUFFIX

// Writing. Nothing changes until the commit, which is on the disk when it returns.
struct saved_draft {
	const char *folder; // borrowed
	int folder_fd; // locked
	FILE *file;
};

// Waits for other writers. Call saved_draft_finish() even after a failure.
bool saved_draft_init(struct saved_draft *draft, const char *folder, struct error *error);
bool saved_draft_add(struct saved_draft *draft, const struct scene_source *source, struct error *error);
bool saved_draft_commit(struct saved_draft *draft, const json_t *params, struct error *error);
void saved_draft_finish(struct saved_draft *draft);

// Of every layer, if `layer` is NULL. Having none is no error.
bool saved_remove(const char *folder, const char *layer, struct error *error);

// Reading. SAVED_MAIN comes first, and the others by name.
typedef void saved_visitor(void *context, const char *path);
bool saved_visit(const char *folder, saved_visitor *visit, void *context, struct error *error);
// Returns the params, or NULL. Either way, `blobs` may have been added to.
json_t *saved_read(const char *path, struct blob_set *blobs, struct error *error);
