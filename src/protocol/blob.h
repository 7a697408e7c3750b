// Named bytes that a client uploaded.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

enum { BLOB_MAX_NAME = 4096, BLOB_MAX_COUNT = 1 << 16 };
#define BLOB_MAX_SIZE (UINT64_C(2) << 30)
#define BLOB_MAX_TOTAL (UINT64_C(4) << 30) // of one connection, like the count

struct blob {
	const char *name;
	void *bytes;
	size_t size;
	bool mapped;
	uint64_t request; // the one that last put this name
};

// Maps `memfd`, which stays the caller's; if that is -1, the caller fills the bytes. NULL when out of memory.
struct blob *blob_create(const char *name, size_t size, int memfd);
// Takes NULL.
void blob_destroy(struct blob *blob);

// Checks that the client cannot shrink the file under our mapping, nor write to it unless it may.
bool blob_measure_memfd(int fd, bool may_change, uint64_t *size, struct error *error);

// Zeroed is empty. It owns its blobs.
struct blob_set {
	void *tree;
	size_t count;
	uint64_t bytes;
	uint64_t request; // numbers the connection's current request
};

void blob_set_finish(struct blob_set *set);
struct blob *blob_set_find(const struct blob_set *set, const char *name);
// The name must be new. False when out of memory.
bool blob_set_add(struct blob_set *set, struct blob *blob);
// Takes a blob out of the set, and gives it to the caller.
void blob_set_remove(struct blob_set *set, struct blob *blob);
// Exchanges the contents of a blob of the set and of one outside it.
void blob_set_swap(struct blob_set *set, struct blob *inside, struct blob *outside);
