#include "scene/edit/address_map.h"

#include <stdint.h>
#include <stdlib.h>

enum { FEW = 8 };

static const void *address_of(const void *record) {
	return *(const void *const *)record;
}

static void **slot_of(const struct address_map *map, const void *address) {
	size_t i = ((uintptr_t)address * UINT64_C(0x9e3779b97f4a7c15)) >> 32;
	while (map->slots[i & map->mask] && address_of(map->slots[i & map->mask]) != address) {
		i++;
	}
	return &map->slots[i & map->mask];
}

void *address_map_find(const struct address_map *map, const void *address) {
	if (map->slots) {
		return *slot_of(map, address);
	}
	FOR_EACH_RECORD(void, record, map) {
		if (address_of(record) == address) {
			return record;
		}
	}
	return NULL;
}

static bool make_room(struct address_map *map) {
	size_t count = map->records.count;
	if (count < FEW || 2 * count < map->mask) {
		return true;
	}
	size_t slot_count = 4 * (map->slots ? map->mask + 1 : FEW);
	void **slots = (void **)calloc(slot_count, sizeof(*slots));
	if (!slots) {
		return false;
	}
	free((void *)map->slots);
	map->slots = slots;
	map->mask = slot_count - 1;
	FOR_EACH_RECORD(void, record, map) {
		*slot_of(map, address_of(record)) = record;
	}
	return true;
}

void *address_map_add(struct address_map *map, const void *address, size_t size) {
	void *record = make_room(map) ? calloc(1, size) : NULL;
	void **listed = record ? (void **)array_push(&map->records, sizeof(record)) : NULL;
	if (!listed) {
		free(record);
		return NULL;
	}
	*(const void **)record = address;
	*listed = record;
	if (map->slots) {
		*slot_of(map, address) = record;
	}
	return record;
}

void address_map_finish(struct address_map *map) {
	FOR_EACH_RECORD(void, record, map) {
		free(record);
	}
	array_finish(&map->records);
	free((void *)map->slots);
	*map = (struct address_map){ 0 };
}
