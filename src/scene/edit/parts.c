#include "scene/edit/parts.h"

#include <string.h>

#include "scene/edit/bulk.h"
#include "scene/edit/naming.h"
#include "scene/edit/update.h"

struct noted {
	struct entry *owner;
	json_t *parts;
};

struct entry *parts_find_image(struct reader *reader, const char *id, const char **part) {
	char start[SCENE_MAX_NAME_LENGTH + 1] = { 0 };
	for (size_t length = 0; length <= SCENE_MAX_NAME_LENGTH && id[length]; length++) {
		struct entry *entry = id[length] == '/' ? name_find(reader, ENTRY_ELEMENT, start) : NULL;
		if (entry_element(entry) && entry->element->type == ELEMENT_IMAGE) {
			*part = id + length + 1;
			return entry;
		}
		start[length] = id[length];
	}
	return NULL;
}

static struct entry *look_up(struct reader *reader, const struct place *place, const char *id) {
	reader->scope.noun = "part";
	struct entry *part = name_look_up_text(reader, place, ENTRY_NODE, id);
	reader->scope.noun = NULL;
	return part;
}

static struct drawing *drawing_of(
	const struct edit *edit, const struct place *place, struct entry *image, const char *part) {
	void **latest = edit_slot(edit, &image->element->committed);
	struct drawing *drawing = latest && *latest ? ((const struct picture *)*latest)->drawing : NULL;
	if (latest && !drawing) {
		reader_report(edit->reader, place, SCENE_ERROR_NOT_FOUND, "no part %s: that image is not an SVG file",
			quote(part).text);
	}
	return drawing;
}

static bool remeasure(
	struct reader *reader, const struct place *place, struct entry *image, struct drawing *drawing) {
	struct bulk bulk;
	if (!bulk_survey(reader, place, drawing->root->entry, &bulk)) {
		return false;
	}
	bulk_withdraw(reader, image);
	lineage_write(reader, image)->imported = bulk;
	bulk_deposit(reader, image);
	return bulk_check(reader, place);
}

static bool update_in_drawing(
	const struct edit *edit, const struct place *place, json_t *json, struct entry *image, const char *id) {
	struct reader *reader = edit->reader;
	struct drawing *drawing = drawing_of(edit, place, image, id);
	if (!drawing) {
		return false;
	}
	const struct scope outer = reader->scope;
	reader->scope = (struct scope){ .settled = &drawing->names };
	struct entry *part = look_up(reader, place, id);
	bool ok = part && update_in_place(edit, place, json, part);
	reader->scope = outer;
	return ok && (!update_relinks(json, part) || remeasure(reader, place, image, drawing)) &&
		edit_refresh(edit, image);
}

static bool update_in_model(
	const struct edit *edit, const struct place *place, json_t *json, struct entry *model, const char *id) {
	struct reader *reader = edit->reader;
	reader->scope.model = model;
	struct entry *part = look_up(reader, place, id);
	reader->scope.model = NULL;
	return part && update_node(edit, place, json, part);
}

bool part_update(
	const struct edit *edit, const struct place *place, json_t *json, struct entry *owner, const char *part) {
	return (owner->kind == ENTRY_NODE ? update_in_model : update_in_drawing)(edit, place, json, owner, part);
}

static bool update_each(
	const struct edit *edit, const struct place *node_place, json_t *parts, struct entry *owner) {
	const struct place *place = PLACE_KEY(node_place, "parts");
	const char *id;
	json_t *json;
	json_object_foreach(parts, id, json) {
		if (!reader_proceed(edit->reader) || !part_update(edit, PLACE_KEY(place, id), json, owner, id)) {
			return false;
		}
	}
	return reader_expect_object(edit->reader, place, parts);
}

bool parts_update(
	const struct edit *edit, const struct place *node_place, const json_t *node_json, struct entry *owner) {
	json_t *parts = member_of(node_json, "parts");
	return !parts || update_each(edit, node_place, parts, owner);
}

bool parts_note(const struct edit *edit, json_t *node_json, struct entry *owner) {
	json_t *parts = edit->tree ? member_of(node_json, "parts") : NULL;
	struct noted *noted = parts ? array_push(edit->reader->with_parts, sizeof(*noted)) : NULL;
	if (noted) {
		*noted = (struct noted){ owner, json_incref(parts) };
	}
	return !parts || noted || reader_out_of_memory(edit->reader);
}

bool parts_update_all(struct reader *reader, const struct array *noted) {
	const struct edit edit = { reader, &reader->layer->tree, reader->transaction };
	for (size_t i = 0; i < noted->count; i++) {
		const struct noted *one = (const struct noted *)noted->items + i;
		if (!scope_enter_layer(reader, true)) {
			return false;
		}
		// The owner's place takes long to find, so that waits for a fault.
		if (!update_each(&edit, NULL, one->parts, one->owner)) {
			struct place steps[MAX_PLACE_STEPS];
			reader_move_fault(reader, entry_place(reader, one->owner, steps));
			return false;
		}
	}
	return noted->count == 0 || bulk_check(reader, NULL);
}

void parts_finish(struct array *noted) {
	for (size_t i = 0; i < noted->count; i++) {
		json_decref(((struct noted *)noted->items)[i].parts);
	}
	array_finish(noted);
}
