#include "scene/typeset.h"

#include <stdlib.h>

#include "scene/drawing.h"
#include "scene/text_settings.h"

// In the slot of a text, or of a group that has had a font property.
struct text_state {
	struct shared_text text; // a group has no layout
	json_t *own; // the text properties that the node itself sets; never changed, so it can be shared
};

static const struct property text_field = { FIELD(struct element, text), .flags = PROPERTY_SHARED };

static void state_destroy(void *object) {
	struct text_state *state = object;
	if (state->text.layout) {
		text_layout_destroy(state->text.layout);
	}
	json_decref(state->own);
	free(state);
}

static struct text_state *state_create(struct reader *reader, json_t *own) {
	struct text_state *state = reader_allocate(reader, sizeof(*state), state_destroy);
	if (state) {
		state->own = json_incref(own);
	}
	return state;
}

static bool find_own(const struct edit *edit, struct element *element, json_t **own) {
	void **latest = edit_slot(edit, &element->committed);
	*own = latest && *latest ? ((struct text_state *)*latest)->own : NULL;
	return latest;
}

// Applies the font properties that the element's children inherit.
// NOLINTNEXTLINE(misc-no-recursion): SCENE_MAX_ELEMENT_DEPTH bounds it.
static bool inherit(const struct edit *edit, struct element *element, struct text_settings *settings) {
	json_t *own = NULL;
	if (!element->parent) {
		return true;
	}
	if (!inherit(edit, element->parent, settings) ||
		(typeset_concerns(element) && !find_own(edit, element, &own))) {
		return false;
	}
	struct text_settings all = *settings;
	text_settings_apply(edit->reader, own, &all);
	settings->style = all.style;
	return true;
}

static bool lay_out(
	const struct edit *edit, const struct place *place, struct element *element, json_t *own) {
	struct reader *reader = edit->reader;
	struct text_settings settings;
	text_settings_init(&settings);
	if (!reader_proceed(reader) || !inherit(edit, element->parent, &settings)) {
		return false;
	}
	text_settings_apply(reader, own, &settings);
	struct text_state *state = state_create(reader, own);
	if (state) {
		state->text.layout = text_settings_lay_out(reader, place, &settings, reader->layer->fonts);
	}
	if (!state || !state->text.layout) {
		shared_unref(state);
		return false;
	}
	return edit_content(edit, element, &text_field, state);
}

static bool lay_out_descendants(const struct edit *edit, const struct place *place, struct element *element) {
	for (uint32_t i = element->index + 1; i < element->end; i++) {
		struct element *below = drawing_element(element->drawing, i);
		json_t *own;
		if (below->type == ELEMENT_TEXT &&
			(!find_own(edit, below, &own) || !lay_out(edit, place, below, own))) {
			return false;
		}
	}
	return true;
}

static bool keep_for_children(const struct edit *edit, struct element *element, json_t *own) {
	void **latest = edit_slot(edit, &element->committed);
	struct text_state *state = latest ? state_create(edit->reader, own) : NULL;
	if (state) {
		shared_unref(*latest);
		*latest = state;
	}
	return state;
}

static bool names_any(const json_t *json, const struct property *properties, size_t count) {
	for (size_t i = 0; i < count; i++) {
		if (json_object_get(json, properties[i].name)) {
			return true;
		}
	}
	return false;
}

// Returns a copy of `old` (which may be NULL) with the text properties of `json`, or NULL when out of memory.
static json_t *merge(json_t *old, json_t *json, const struct property_table *table) {
	json_t *own = json_object();
	bool ok = own && (!old || json_object_update(own, old) == 0);
	const char *key;
	json_t *member;
	json_object_foreach(json, key, member) {
		if (json_is_null(member)) {
			json_object_del(own, key);
		} else if (property_named(table, key)->flags & PROPERTY_TEXT) {
			ok = ok && json_object_set_nocheck(own, key, member) == 0;
		}
	}
	if (!ok) {
		json_decref(own);
	}
	return ok ? own : NULL;
}

bool typeset_edit(const struct edit *edit, const struct place *place, json_t *json, struct element *element) {
	bool is_text = element->type == ELEMENT_TEXT;
	bool sets_font = names_any(json, font_properties, LENGTH(font_properties));
	if (!sets_font &&
		!(is_text && (!edit->transaction || names_any(json, text_properties, LENGTH(text_properties))))) {
		return true;
	}
	json_t *old;
	if (!find_own(edit, element, &old)) {
		return false;
	}
	json_t *own = merge(old, json, &element_tables[element->type]);
	if (!own) {
		return reader_out_of_memory(edit->reader);
	}
	bool ok = is_text ? lay_out(edit, place, element, own) : keep_for_children(edit, element, own);
	json_decref(own);
	// New descendants have their turn later.
	return ok && (!sets_font || !edit->transaction || lay_out_descendants(edit, place, element));
}
