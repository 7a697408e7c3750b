// Adds the files that models name to those that a scene file names. That takes the decoder of models.
#include "scene/file/file.h"
#include "scene/model/model_file.h"
#include "scene/reading/wording.h"

struct tour {
	struct scene_resolver files;
	json_t *visited; // has each name as a key
	scene_source_visitor *visit;
	void *context;
};

static bool visit_once(struct tour *tour, const struct scene_source *source, struct error *error) {
	if (json_object_get(tour->visited, source->name)) {
		return true;
	}
	return json_object_set_new_nocheck(tour->visited, source->name, json_true()) == 0
		? tour->visit(tour->context, source, error)
		: error_set(error, "out of memory");
}

static bool visit_model(struct tour *tour, const struct scene_source *model, struct error *error) {
	struct model_file file = { .resolver = &tour->files, .src = model->name, .only_lists = true };
	bool ok = model_file_load(&file, &model->bytes, error) ||
		error_set(error, "cannot import %s: %s", quote(model->name).text, error->message);
	for (size_t i = 0; ok && i < file.sources.count; i++) {
		const struct model_source *found = (const struct model_source *)file.sources.items + i;
		const struct scene_source source = { found->name, found->path, .bytes = found->bytes };
		ok = !source.path || visit_once(tour, &source, error);
	}
	model_file_finish(&file);
	return ok;
}

static bool visit_named(void *tour, const struct scene_source *source, struct error *error) {
	return visit_once(tour, source, error) && (!source->is_model || visit_model(tour, source, error));
}

bool scene_file_visit_sources(
	const struct scene_file *file, scene_source_visitor *visit, void *context, struct error *error) {
	struct tour tour = { scene_file_resolver(file), json_object(), visit, context };
	bool ok = tour.visited ? scene_file_visit_named(file, visit_named, &tour, error)
						   : error_set(error, "out of memory");
	json_decref(tour.visited);
	return ok;
}
