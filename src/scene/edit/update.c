#include "scene/edit/update.h"

#include <string.h>

#include "scene/edit/bulk.h"
#include "scene/edit/naming.h"
#include "scene/edit/parts.h"
#include "scene/page/edit.h"
#include "scene/reading/spelling.h"
#include "scene/world/node.h"

bool update_properties(const struct edit *edit, const struct place *place, json_t *json,
	const struct property_table *table, struct change change) {
	struct reader *reader = edit->reader;
	if (!reader_expect_object(reader, place, json)) {
		return false;
	}
	const char *key;
	json_t *member;
	json_object_foreach(json, key, member) {
		const struct place *here = PLACE_KEY(place, key);
		change.property = property_find(reader, here, table);
		if (!change.property || !property_check_updatable(reader, here, change.property)) {
			return false;
		}
		if (change.property->read &&
			(!property_read(reader, here, member, change.property, &change.value) ||
				!edit_change(edit, &change))) {
			return false;
		}
	}
	return true;
}

// Animations come last, so that one starts from a value that is set beside it.
static bool update_element(const struct edit *edit, const struct place *place, json_t *json, const char *id,
	struct element *element) {
	return transition_read(edit, place, json, id, (struct change){ .element = element }) &&
		element_read_properties(edit, place, json, element) &&
		element_read_content(edit, place, json, element) &&
		animate_read(edit, place, json, id, (struct change){ .element = element });
}

bool update_in_place(const struct edit *edit, const struct place *place, json_t *json, struct entry *entry) {
	// Events name a part of an image as its update did.
	const char *id = entry->kind == ENTRY_ELEMENT && entry->element->drawing != edit->tree->page
		? place->key
		: entry_shown_id(entry);
	return reader_expect_object(edit->reader, place, json) &&
		references_begin(edit->reader, place, json, entry) &&
		(entry->kind == ENTRY_NODE ? node_read_properties(edit, place, json, id, entry->node)
								   : update_element(edit, place, json, id, entry->element)) &&
		spellings_keep(edit, json, entry);
}

bool update_relinks(json_t *json, const struct entry *entry) {
	const char *key;
	json_t *member;
	json_object_foreach(json, key, member) {
		const bool may_name = json_is_string(member) || json_is_null(member);
		const struct property *property = may_name ? property_named(entry_table(entry), key) : NULL;
		if ((property && ((property->flags & PROPERTY_DRAWS) || strcmp(key, "src") == 0)) ||
			strcmp(key, "instances") == 0) {
			return true;
		}
	}
	return false;
}

bool update_node(const struct edit *edit, const struct place *place, json_t *json, struct entry *entry) {
	const bool relinks = update_relinks(json, entry);
	if (relinks) {
		bulk_withdraw(edit->reader, entry);
	}
	if (!update_in_place(edit, place, json, entry)) {
		return false;
	}
	if (relinks) {
		bulk_deposit(edit->reader, entry);
		edit->reader->relinked = place->key;
	}
	return parts_update(edit, place, json, entry);
}

static bool update_by_id(const struct edit *edit, const struct place *place, json_t *json) {
	struct reader *reader = edit->reader;
	struct entry *entry = name_find(reader, ENTRY_NODE, place->key);
	const char *part = NULL;
	struct entry *image = entry ? NULL : parts_find_image(reader, place->key, &part);
	if (image) {
		return part_update(edit, place, json, image, part);
	}
	entry = entry ?: name_look_up_text(reader, place, ENTRY_NODE, place->key);
	return entry && update_node(edit, place, json, entry);
}

bool update_nodes(const struct edit *edit, json_t *params) {
	struct reader *reader = edit->reader;
	const struct place *place = PLACE_KEY(NULL, "nodes");
	json_t *table = json_object_get(params, "nodes");
	const char *id;
	json_t *json;
	reader->relinked = NULL;
	json_object_foreach(table, id, json) {
		if (!reader_proceed(reader) || !update_by_id(edit, PLACE_KEY(place, id), json)) {
			return false;
		}
	}
	// Only now, since two nodes may trade places.
	return reader_expect_object(reader, place, table) &&
		(!reader->relinked || bulk_check(reader, PLACE_KEY(place, reader->relinked)));
}
