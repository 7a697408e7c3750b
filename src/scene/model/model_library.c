#include "scene/model/model_library.h"

#include <string.h>

#include "base/pool.h"
#include "scene/edit/library.h"
#include "scene/edit/naming.h"

// A mesh or a texture. Each takes long to make, and needs no other.
struct job {
	enum resource_kind kind;
	json_t *json;
	void *resource;
};

struct workshop {
	const struct reader *reader;
	struct array jobs;
	_Atomic uint64_t data_size;
	atomic_bool has_failed;
};

// What would reach into the scene around the file, or make a cycle.
static bool is_foreign(const json_t *json) {
	static const char *const keys[] = { "node", "back", "material", "look_at", "parts", "animate",
		"transition", "expires" };
	bool is_found = false;
	for (size_t i = 0; i < LENGTH(keys); i++) {
		is_found |= !!json_object_get(json, keys[i]);
	}
	return is_found;
}

// NOLINTNEXTLINE(misc-no-recursion): the parser's limit on nesting bounds it.
static bool has_foreign_child(const json_t *owner) {
	size_t i;
	const json_t *child;
	json_array_foreach(json_object_get(owner, "children"), i, child) {
		const char *type = json_string_value(json_object_get(child, "type")) ?: "";
		if ((strcmp(type, "group") != 0 && strcmp(type, "mesh") != 0) || is_foreign(child) ||
			has_foreign_child(child)) {
			return true;
		}
	}
	return false;
}

static bool check(struct reader *reader, json_t *document) {
	bool is_found = has_foreign_child(document);
	for (int kind = 0; kind < RESOURCE_KIND_COUNT; kind++) {
		const char *name;
		const json_t *json;
		json_object_foreach(json_object_get(document, resource_types[kind].key), name, json) {
			is_found |= is_foreign(json);
		}
	}
	return !is_found || reader_invalid(reader, NULL, "the decoder returned a malformed model");
}

static bool list_jobs(struct reader *reader, json_t *document, enum resource_kind kind, struct array *jobs) {
	const char *name;
	json_t *json;
	json_object_foreach(json_object_get(document, resource_types[kind].key), name, json) {
		struct job *job = array_push(jobs, sizeof(*job));
		if (!job) {
			return reader_out_of_memory(reader);
		}
		*job = (struct job){ kind, json, name_find(reader, ENTRY_MESH + kind, name)->object };
	}
	return true;
}

static void do_job(void *context, size_t index, int worker) {
	(void)worker;
	struct workshop *workshop = context;
	const struct job *job = (const struct job *)workshop->jobs.items + index;
	const struct reader *outer = workshop->reader;
	struct scene_error error;
	const uint64_t size_before = MIN(workshop->data_size, SCENE_MAX_DATA_SIZE);
	struct reader reader = { &error, outer->cancel, outer->resolver, .data_size = size_before };
	bool ok = workshop->has_failed ||
		(reader_proceed(&reader) &&
			resource_read(&(struct edit){ .reader = &reader }, NULL, job->json, job->kind, job->resource));
	workshop->data_size += reader.data_size - size_before;
	reader_finish(&reader);
	if (!ok && !atomic_exchange(&workshop->has_failed, true)) {
		error.operation = outer->error->operation;
		*outer->error = error;
	}
}

static bool do_jobs(struct reader *reader, struct workshop *workshop) {
	struct pool *pool = pool_create(workshop->jobs.count > 1 ? 0 : 1);
	if (!pool) {
		return reader_out_of_memory(reader);
	}
	pool_run(pool, workshop->jobs.count, do_job, workshop);
	pool_destroy(pool);
	return !workshop->has_failed && reader_charge(reader, NULL, workshop->data_size - reader->data_size);
}

bool model_library_read(struct reader *reader, json_t *document) {
	struct workshop workshop = { reader, .data_size = reader->data_size };
	bool ok = check(reader, document) && library_name(reader, document) &&
		library_read(&(struct edit){ .reader = reader }, document, RESOURCE_MATERIAL) &&
		list_jobs(reader, document, RESOURCE_TEXTURE, &workshop.jobs) &&
		list_jobs(reader, document, RESOURCE_MESH, &workshop.jobs) && do_jobs(reader, &workshop);
	array_finish(&workshop.jobs);
	return ok;
}
