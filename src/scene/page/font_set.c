#include "scene/page/font_set.h"

#include <stdlib.h>
#include <string.h>

#include "scene/edit/naming.h"
#include "scene/page/typeset.h"
#include "text/text.h"

struct font_set {
	struct shared shared;
	struct text_fonts *fonts;
	json_t *names; // as keys
};

static const struct property file_properties[] = {
	{ .name = "src", .flags = PROPERTY_REQUIRED, .takes = TAKES_STRING },
};
const struct property_table font_file_table = { "a font", PROPERTIES(file_properties) };

static void set_destroy(void *object) {
	struct font_set *set = object;
	text_fonts_destroy(set->fonts);
	json_decref(set->names);
	free(set);
}

struct text_fonts *font_set_fonts(const void *set) {
	return set ? ((const struct font_set *)set)->fonts : NULL;
}

static void **slot_of(const struct edit *edit) {
	const struct layer *layer = edit->reader->layer;
	return edit_slot(&(struct edit){ edit->reader, NULL, layer->is_built ? edit->reader->transaction : NULL },
		&edit->reader->layer->fonts);
}

bool font_set_find(const struct edit *edit, struct text_fonts **fonts) {
	void **latest = slot_of(edit);
	*fonts = font_set_fonts(latest ? *latest : NULL);
	return latest;
}

static bool read_font(
	struct reader *reader, const struct place *place, json_t *json, struct text_fonts *fonts) {
	const struct place *src_place = PLACE_KEY(place, "src");
	const json_t *src = json_object_get(json, "src");
	struct scene_bytes bytes;
	if (!reader_proceed(reader) || !reader_check_name(reader, place, place->key) ||
		!properties_read(reader, place, json, &font_file_table, NULL) ||
		!reader_open(reader, src_place, src, &bytes) || !reader_charge(reader, src_place, bytes.size)) {
		return false;
	}
	struct error cause;
	return text_fonts_add(fonts, place->key, bytes.data, bytes.size, &cause) ||
		reader_fail(reader, src_place, SCENE_ERROR_BAD_SOURCE, "cannot load %s: %s",
			quote(json_string_value(src)).text, cause.message);
}

static bool choose_names(
	struct reader *reader, const struct place *place, json_t *added, const json_t *dropped, json_t *names) {
	const char *name;
	json_t *json;
	json_object_foreach(added, name, json) {
		if (!reader_define(reader, names, name, 0)) {
			return false;
		}
	}
	for (size_t i = 0; i < json_array_size(dropped); i++) {
		json = json_array_get(dropped, i);
		uint32_t unused;
		if (!reader_expect(reader, PLACE_INDEX(place, i), json, json_is_string(json), "a name") ||
			!reader_look_up(reader, PLACE_INDEX(place, i), names, "font", json_string_value(json), &unused)) {
			return false;
		}
		json_object_del(names, json_string_value(json));
	}
	return json_object_size(names) <= TEXT_MAX_FONTS ||
		reader_too_many(reader, place, "a scene", TEXT_MAX_FONTS, "fonts");
}

static bool load(struct reader *reader, const struct place *place, json_t *added, const struct font_set *old,
	struct font_set *set) {
	const char *name;
	json_t *unused;
	json_object_foreach(set->names, name, unused) {
		json_t *json = json_object_get(added, name);
		bool ok = json
			? read_font(reader, PLACE_KEY(place, name), json, set->fonts)
			: text_fonts_share(set->fonts, font_set_fonts(old), name) || reader_out_of_memory(reader);
		if (!ok) {
			return false;
		}
	}
	return true;
}

static bool check_unused(const struct edit *edit, const struct place *place, const json_t *dropped) {
	for (size_t i = 0; i < json_array_size(dropped); i++) {
		const char *name = json_string_value(json_array_get(dropped, i));
		struct entry *user;
		if (!typeset_find_font_user(edit, name, &user)) {
			return false;
		}
		if (user) {
			return reader_fail(edit->reader, PLACE_INDEX(place, i), SCENE_ERROR_IN_USE,
				"the font %s is in use, as the \"font\" of %s", quote(name).text, entry_phrase(user).text);
		}
	}
	return true;
}

bool font_set_edit(const struct edit *edit, json_t *added, const json_t *dropped) {
	struct reader *reader = edit->reader;
	const struct place *place = PLACE_KEY(NULL, "fonts");
	if (!added && !dropped) {
		return true;
	}
	bool ok = added ? reader_expect_object(reader, place, added)
					: reader_expect(reader, place, dropped, json_is_array(dropped), "an array of names");
	void **latest = ok ? slot_of(edit) : NULL;
	struct font_set *set = latest ? reader_allocate(reader, sizeof(*set), set_destroy) : NULL;
	if (!set) {
		return false;
	}
	struct font_set *old = *latest;
	*latest = set;
	set->fonts = text_fonts_create();
	set->names = json_object();
	ok = ((set->fonts && set->names && (!old || json_object_update(set->names, old->names) == 0)) ||
			 reader_out_of_memory(reader)) &&
		choose_names(reader, place, added, dropped, set->names) && check_unused(edit, place, dropped) &&
		load(reader, place, added, old, set);
	shared_unref(old);
	return ok && (!edit->transaction || !added || typeset_all(edit, place));
}
