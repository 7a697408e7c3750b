#include "raster/sort.h"

enum { FEW = 48, DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

static void sort_by_insertion(struct keyed *items, size_t count) {
	for (size_t i = 1; i < count; i++) {
		struct keyed moving = items[i];
		size_t place = i;
		for (; place > 0 && items[place - 1].key > moving.key; place--) {
			items[place] = items[place - 1];
		}
		items[place] = moving;
	}
}

// A radix sort from the top: it spreads the keys over buckets by their range, then sorts crowded buckets.
// NOLINTNEXTLINE(misc-no-recursion): each level takes DIGIT_BITS off the range
static void sort_by_digits(struct keyed *items, struct keyed *spare, size_t count) {
	uint64_t least = UINT64_MAX, greatest = 0;
	for (size_t i = 0; i < count; i++) {
		least = items[i].key < least ? items[i].key : least;
		greatest = items[i].key > greatest ? items[i].key : greatest;
	}
	if (least == greatest) {
		return;
	}
	int shift = 64 - DIGIT_BITS - __builtin_clzll((greatest - least) | (DIGITS - 1));
	uint32_t places[DIGITS + 1] = { 0 };
	for (size_t i = 0; i < count; i++) {
		places[((items[i].key - least) >> shift) + 1]++;
	}
	for (int digit = 1; digit < DIGITS; digit++) {
		places[digit] += places[digit - 1];
	}
	for (size_t i = 0; i < count; i++) {
		spare[places[(items[i].key - least) >> shift]++] = items[i];
	}
	memcpy(items, spare, count * sizeof(*items));
	for (size_t digit = 0, start = 0; digit < DIGITS; start = places[digit++]) {
		if (places[digit] - start > FEW / 2) {
			sort_by_digits(items + start, spare, places[digit] - start);
		}
	}
}

bool sort_keyed(struct array *array) {
	if (array->count > FEW) {
		if (!array_reserve(array, 2 * array->count, sizeof(struct keyed))) {
			return false;
		}
		sort_by_digits(array->items, (struct keyed *)array->items + array->count, array->count);
	}
	sort_by_insertion(array->items, array->count);
	return true;
}
