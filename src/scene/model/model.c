#include "scene/model/model.h"

#include <stdlib.h>
#include <string.h>

#include "scene/edit/build.h"
#include "scene/edit/naming.h"
#include "scene/model/model_file.h"
#include "scene/model/model_library.h"
#include "scene/model/player.h"

struct model {
	struct model_file file;
	struct scene_resolver resolver; // of what is inside it
	struct names resources;
	struct rig *rig;
};

void models_finish(struct reader *reader) {
	for (size_t i = 0; i < reader->models.count; i++) {
		struct model *model = ((struct model **)reader->models.items)[i];
		shared_unref(model->rig);
		names_finish(&model->resources);
		model_file_finish(&model->file);
		free(model);
	}
	array_finish(&reader->models);
	json_decref(reader->model_names);
}

static bool pass_warnings(struct reader *reader, const struct place *place, const struct model *model) {
	const json_t *warnings = json_object_get(model->file.document, "warnings");
	for (size_t i = 0; i < json_array_size(warnings); i++) {
		const char *text = json_string_value(json_array_get(warnings, i));
		if (text && !reader_warn(reader, place, "%s: %s", quote(model->file.src).text, text)) {
			return false;
		}
	}
	return true;
}

static struct model *find_model(struct reader *reader, const struct place *place, const json_t *src) {
	struct scene_bytes bytes;
	if (!reader_open(reader, place, src, &bytes)) {
		return NULL;
	}
	const char *name = json_string_value(src);
	const json_t *known = json_object_get(reader->model_names, name);
	if (known) {
		return ((struct model **)reader->models.items)[json_integer_value(known)];
	}
	reader->model_names = reader->model_names ?: json_object();
	struct model *model = calloc(1, sizeof(*model));
	if (!reader_add_pointer(reader, &reader->models, model)) {
		free(model);
		return NULL;
	}
	model->file = (struct model_file){ .resolver = reader->resolver, .src = name, .cancel = reader->cancel };
	model->resolver = model_file_resolver(&model->file);
	struct error cause;
	if (!model_file_load(&model->file, &bytes, &cause)) {
		reader_report(
			reader, place, SCENE_ERROR_BAD_SOURCE, "cannot import %s: %s", quote(name).text, cause.message);
		return NULL;
	}
	return reader_define(reader, reader->model_names, name, reader->models.count - 1) &&
			pass_warnings(reader, place, model)
		? model
		: NULL;
}

static bool add_player(struct reader *reader, const struct model *model, struct node *node) {
	const json_t *parts = json_object_get(model->file.document, "parts");
	struct array nodes = { 0 };
	bool ok = true;
	reader->scope.model = node->entry;
	for (size_t i = 0; ok && i < json_array_size(parts); i++) {
		struct node *part = entry_node(
			name_look_up(reader, NULL, ENTRY_NODE, json_object_get(json_array_get(parts, i), "id")));
		ok = part && reader_add_pointer(reader, &nodes, part);
	}
	node->model.player = ok ? player_create(reader, model->rig, (struct node **)nodes.items) : NULL;
	array_finish(&nodes);
	return node->model.player;
}

// The reader has the file's own names and sources.
static bool import(const struct edit *edit, struct model *model, struct node *node) {
	json_t *document = model->file.document;
	if (!model->rig && model_library_read(edit->reader, document)) {
		model->rig = rig_read(edit->reader, document);
	}
	return model->rig && build_parts(edit, document, node->entry) && add_player(edit->reader, model, node);
}

bool model_read(const struct edit *edit, const struct place *place, const json_t *json, struct node *node) {
	struct reader *reader = edit->reader;
	const struct place *src_place = PLACE_KEY(place, "src");
	const json_t *src = member_of(json, "src");
	if (!src) {
		return property_missing(reader, place, "a model", "src");
	}
	struct model *model = find_model(reader, src_place, src);
	if (!model) {
		return false;
	}
	const struct reader outer = *reader;
	reader->resolver = &model->resolver;
	reader->source_names = NULL;
	reader->sources = (struct array){ 0 };
	reader->scope.resources = &model->resources;
	bool ok = import(&(struct edit){ reader, edit->tree, NULL }, model, node);
	reader_finish(reader);
	reader->resolver = outer.resolver;
	reader->source_names = outer.source_names;
	reader->sources = outer.sources;
	reader->scope = outer.scope;
	if (!ok) {
		const struct phrase name = quote(model->file.src);
		reader_blame_file(reader, src_place, &name);
	}
	return ok;
}

bool read_model_clip(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	(void)property;
	const struct rig *rig = reader->scope.user->node->model.player->rig;
	if (json_is_string(json)) {
		return reader_look_up(reader, place, rig->clip_names, "clip", json_string_value(json), &value->index);
	}
	if (json_is_integer(json) && (uint64_t)json_integer_value(json) >= rig->clip_count) {
		return reader_fail(reader, place, SCENE_ERROR_NOT_FOUND,
			"no clip %lld: the model has %zu, counted from 0", json_integer_value(json), rig->clip_count);
	}
	value->index = json_is_false(json) ? UINT32_MAX : (uint32_t)json_integer_value(json);
	return reader_expect(reader, place, json, json_is_boolean(json) || json_is_integer(json),
		"the name or the number of a clip, or false");
}
