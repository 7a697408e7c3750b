#include "scene/page/edit.h"

#include "scene/edit/lineage.h"
#include "scene/page/picture.h"
#include "scene/page/typeset.h"
#include "scene/world/node.h"

bool edit_content(
	const struct edit *edit, struct element *element, const struct property *property, void *content) {
	void **latest = edit_slot(edit, &element->committed);
	if (!latest) {
		shared_unref(content);
		return false;
	}
	shared_unref(*latest);
	*latest = shared_ref(content);
	return edit_change(edit,
		&(struct change){
			.kind = CHANGE_ELEMENT, .element = element, .property = property, .value.shared = content });
}

static bool read_property(const struct edit *edit, const struct place *place, const json_t *json,
	const struct property *property, struct element *element) {
	struct reader *reader = edit->reader;
	if (edit->transaction && !property_check_updatable(reader, place, property)) {
		return false;
	}
	struct change change = {
		.kind = CHANGE_ELEMENT, .element = element, .property = property, .is_unset = json_is_null(json)
	};
	if (!property_read(reader, place, json, property, &change.value)) {
		return false;
	}
	// Text is laid out from its JSON. A change of it is only for its animations to hear of.
	const bool may_be_moving =
		edit->transaction && element->type == ELEMENT_TEXT && (property->flags & PROPERTY_ANIMATES);
	if (!property->read || ((property->flags & PROPERTY_TEXT) && !may_be_moving)) {
		return true;
	}
	return edit_change(edit, &change);
}

bool element_read_properties(
	const struct edit *edit, const struct place *place, json_t *json, struct element *element) {
	struct reader *reader = edit->reader;
	const struct property_table *table = &element_tables[element->type];
	if (!reader_expect_object(reader, place, json)) {
		return false;
	}
	const char *key;
	json_t *member;
	json_object_foreach(json, key, member) {
		const struct place *here = PLACE_KEY(place, key);
		const struct property *property = property_find(reader, here, table);
		if (!property || !read_property(edit, here, member, property, element)) {
			return false;
		}
	}
	return (edit->transaction || properties_check_required(reader, place, json, table)) &&
		(element->type != ELEMENT_VIEW || view_check_camera(reader, place, json, element));
}

static bool show_picture(const struct edit *edit, struct element *element, struct picture *picture) {
	static const struct property field = { FIELD(struct element, image.picture), .flags = PROPERTY_SHARED };
	if (!picture) {
		return false;
	}
	const struct bulk imported = picture->drawing ? picture->drawing->bulk : (struct bulk){ 0 };
	if (picture->drawing || lineage_read(edit->reader, element->entry)->imported.elements > 0) {
		lineage_write(edit->reader, element->entry)->imported = imported;
	}
	return edit_content(edit, element, &field, picture);
}

static bool edit_picture(
	const struct edit *edit, const struct place *node_place, const json_t *json, struct element *element) {
	const json_t *src = json_object_get(json, "src");
	if (!src && edit->transaction) {
		return true;
	}
	if (!member_of(json, "src")) {
		// With an id, it may be waiting for video.
		if (!edit->transaction && !member_of(json, "id")) {
			return property_missing(edit->reader, node_place, element_tables[ELEMENT_IMAGE].noun, "src");
		}
		return show_picture(edit, element, picture_blank(edit->reader));
	}
	// Only an update can tell two copies of a drawing apart, and it finds them by the image's id.
	bool has_parts = edit->transaction || member_of(json, "id") || member_of(json, "parts");
	bool is_on_page = edit->tree && element->drawing == edit->tree->page;
	return show_picture(edit, element,
		picture_read(edit->reader, PLACE_KEY(node_place, "src"), src, has_parts && is_on_page));
}

bool element_read_content(
	const struct edit *edit, const struct place *place, json_t *json, struct element *element) {
	switch (element->type) {
	case ELEMENT_POLYLINE:
	case ELEMENT_POLYGON:
		return points_edit(edit, place, json, element);
	case ELEMENT_IMAGE:
		return edit_picture(edit, place, json, element);
	default:
		return !typeset_concerns(element) || typeset_edit(edit, place, json, element);
	}
}
