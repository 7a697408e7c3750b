#include "scene/reading/spelling.h"

#include <stdlib.h>
#include <string.h>

#include "scene/page/edit.h"

bool property_is_plain(const struct property *property) {
	property_reader *read = property->read;
	return !(property->flags & PROPERTY_TEXT) &&
		(read == read_floats || read == read_flag || read == read_choice || read == read_color ||
			read == read_count || read == read_real || read == read_whole);
}

static bool needs_spelling(const struct property *property, const json_t *json) {
	static const char *const unspelt[] = { "type", "id", "children", "animate", "points", "append" };
	for (size_t i = 0; !property->read && i < LENGTH(unspelt); i++) {
		if (strcmp(property->name, unspelt[i]) == 0) {
			return false;
		}
	}
	// A paint's spelling may outlast it, since only an ink that has a paint is read back from one.
	return property->read == read_ink ? json_is_object(json) : !property_is_plain(property);
}

static bool keep(
	const struct edit *edit, struct entry *entry, const struct property *property, json_t *json) {
	struct change change = { .kind = CHANGE_SPELLING, .entry = entry };
	change.spelling = malloc(sizeof(*change.spelling));
	// A copy, since Jansson's counts of references do not order one thread's reads before another's freeing.
	json_t *copy = change.spelling ? json_deep_copy(json) : NULL;
	if (!copy) {
		free(change.spelling);
		return reader_out_of_memory(edit->reader);
	}
	*change.spelling = (struct spelling){ NULL, property, copy };
	return edit_change(edit, &change);
}

bool spellings_keep(const struct edit *edit, json_t *json, struct entry *entry) {
	const char *key;
	json_t *member;
	json_object_foreach(json, key, member) {
		const struct property *property = property_named(entry_table(entry), key);
		if (needs_spelling(property, member) && !keep(edit, entry, property, member)) {
			return false;
		}
		// Another file has other parts.
		const bool drops_parts =
			edit->transaction && strcmp(key, "src") == 0 && !json_object_get(json, "parts");
		if (drops_parts && !keep(edit, entry, property_named(entry_table(entry), "parts"), json_null())) {
			return false;
		}
	}
	return true;
}

void spelling_change(struct change *change) {
	struct spelling *spelling = change->spelling;
	struct spelling **link = &change->entry->spellings;
	while (*link && (*link)->property != spelling->property) {
		link = &(*link)->next;
	}
	change->spelling = *link;
	if (*link) {
		spelling->next = (*link)->next;
		(*link)->next = NULL;
	}
	*link = spelling;
}

void spellings_free(struct spelling *list) {
	for (struct spelling *next; list; list = next) {
		next = list->next;
		json_decref(list->json);
		free(list);
	}
}

json_t *spelling_find(const struct entry *entry, const struct property *property) {
	const struct spelling *spelling = entry->spellings;
	while (spelling && spelling->property != property) {
		spelling = spelling->next;
	}
	return spelling && !json_is_null(spelling->json) ? spelling->json : NULL;
}
