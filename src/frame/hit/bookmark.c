#include "frame/hit/bookmark.h"

struct search {
	const void *object;
	const char *id;
	struct spot found;
};

bool bookmark_set(struct bookmark *bookmark, struct spot spot) {
	bookmark->serial = spot.page ? spot.page->tree->serial : 0;
	bookmark->nodes.count = 0;
	for (; spot.page && spot_parent(spot).page; spot = spot_parent(spot)) {
		void **node = (void **)array_push(&bookmark->nodes, sizeof(*node));
		if (!node) {
			return false;
		}
		*node = spot_object(spot);
	}
	return true;
}

void bookmark_finish(struct bookmark *bookmark) {
	array_finish(&bookmark->nodes);
}

static bool is_object(struct spot spot, void *context) {
	struct search *search = context;
	search->found = spot;
	return spot_object(spot) == search->object;
}

static struct spot descend(const struct bookmark *bookmark, struct spot root) {
	struct search search = { .found = root };
	for (size_t i = bookmark->nodes.count; i-- > 0;) {
		search.object = ((void *const *)bookmark->nodes.items)[i];
		if (!spot_visit_children(search.found, is_object, &search)) {
			return (struct spot){ 0 };
		}
	}
	return search.found;
}

struct spot bookmark_follow(const struct bookmark *bookmark, struct painting *painting) {
	for (size_t i = 0; painting && i < painting->count; i++) {
		const struct spot root = spot_root(painting, i);
		if (root.page && root.page->tree->serial == bookmark->serial) {
			return descend(bookmark, root);
		}
	}
	return (struct spot){ 0 };
}

static bool holds_id(struct spot spot, void *context) {
	struct search *search = context;
	char id[SPOT_MAX_ID];
	search->found = spot;
	return (spot_id(spot, id) && strcmp(id, search->id) == 0) || spot_visit_children(spot, holds_id, search);
}

struct spot spot_named(struct painting *painting, const char *layer, const char *id) {
	struct search search = { .id = id };
	for (size_t i = 0; painting && i < painting->count; i++) {
		const struct spot root = spot_root(painting, i);
		if (root.page && strcmp(root.page->tree->layer, layer) == 0 && holds_id(root, &search)) {
			return search.found;
		}
	}
	return (struct spot){ 0 };
}
