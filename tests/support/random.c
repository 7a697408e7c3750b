#include "support/random.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/util.h"

static uint64_t state;
static float wildness;

void random_seed(uint64_t seed) {
	state = seed * 0x9e3779b97f4a7c15;
	wildness = 0;
}

void random_set_wildness(float share) {
	wildness = share;
}

static uint32_t random_bits(void) {
	state = state * 6364136223846793005 + 1442695040888963407;
	return (uint32_t)(state >> 32);
}

static float random_unit(void) {
	return (float)(random_bits() >> 8) * 0x1p-24f;
}

int random_int(int low, int high) {
	return low + (int)((uint64_t)random_bits() * (uint64_t)(high - low + 1) >> 32);
}

bool random_one_in(int count) {
	return random_int(1, count) == 1;
}

float random_float(float low, float high) {
	static const float wild[] = { NAN, INFINITY, FLT_MAX, 1e30f, 1e19f, 0x1p31f, 1e6f, 1e-19f, FLT_MIN,
		FLT_TRUE_MIN, 0 };
	if (wildness > 0 && random_unit() < wildness) {
		float value = wild[random_int(0, LENGTH(wild) - 1)];
		return random_one_in(2) ? value : -value;
	}
	return low + (high - low) * random_unit();
}

void random_floats(float *values, size_t count, float low, float high) {
	for (size_t i = 0; i < count; i++) {
		values[i] = random_float(low, high);
	}
}

void random_shuffle(void *items, size_t count, size_t item_size) {
	char spare[item_size];
	for (size_t left = count; left > 1; left--) {
		char *last = (char *)items + (left - 1) * item_size;
		char *chosen = (char *)items + (size_t)random_int(0, (int)left - 1) * item_size;
		memcpy(spare, last, item_size);
		memmove(last, chosen, item_size);
		memcpy(chosen, spare, item_size);
	}
}
