// Random numbers that are the same on every machine.
//
// C does not say in which order it evaluates arguments and initialisers, so code whose results are
// compared between compilers draws one number per statement.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

void random_seed(uint64_t seed);
// Until the next seed, this share of floats is NaN, infinite, huge or tiny instead of in range.
void random_set_wildness(float share);

// Both ends are included.
int random_int(int low, int high);
bool random_one_in(int count);
float random_float(float low, float high);
void random_floats(float *values, size_t count, float low, float high);
void random_shuffle(void *items, size_t count, size_t item_size);
