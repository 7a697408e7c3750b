#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/util.h"

// Measuring takes a system call, so a thread that has done it gets credit for a share of the room.
enum { SMALL_SIZE = 256 << 10, MAX_CREDIT = 8 << 20, SHARES = 64 };

static _Atomic uint64_t limit, claimed;
static int own_statm = -1; // kept open, so that a lack of descriptors does not lift the limit
static _Thread_local enum memory_use current_use;
static _Thread_local bool has_waiver;
static _Thread_local size_t credits[MEMORY_RELIEF + 1];

struct footprint {
	uint64_t resident;
	uint64_t shared; // of that
	uint64_t writable; // private mappings, touched or not
};

static struct footprint footprint_read(int statm) {
	enum { RESIDENT = 1, SHARED = 2, DATA = 5, FIELDS };
	char text[160] = { 0 }, *next = text;
	uint64_t bytes[FIELDS] = { 0 };
	bool is_known = pread(statm, text, sizeof(text) - 1, 0) > 0;
	for (int i = 0; is_known && i < FIELDS; i++) {
		bytes[i] = strtoull(next, &next, 10) * (uint64_t)getpagesize();
	}
	return (struct footprint){ bytes[RESIDENT], bytes[SHARED], bytes[DATA] };
}

size_t memory_of_process(pid_t pid) {
	char path[32];
	snprintf(path, sizeof(path), "/proc/%d/statm", (int)pid);
	int statm = open(path, O_RDONLY | O_CLOEXEC);
	if (statm < 0) {
		return 0;
	}
	struct footprint footprint = footprint_read(statm);
	close(statm);
	return (size_t)(footprint.resident - footprint.shared);
}

void memory_set_limit(uint64_t bytes) {
	if (!limit) {
		own_statm = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
		json_set_alloc_funcs(malloc, free);
	}
	limit = bytes ?: memory_default_limit();
}

uint64_t memory_limit(void) {
	return limit;
}

uint64_t memory_resident(void) {
	return footprint_read(own_statm).resident;
}

enum memory_use memory_use_for(enum memory_use use) {
	const enum memory_use before = current_use;
	current_use = use;
	credits[MEMORY_RELIEF] = SMALL_SIZE;
	return before;
}

void memory_waive(bool is_waived) {
	has_waiver = is_waived;
}

// Counts what is allocated but not yet touched. It looks closely only if a quick bound is above `enough`.
static uint64_t measure(uint64_t enough) {
	struct footprint footprint = footprint_read(own_statm);
	const uint64_t bound = footprint.writable + footprint.shared + claimed;
	if (footprint.writable && bound <= enough) {
		return bound;
	}
	const struct mallinfo2 heap = mallinfo2();
	const uint64_t promised = (uint64_t)heap.uordblks + heap.hblkhd + claimed;
	if (promised <= enough && footprint.resident > enough) {
		malloc_trim(0);
		footprint = footprint_read(own_statm);
	}
	return MAX(promised, footprint.resident);
}

static bool renew_credit(size_t size) {
	const int cause = errno;
	const uint64_t ceiling = current_use >= MEMORY_REQUEST ? limit / 4 * 3 : limit;
	const uint64_t used = size <= ceiling ? measure(ceiling - size) : 0;
	if (size > ceiling || used > ceiling - size) {
		errno = ENOMEM;
		return false;
	}
	credits[current_use] =
		(size_t)MIN((ceiling - size - used) / SHARES + SMALL_SIZE / 4, (uint64_t)MAX_CREDIT);
	errno = cause;
	return true;
}

bool memory_allows(size_t size) {
	if (has_waiver || !limit) {
		return true;
	}
	size_t *credit = &credits[current_use];
	if (size <= *credit) {
		*credit -= size;
		return true;
	}
	return (current_use == MEMORY_SERVING && size <= SMALL_SIZE) || renew_credit(size);
}

bool memory_claim(size_t size) {
	if (!memory_allows(size)) {
		return false;
	}
	claimed += size;
	return true;
}

void memory_release(size_t size) {
	claimed -= size;
}

void *memory_map(int fd, size_t size, int flags) {
	if (!memory_claim(size)) {
		return NULL;
	}
	void *mapping = mmap(NULL, size, PROT_READ, flags, fd, 0);
	if (mapping == MAP_FAILED) {
		memory_release(size);
		return NULL;
	}
	return mapping;
}

void memory_unmap(const void *mapping, size_t size) {
	if (mapping) {
		munmap((void *)mapping, size);
		memory_release(size);
	}
}
