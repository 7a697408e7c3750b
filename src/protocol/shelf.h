// What a connection has made and named, such as its streams. Each item starts with a struct shared.
#pragma once

#include "base/array.h"
#include "protocol/request.h"

enum { SHELF_MAX_ITEMS = 256 };

struct shelf {
	const char *noun; // also the key of the param that names an item
	struct array entries;
};

void shelf_finish(struct shelf *shelf);

// Fails the call if the shelf is full, and has no item of the call's `name` to replace.
bool shelf_make_room(struct shelf *shelf, struct request *request, struct call *call);
// Shares `item`, under the call's `name`. It fails only if earlier calls of the batch took the room.
bool shelf_put(struct shelf *shelf, struct call *call, void *item);
// Borrows the item that the call names, or fails the call.
void *shelf_get(const struct shelf *shelf, struct request *request, struct call *call);
// Drops the item that the call names, if there is one.
void shelf_drop(struct shelf *shelf, const struct call *call);
