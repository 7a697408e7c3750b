// Finds the files that a scene file names, for a client to upload.
#include <string.h>

#include "scene/error.h"
#include "scene/file/file.h"
#include "scene/reading/wording.h"

struct tour {
	const struct scene_file *file;
	struct scene_resolver files;
	json_t *visited; // has each name as a key
	scene_source_visitor *visit;
	void *context;
	struct error *error;
};

static bool visit_source(struct tour *tour, const struct place *place, const char *src, const char *type) {
	if (!*src || json_object_get(tour->visited, src)) {
		return true;
	}
	struct scene_source source = { .name = src, .path = src, .is_model = type && strcmp(type, "model") == 0 };
	struct error cause;
	bool ok = tour->files.open(tour->files.context, src, &source.bytes, &cause);
	if (ok) {
		ok = json_object_set_new_nocheck(tour->visited, src, json_true()) == 0
			? tour->visit(tour->context, &source, &cause)
			: error_set(&cause, "out of memory");
		tour->files.close(tour->files.context, &source.bytes);
	} else {
		error_set(&cause, "cannot read %s: %s", quote(src).text, cause.message);
	}
	if (!ok) {
		struct scene_error fault;
		place_format(place, fault.path, sizeof(fault.path));
		error_set(&fault.text, "%s: %s", fault.path, cause.message);
		scene_file_blame(tour->file, fault.path, fault.text.message, tour->error);
	}
	return ok;
}

// NOLINTNEXTLINE(misc-no-recursion): the parser's limit on nesting bounds it.
static bool visit_below(struct tour *tour, const struct place *place, json_t *value) {
	bool ok = true;
	const char *key;
	json_t *member;
	json_object_foreach(value, key, member) {
		bool is_source = strcmp(key, "src") == 0 && json_is_string(member);
		ok = ok &&
			(is_source ? visit_source(tour, PLACE_KEY(place, key), json_string_value(member),
							 json_string_value(json_object_get(value, "type")))
					   : visit_below(tour, PLACE_KEY(place, key), member));
	}
	for (size_t i = 0; ok && i < json_array_size(value); i++) {
		ok = visit_below(tour, PLACE_INDEX(place, i), json_array_get(value, i));
	}
	return ok;
}

bool scene_file_visit_named(
	const struct scene_file *file, scene_source_visitor *visit, void *context, struct error *error) {
	struct tour tour = { file, scene_file_resolver(file), json_object(), visit, context, error };
	bool ok = tour.visited ? visit_below(&tour, NULL, file->document) : error_set(error, "out of memory");
	json_decref(tour.visited);
	return ok;
}
