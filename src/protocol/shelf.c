#include "protocol/shelf.h"

#include <string.h>

#include "base/shared.h"
#include "protocol/methods/params.h"
#include "scene/reading/wording.h"

struct entry {
	json_t *name;
	void *item;
};

static void entry_finish(struct entry *entry) {
	json_decref(entry->name);
	shared_unref(entry->item);
}

void shelf_finish(struct shelf *shelf) {
	for (size_t i = 0; i < shelf->entries.count; i++) {
		entry_finish((struct entry *)shelf->entries.items + i);
	}
	array_finish(&shelf->entries);
}

static struct entry *find(const struct shelf *shelf, const struct call *call, const char *key) {
	const json_t *name = json_object_get(call->params, key);
	struct entry *entries = shelf->entries.items;
	for (size_t i = 0; i < shelf->entries.count; i++) {
		if (json_equal(entries[i].name, name)) {
			return &entries[i];
		}
	}
	return NULL;
}

static bool is_full(const struct shelf *shelf, const struct call *call) {
	return shelf->entries.count == SHELF_MAX_ITEMS && !find(shelf, call, "name");
}

static json_t *fault_full(const struct shelf *shelf) {
	return fault_create(
		FAULT_LIMIT_EXCEEDED, "name", "a connection has at most %d %ss", SHELF_MAX_ITEMS, shelf->noun);
}

bool shelf_make_room(struct shelf *shelf, struct request *request, struct call *call) {
	if (is_full(shelf, call)) {
		return request_fail(request, call, fault_full(shelf));
	}
	return array_reserve(&shelf->entries, SHELF_MAX_ITEMS, sizeof(struct entry)) ||
		request_fail(request, call, fault_out_of_memory());
}

bool shelf_put(struct shelf *shelf, struct call *call, void *item) {
	if (is_full(shelf, call)) {
		return call_fail(call, fault_full(shelf));
	}
	struct entry *entry = find(shelf, call, "name");
	if (entry) {
		entry_finish(entry);
	} else {
		entry = (struct entry *)shelf->entries.items + shelf->entries.count++;
	}
	*entry = (struct entry){ json_incref(json_object_get(call->params, "name")), shared_ref(item) };
	return true;
}

void *shelf_get(const struct shelf *shelf, struct request *request, struct call *call) {
	const char *name;
	if (!param_name(request, call, shelf->noun, &name)) {
		return NULL;
	}
	const struct entry *entry = find(shelf, call, shelf->noun);
	if (!entry) {
		request_fail(request, call,
			fault_create(
				FAULT_NOT_FOUND, shelf->noun, "this connection has no %s %s", shelf->noun, quote(name).text));
	}
	return entry ? entry->item : NULL;
}

void shelf_drop(struct shelf *shelf, const struct call *call) {
	struct entry *entry = find(shelf, call, shelf->noun);
	if (entry) {
		entry_finish(entry);
		*entry = ((struct entry *)shelf->entries.items)[--shelf->entries.count];
	}
}
