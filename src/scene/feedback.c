#include "scene/feedback.h"

#include "scene/layer.h"
#include "scene/naming.h"

enum { MAX_NESTED_TEXTURES = 8 };

struct visit {
	struct entry *entry;
	bool is_done;
};

// The innermost texture on the way to an entry.
struct way {
	const struct entry *texture;
	int texture_count;
};

bool feedback_note(struct reader *reader, struct entry *entry) {
	const struct entry *user = reader->scope.user;
	if (user && user->kind == ENTRY_TEXTURE) {
		reader->layer->has_node_textures = true;
	}
	return !reader->layer->has_node_textures || reader_add_pointer(reader, &reader->newly_shown, entry);
}

// Cameras, what nodes look at, and the backs of materials bring no texture with them.
static bool shows(const struct entry *user, const struct reference *reference) {
	const enum entry_kind kind = reference->target->kind;
	return reference->draws || user->kind == ENTRY_TEXTURE || kind == ENTRY_TEXTURE ||
		(kind == ENTRY_MATERIAL && user->kind != ENTRY_MATERIAL);
}

#define NODE_OF(texture) PLACE_KEY(PLACE_KEY(PLACE_KEY(NULL, "textures"), (texture)->id), "node")

// NOLINTNEXTLINE(misc-no-recursion): the limits on levels and on nested textures bound it.
static bool explore(struct reader *reader, struct address_map *visits, struct entry *entry, struct way way) {
	struct visit *visit = address_map_find(visits, entry);
	if (visit) {
		return visit->is_done || !way.texture ||
			reader_invalid(reader, NODE_OF(way.texture), "the texture would be drawn inside itself");
	}
	if (!(visit = address_map_add(visits, entry, sizeof(*visit)))) {
		return reader_out_of_memory(reader);
	}
	const struct kin kin = *lineage_read(reader, entry);
	if (entry->kind == ENTRY_TEXTURE && kin.references) {
		way = (struct way){ entry, way.texture_count + 1 };
		if (way.texture_count > MAX_NESTED_TEXTURES) {
			return reader_too_many(
				reader, NODE_OF(entry), "a scene", MAX_NESTED_TEXTURES, "textures inside each other");
		}
	}
	for (const struct reference *reference = kin.references; reference; reference = reference->next) {
		if (shows(entry, reference) && !explore(reader, visits, reference->target, way)) {
			return false;
		}
	}
	for (struct entry *child = kin.first_child; child; child = lineage_read(reader, child)->next) {
		if (!explore(reader, visits, child, way)) {
			return false;
		}
	}
	visit->is_done = true;
	return true;
}

bool feedback_check(struct reader *reader) {
	struct address_map visits = { 0 };
	bool ok = true;
	for (size_t i = 0; ok && i < reader->newly_shown.count; i++) {
		ok = explore(reader, &visits, ((struct entry **)reader->newly_shown.items)[i], (struct way){ 0 });
	}
	reader->newly_shown.count = 0;
	address_map_finish(&visits);
	return ok;
}
