// The first member of anything that is reference-counted.
#pragma once

#include <stdatomic.h>
#include <stddef.h>

struct shared {
	atomic_size_t others; // references beyond the first, so that a new one needs only `destroy`
	void (*destroy)(void *object);
};

// Both take NULL.

static inline void *shared_ref(void *object) {
	struct shared *shared = object;
	if (shared) {
		atomic_fetch_add(&shared->others, 1);
	}
	return object;
}

static inline void shared_unref(void *object) {
	struct shared *shared = object;
	if (shared && atomic_fetch_sub(&shared->others, 1) == 0) {
		shared->destroy(object);
	}
}
