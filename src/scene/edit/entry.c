#include "scene/edit/entry.h"

#include <stdlib.h>
#include <string.h>

#include "scene/node.h"
#include "scene/reading/spelling.h"

static void release(enum entry_kind kind, void *object) {
	if (kind == ENTRY_ELEMENT) {
		element_destroy(object);
	} else if (kind == ENTRY_NODE) {
		node_release(object);
	} else if (kind == ENTRY_BINDING) {
		shared_unref(object);
	} else {
		resource_release(kind - ENTRY_MESH, object);
	}
}

static void entry_destroy(void *object) {
	struct entry *entry = object;
	release(entry->kind, entry->object);
	shared_unref(entry->kin.references);
	spellings_free(entry->spellings);
	free(entry);
}

struct entry *entry_create(enum entry_kind kind, const char *id, void *object) {
	size_t length = id ? strlen(id) : 0;
	struct entry *entry = object ? calloc(1, sizeof(*entry) + length + 1) : NULL;
	if (entry) {
		entry->shared.destroy = entry_destroy;
		entry->kind = kind;
		entry->object = object;
		memcpy(entry->id, id ?: "", length);
	} else if (object) {
		release(kind, object);
	}
	return entry;
}

const char *entry_noun(enum entry_kind kind) {
	static const char *const nouns[] = { "node", "node", "mesh", "texture", "material", "binding" };
	return nouns[kind];
}

const struct property_table *entry_table(const struct entry *entry) {
	return entry->kind == ENTRY_ELEMENT ? &element_tables[entry->element->type]
										: &node_tables[entry->node->type];
}

bool entry_holds_3d(const struct entry *entry) {
	return entry->kind == ENTRY_NODE || entry->element->type == ELEMENT_VIEW;
}
