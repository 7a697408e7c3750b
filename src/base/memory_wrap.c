// The Makefile has the linker send the daemon's own allocations here. Other programs leave this file out.
#include <errno.h>

#include "base/memory.h"

// NOLINTBEGIN(bugprone-reserved-identifier)
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size);
void *__real_reallocarray(void *old, size_t count, size_t size);
void *__real_aligned_alloc(size_t alignment, size_t size);
int __real_posix_memalign(void **block, size_t alignment, size_t size);

void *__wrap_malloc(size_t size) {
	return memory_allows(size) ? __real_malloc(size) : NULL;
}

// A product that overflows is the C library's to refuse.
void *__wrap_calloc(size_t count, size_t size) {
	return memory_allows(count * size) ? __real_calloc(count, size) : NULL;
}

void *__wrap_realloc(void *old, size_t size) {
	return memory_allows(size) ? __real_realloc(old, size) : NULL;
}

void *__wrap_reallocarray(void *old, size_t count, size_t size) {
	return memory_allows(count * size) ? __real_reallocarray(old, count, size) : NULL;
}

void *__wrap_aligned_alloc(size_t alignment, size_t size) {
	return memory_allows(size) ? __real_aligned_alloc(alignment, size) : NULL;
}

int __wrap_posix_memalign(void **block, size_t alignment, size_t size) {
	return memory_allows(size) ? __real_posix_memalign(block, alignment, size) : ENOMEM;
}
// NOLINTEND(bugprone-reserved-identifier)
