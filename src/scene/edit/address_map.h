// Finds records by an address, which is the first member of each. Zeroed is empty.
#pragma once

#include "base/array.h"

struct address_map {
	struct array records; // of pointers, in the order of their making
	void **slots; // NULL while there are few enough to search
	size_t mask;
};

void *address_map_find(const struct address_map *map, const void *address);
// Returns a new record, zeroed but for its address, which never moves; or NULL when out of memory.
void *address_map_add(struct address_map *map, const void *address, size_t size);
// Frees the records.
void address_map_finish(struct address_map *map);

#define FOR_EACH_RECORD(type, record, map) \
	for (type **at_ = (type **)(map)->records.items, *record; \
		 at_ && at_ < (type **)(map)->records.items + (map)->records.count && (record = *at_); at_++)
