#include "scene/edit/feedback.h"

#include "base/util.h"
#include "scene/edit/naming.h"
#include "scene/layer.h"
#include "scene/page/element.h"

enum { MAX_NESTED_TEXTURES = 8 };

struct visit {
	struct entry *entry;
	bool is_done;
	int nesting; // the most textures of nodes that are inside each other, from here down
};

// The innermost texture on the way to an entry.
struct way {
	const struct entry *texture;
	int texture_count;
};

bool feedback_note(struct reader *reader, struct entry *entry) {
	struct entry *user = reader->scope.user;
	if (user && user->kind == ENTRY_TEXTURE) {
		reader->layer->has_node_textures = true;
		entry = user;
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

static bool check_nesting(struct reader *reader, const struct entry *texture, int count) {
	return !texture || count <= MAX_NESTED_TEXTURES ||
		reader_too_many(
			reader, NODE_OF(texture), "a scene", MAX_NESTED_TEXTURES, "textures inside each other");
}

// Raises *nesting to that of the entry.
// NOLINTNEXTLINE(misc-no-recursion): the limits on levels and on nested textures bound it.
static bool explore(
	struct reader *reader, struct address_map *visits, struct entry *entry, struct way way, int *nesting) {
	struct visit *visit = address_map_find(visits, entry);
	if (visit && !visit->is_done) {
		return !way.texture ||
			reader_invalid(reader, NODE_OF(way.texture), "the texture would be drawn inside itself");
	}
	if (visit) {
		*nesting = MAX(*nesting, visit->nesting);
		return check_nesting(reader, way.texture, way.texture_count + visit->nesting);
	}
	if (!(visit = address_map_add(visits, entry, sizeof(*visit)))) {
		return reader_out_of_memory(reader);
	}
	const struct kin kin = *lineage_read(reader, entry);
	const bool shows_node = entry->kind == ENTRY_TEXTURE && kin.references;
	way = shows_node ? (struct way){ entry, way.texture_count + 1 } : way;
	bool ok = check_nesting(reader, way.texture, way.texture_count);
	for (const struct reference *reference = kin.references; ok && reference; reference = reference->next) {
		ok = !shows(entry, reference) || explore(reader, visits, reference->target, way, &visit->nesting);
	}
	for (struct entry *child = kin.first_child; ok && child; child = lineage_read(reader, child)->next) {
		ok = explore(reader, visits, child, way, &visit->nesting);
	}
	visit->nesting += shows_node;
	visit->is_done = true;
	*nesting = MAX(*nesting, visit->nesting);
	return ok;
}

bool feedback_check(struct reader *reader) {
	struct address_map visits = { 0 };
	int nesting = 0;
	bool ok = true;
	for (size_t i = 0; ok && i < reader->newly_shown.count; i++) {
		struct entry *entry = ((struct entry **)reader->newly_shown.items)[i];
		ok = explore(reader, &visits, entry, (struct way){ 0 }, &nesting);
	}
	// No entry knows what shows it, so the textures around the new ones are found from the top.
	if (ok && nesting > 0) {
		ok = explore(reader, &visits, reader->layer->tree.page->root->entry, (struct way){ 0 }, &nesting);
	}
	reader->newly_shown.count = 0;
	address_map_finish(&visits);
	return ok;
}
