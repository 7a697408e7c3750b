// Decodes a model, and finds the files that it names, however its exporter wrote their names.
#pragma once

#include <jansson.h>

#include "base/array.h"
#include "decode/decode.h"
#include "scene/resolver.h"

struct model_source {
	const char *wish; // as the model has it
	const char *name; // the `src` that is tried first
	char *path; // the one that could be opened, or NULL
	struct scene_bytes bytes;
};

struct model_file {
	const struct scene_resolver *resolver;
	const char *src;
	const atomic_bool *cancel; // optional
	bool only_lists; // finds the sources and no more, and minds none that is missing

	struct array sources; // of struct model_source
	struct decoded_file decoded;
	json_t *document; // see decode/model.h
	json_t *images; // the index of each image's source, by its wish
};

// The caller fills in the first members. It needs finishing even after a failure.
bool model_file_load(struct model_file *file, const struct scene_bytes *bytes, struct error *error);
void model_file_finish(struct model_file *file);

// Opens each `src` of the document. Any number of threads may use it.
struct scene_resolver model_file_resolver(const struct model_file *file);
