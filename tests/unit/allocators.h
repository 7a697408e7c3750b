// Counts allocations, and makes a chosen one fail.
#pragma once

#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

// Only this thread is made to fail.
static _Thread_local long until_failure = -1;
static atomic_long allocations;

static inline bool may_allocate(void) {
	allocations++;
	errno = ENOMEM;
	return until_failure-- != 0;
}

// The Makefile has the linker send these allocators' calls here.
// NOLINTBEGIN(bugprone-reserved-identifier)
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_reallocarray(void *old, size_t count, size_t size);

void *__wrap_malloc(size_t size) {
	return may_allocate() ? __real_malloc(size) : NULL;
}

void *__wrap_calloc(size_t count, size_t size) {
	return may_allocate() ? __real_calloc(count, size) : NULL;
}

void *__wrap_reallocarray(void *old, size_t count, size_t size) {
	return may_allocate() ? __real_reallocarray(old, count, size) : NULL;
}

// NOLINTEND(bugprone-reserved-identifier)
