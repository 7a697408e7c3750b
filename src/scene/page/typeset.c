#include "scene/page/typeset.h"

#include <stdlib.h>
#include <string.h>

#include "scene/edit/lineage.h"
#include "scene/motion/animate.h"
#include "scene/page/dial.h"
#include "scene/page/font_set.h"
#include "scene/page/text_settings.h"

enum { MARQUEE_GAP_EMS = 3 };

// In the slot of a text, or of a group that has had a font property.
struct text_state {
	struct shared_text text; // a group has no layout
	struct lettering lettering;
	json_t *own; // the text properties that the node itself sets; never changed, so it can be shared
};

static const struct property text_field = { FIELD(struct element, text), .flags = PROPERTY_SHARED };

static void state_destroy(void *object) {
	struct text_state *state = object;
	if (state->text.layout) {
		text_layout_destroy(state->text.layout);
	}
	dial_destroy(state->text.dial);
	lettering_finish(&state->lettering);
	json_decref(state->own);
	free(state);
}

static struct text_state *state_create(struct reader *reader, json_t *own) {
	struct text_state *state = reader_allocate(reader, sizeof(*state), state_destroy);
	if (state) {
		state->own = json_incref(own);
		state->text.lettering = &state->lettering;
	}
	return state;
}

static bool find_own(const struct edit *edit, struct element *element, json_t **own) {
	void **latest = edit_slot(edit, &element->committed);
	*own = latest && *latest ? ((struct text_state *)*latest)->own : NULL;
	return latest;
}

// Applies the font properties that the entry's children inherit.
// NOLINTNEXTLINE(misc-no-recursion): SCENE_MAX_ELEMENT_DEPTH bounds it.
static bool inherit(const struct edit *edit, struct entry *entry, struct text_settings *settings) {
	if (!entry) {
		return true;
	}
	// What is above a new node may be on display.
	struct edit above = *edit;
	above.transaction =
		edit->tree && edit->reader->layer->is_built ? edit->reader->transaction : edit->transaction;
	json_t *own = NULL;
	if (!inherit(edit, lineage_read(edit->reader, entry)->parent, settings) ||
		(typeset_concerns(entry->element) && !find_own(&above, entry->element, &own))) {
		return false;
	}
	struct text_settings all = *settings;
	text_settings_apply(edit->reader, own, &all);
	settings->style = all.style;
	return true;
}

static void fill_in(struct reader *reader, const struct place *place, const struct text_settings *settings,
	struct text_fonts *fonts, struct shared_text *text) {
	text->marquee = settings->marquee;
	if (text->marquee.gap < 0) {
		text->marquee.gap = MARQUEE_GAP_EMS * settings->style.size;
	}
	if (settings->clock) {
		text->dial = dial_create(reader, place, text->lettering, &text->layout);
	} else {
		text->layout = text_settings_lay_out(reader, place, settings, fonts);
	}
}

static bool lay_out(
	const struct edit *edit, const struct place *place, struct element *element, json_t *own) {
	struct reader *reader = edit->reader;
	struct text_settings settings;
	text_settings_init(&settings);
	json_t *old;
	struct text_fonts *fonts;
	if (!reader_proceed(reader) || !inherit(edit, lineage_read(reader, element->entry)->parent, &settings) ||
		!find_own(edit, element, &old) || !font_set_find(edit, &fonts)) {
		return false;
	}
	text_settings_apply(reader, own, &settings);
	struct text_state *state = state_create(reader, own);
	if (state && lettering_init(reader, &state->lettering, &settings, fonts)) {
		fill_in(reader, place, &settings, fonts, &state->text);
		state->text.is_same = json_equal(json_object_get(old, "text"), settings.text);
	}
	if (!state || !state->text.layout) {
		shared_unref(state);
		return false;
	}
	return edit_content(edit, element, &text_field, state);
}

static bool lay_out_all(
	const struct edit *edit, const struct place *place, struct entry *top, const struct entry *done) {
	FOR_EACH_BELOW(entry, edit->reader, top) {
		struct element *element = entry_element(entry);
		json_t *own;
		if (entry != done && element && element->type == ELEMENT_TEXT &&
			(!find_own(edit, element, &own) || !lay_out(edit, place, element, own))) {
			return false;
		}
	}
	return true;
}

bool typeset_all(const struct edit *edit, const struct place *place) {
	return lay_out_all(edit, place, edit->tree->page->root->entry, NULL);
}

bool typeset_follow_move(
	const struct edit *edit, const struct place *place, struct entry *entry, struct entry *old_parent) {
	if (entry->kind != ENTRY_ELEMENT) {
		return true;
	}
	struct text_settings before;
	struct text_settings after;
	text_settings_init(&before);
	text_settings_init(&after);
	return inherit(edit, old_parent, &before) &&
		inherit(edit, lineage_read(edit->reader, entry)->parent, &after) &&
		// NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a false alarm costs only time.
		(memcmp(&before.style, &after.style, sizeof(before.style)) == 0 ||
			lay_out_all(edit, place, entry, NULL));
}

// Of a node or a span; NULL if it sets none.
static const char *font_of(const json_t *json) {
	return json_string_value(json_object_get(json, "font"));
}

static bool names_font(const json_t *json, const char *name) {
	const char *list = font_of(json);
	return list && text_fonts_list_has(list, name);
}

bool typeset_find_font_user(const struct edit *edit, const char *name, struct entry **user) {
	*user = NULL;
	FOR_EACH_BELOW(entry, edit->reader, edit->tree->page->root->entry) {
		json_t *own = NULL;
		if (entry_element(entry) && typeset_concerns(entry->element) &&
			!find_own(edit, entry->element, &own)) {
			return false;
		}
		const json_t *spans = json_object_get(own, "text");
		*user = names_font(own, name) ? entry : *user;
		for (size_t i = 0; i < json_array_size(spans); i++) {
			*user = names_font(json_array_get(spans, i), name) ? entry : *user;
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

// The fonts of an imported file are its maker's, and most are missing.
static bool check_font(const struct edit *edit, const json_t *json) {
	const char *font = font_of(json);
	if (!font || edit->reader->importing) {
		return true;
	}
	struct text_fonts *fonts;
	return font_set_find(edit, &fonts) &&
		(text_fonts_know(fonts, font) ||
			reader_warn(edit->reader, NULL, "no font %s, so another stands in for it", quote(font).text));
}

static bool check_fonts(const struct edit *edit, const json_t *json) {
	const json_t *spans = json_object_get(json, "text");
	bool ok = check_font(edit, json);
	for (size_t i = 0; ok && i < json_array_size(spans); i++) {
		ok = check_font(edit, json_array_get(spans, i));
	}
	return ok;
}

// Has the frame run a clock, as it runs animations.
static bool follow_clock(const struct edit *edit, const json_t *json, struct element *element) {
	struct change change = { .kind = CHANGE_ANIMATION, .element = element, .property = &clock_property };
	if (member_of(json, "clock") &&
		!(change.animation = animation_create(ANIMATION_CLOCK, &clock_property, ""))) {
		return reader_out_of_memory(edit->reader);
	}
	return !json_object_get(json, "clock") || edit_change(edit, &change);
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
	ok = ok && check_fonts(edit, json) && (!is_text || follow_clock(edit, json, element));
	// New descendants have their turn later.
	return ok &&
		(!sets_font || !edit->transaction || lay_out_all(edit, place, element->entry, element->entry));
}
