#include "scene/edit/names.h"

#include <stdlib.h>
#include <string.h>

enum { FEWEST_BUCKETS = 16, MOST_IN_ONE = 4 };

// FNV-1a, from a seed that differs with where the program is loaded.
static size_t hash_text(const char *text) {
	uint64_t hash = (uintptr_t)&names_add;
	for (; *text; text++) {
		hash = (hash ^ (unsigned char)*text) * UINT64_C(0x100000001b3);
	}
	return hash ^ (hash >> 32);
}

static size_t hash_entry(const struct entry *entry) {
	return *entry->id ? hash_text(entry->id) : (uintptr_t)entry / sizeof(*entry);
}

static struct entry **bucket(const struct names *names, size_t hash) {
	return names->buckets ? &names->buckets[hash & names->mask] : (struct entry **)&names->only;
}

static void insert(struct names *names, struct entry *entry) {
	struct entry **first = bucket(names, hash_entry(entry));
	entry->next_named = *first;
	*first = entry;
	names->count++;
	names->kinds[entry->kind]++;
}

// NOLINTBEGIN(misc-no-recursion): a table that has just grown has room.

bool names_make_room(struct names *names) {
	if (names->count <= names->mask + MOST_IN_ONE) {
		return true;
	}
	size_t count = names->buckets ? 4 * (names->mask + 1) : FEWEST_BUCKETS;
	struct names grown = { .buckets = (struct entry **)calloc(count, sizeof(void *)), .mask = count - 1 };
	if (grown.buckets) {
		names_move_all(names, &grown);
		*names = grown;
	}
	return grown.buckets;
}

void names_add(struct names *names, struct entry *entry) {
	(void)names_make_room(names);
	insert(names, entry);
}

// With no `to`, releases them.
void names_move_all(struct names *from, struct names *to) {
	for (size_t i = 0; i <= from->mask; i++) {
		for (struct entry *entry = *bucket(from, i), *next; entry; entry = next) {
			next = entry->next_named;
			if (to) {
				names_add(to, entry);
			} else {
				shared_unref(entry);
			}
		}
	}
	free((void *)from->buckets);
	*from = (struct names){ 0 };
}

// NOLINTEND(misc-no-recursion)

void names_finish(struct names *names) {
	names_move_all(names, NULL);
}

void names_remove(struct names *names, struct entry *entry) {
	struct entry **link = bucket(names, hash_entry(entry));
	while (*link != entry) {
		link = &(*link)->next_named;
	}
	*link = entry->next_named;
	names->count--;
	names->kinds[entry->kind]--;
}

struct entry *names_find(
	const struct names *names, enum entry_kind kind, const char *id, const struct entry *last) {
	struct entry *entry = last ? last->next_named : *bucket(names, hash_text(id));
	for (; entry && *id; entry = entry->next_named) {
		if ((kind <= ENTRY_NODE ? entry_is_node(entry) : entry->kind == kind) && strcmp(entry->id, id) == 0) {
			return entry;
		}
	}
	return NULL;
}

struct entry *names_next(const struct names *names, const struct entry *last) {
	struct entry *next = last ? last->next_named : NULL;
	for (size_t i = last ? (hash_entry(last) & names->mask) + 1 : 0; !next && i <= names->mask; i++) {
		next = *bucket(names, i);
	}
	return next;
}

void names_settle(struct names *names) {
	for (size_t i = 0; i <= names->mask; i++) {
		for (struct entry *entry = *bucket(names, i); entry; entry = entry->next_named) {
			entry->is_settled = true;
		}
	}
}
