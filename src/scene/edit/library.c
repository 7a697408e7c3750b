#include "scene/edit/library.h"

#include "scene/edit/naming.h"
#include "scene/page/font_set.h"
#include "scene/reading/each_property.h"

typedef bool resource_step(
	const struct edit *edit, const struct place *place, json_t *json, enum resource_kind kind);

// Materials are quick, and meshes are slowest.
static const enum resource_kind reading_order[] = { RESOURCE_MATERIAL, RESOURCE_TEXTURE, RESOURCE_MESH };

static bool for_each(
	const struct edit *edit, const json_t *document, enum resource_kind kind, resource_step *step) {
	const struct place *place = PLACE_KEY(NULL, resource_types[kind].key);
	json_t *table = member_of(document, place->key);
	if (json_object_size(table) > SCENE_MAX_RESOURCES) {
		return reader_too_many(edit->reader, place, "a scene", SCENE_MAX_RESOURCES, place->key);
	}
	const char *name;
	json_t *json;
	json_object_foreach(table, name, json) {
		if (!reader_proceed(edit->reader) || !step(edit, PLACE_KEY(place, name), json, kind)) {
			return false;
		}
	}
	return !table || reader_expect_object(edit->reader, place, table);
}

static bool for_all(const struct edit *edit, const json_t *document, resource_step *step) {
	for (size_t i = 0; i < LENGTH(reading_order); i++) {
		if (!for_each(edit, document, reading_order[i], step)) {
			return false;
		}
	}
	return true;
}

static bool name_one(
	const struct edit *edit, const struct place *place, json_t *json, enum resource_kind kind) {
	(void)json;
	struct reader *reader = edit->reader;
	if (name_find(reader, ENTRY_MESH + kind, place->key)) {
		return true;
	}
	struct entry *entry = name_check_room(reader, place, ENTRY_MESH + kind)
		? name_define(reader, place, ENTRY_MESH + kind, place->key, resource_create(kind))
		: NULL;
	if (entry) {
		entry->is_blank = true;
	}
	return entry;
}

bool library_name(struct reader *reader, const json_t *document) {
	return for_all(&(struct edit){ .reader = reader }, document, name_one);
}

static bool read_one(
	const struct edit *edit, const struct place *place, json_t *json, enum resource_kind kind) {
	struct entry *entry = name_look_up_text(edit->reader, place, ENTRY_MESH + kind, place->key);
	if (entry && !edit->transaction) {
		entry->is_blank = false;
	}
	return entry && references_begin(edit->reader, place, json, entry) &&
		resource_read(edit, place, json, kind, entry->object);
}

bool library_read(const struct edit *edit, const json_t *document, enum resource_kind kind) {
	return for_each(edit, document, kind, read_one);
}

bool library_update(const struct edit *edit, json_t *params) {
	return for_all(edit, params, read_one);
}

// A material lives on, for its users' sake, so all that is not named goes back to its default.
static bool reset_material(const struct edit *edit, const struct place *place, struct entry *entry) {
	json_t *nulls = json_object();
	bool ok = nulls;
	FOR_EACH_PROPERTY(property, resource_types[RESOURCE_MATERIAL].table) {
		ok = ok && json_object_set_new(nulls, property->name, json_null()) == 0;
	}
	ok = ok ? resource_read(edit, place, nulls, RESOURCE_MATERIAL, entry->object)
			: reader_out_of_memory(edit->reader);
	json_decref(nulls);
	return ok;
}

// So that the new mesh or texture builds on nothing.
static bool forget_content(const struct edit *edit, struct resource *resource) {
	void **latest = edit_slot(edit, &resource->committed);
	if (latest) {
		shared_unref(*latest);
		*latest = NULL;
	}
	return latest;
}

static bool set_one(
	const struct edit *edit, const struct place *place, json_t *json, enum resource_kind kind) {
	struct entry *entry = name_look_up_text(edit->reader, place, ENTRY_MESH + kind, place->key);
	if (!entry) {
		return false;
	}
	if (entry->is_blank) {
		return read_one(&(struct edit){ edit->reader, edit->tree, NULL }, place, json, kind);
	}
	references_release_all(edit->reader, entry);
	return (kind == RESOURCE_MATERIAL ? reset_material(edit, place, entry)
									  : forget_content(edit, entry->object)) &&
		read_one(edit, place, json, kind);
}

bool library_set(const struct edit *edit, json_t *params) {
	return library_name(edit->reader, params) && font_set_edit(edit, member_of(params, "fonts"), NULL) &&
		for_all(edit, params, set_one);
}

static bool drop_kind(struct reader *reader, const struct place *place, const json_t *names,
	enum entry_kind kind, struct array *gone) {
	for (size_t i = 0; i < json_array_size(names); i++) {
		struct entry *entry = name_look_up(reader, PLACE_INDEX(place, i), kind, json_array_get(names, i));
		if (!entry || !reader_add_pointer(reader, gone, entry)) {
			return false;
		}
		references_release_all(reader, entry);
		lineage_remove(reader, entry);
	}
	return !names || reader_expect(reader, place, names, json_is_array(names), "an array of names");
}

bool library_drop(const struct edit *edit, json_t *params) {
	// Users come before what they use.
	static const enum entry_kind kinds[] = { ENTRY_BINDING, ENTRY_MATERIAL, ENTRY_TEXTURE, ENTRY_MESH };
	bool ok = true;
	for (size_t i = 0; ok && i < LENGTH(kinds); i++) {
		const struct place *place = PLACE_KEY(
			NULL, kinds[i] == ENTRY_BINDING ? "bindings" : resource_types[kinds[i] - ENTRY_MESH].key);
		struct array gone = { 0 };
		ok = drop_kind(edit->reader, place, member_of(params, place->key), kinds[i], &gone) &&
			references_check_none(edit->reader, place, &gone);
		array_finish(&gone);
	}
	return ok && font_set_edit(edit, NULL, member_of(params, "fonts"));
}
