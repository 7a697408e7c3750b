// A hash table that owns entries, those with no name too. Zeroed is empty.
//
// Adding cannot fail, so that a commit can do it: a table that cannot grow only gets slower.
#pragma once

#include "scene/edit/entry.h"

struct names {
	struct entry **buckets; // NULL while `only` is enough
	struct entry *only;
	size_t mask, count;
	size_t kinds[ENTRY_BINDING + 1]; // how many there are of each
};

// Grows it, if one more calls for that. Returns false when out of memory.
bool names_make_room(struct names *names);
// Takes over a reference.
void names_add(struct names *names, struct entry *entry);
// The caller gets its reference.
void names_remove(struct names *names, struct entry *entry);
void names_move_all(struct names *from, struct names *to);
// Comes before other threads may see its entries.
void names_settle(struct names *names);
void names_finish(struct names *names);

// Gives the next of that name after `last`, or the first if that is NULL. Either kind of node finds both.
struct entry *names_find(
	const struct names *names, enum entry_kind kind, const char *id, const struct entry *last);
// Likewise for all, in no order.
struct entry *names_next(const struct names *names, const struct entry *last);

#define FOR_EACH_ENTRY(item, names) for (struct entry *item = NULL; (item = names_next(names, item));)
