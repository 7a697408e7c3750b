// The limit on the daemon's memory as a whole. Until one is set, everything is allowed.
//
// The kernel promises memory that it does not have, so malloc() alone would never fail in time. An rlimit
// would make it fail for any caller, and GLib then aborts. So only the project's own allocations are refused;
// those of libraries just count.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

// Three quarters of the machine's memory, or of the least limit of the process's control groups.
uint64_t memory_default_limit(void);
// 0 is the default. Any thread may call it, at any time. It covers Jansson's allocations too.
void memory_set_limit(uint64_t bytes);
uint64_t memory_limit(void);
// Known only once a limit is set.
uint64_t memory_resident(void);

// What a thread allocates for.
enum memory_use {
	MEMORY_DRAWING, // up to the limit; every thread starts so
	MEMORY_SERVING, // likewise, but small blocks are never refused, so that clients still get answers
	MEMORY_REQUEST, // up to three quarters of it, which leaves room to draw
	MEMORY_RELIEF, // likewise, but the first few blocks are never refused: the request will free more
};

// For the calling thread. Returns the use that it had.
enum memory_use memory_use_for(enum memory_use use);

// While it is waived, the calling thread is refused nothing.
void memory_waive(bool is_waived);

// Whether the calling thread may allocate so much more. If not, errno is ENOMEM.
bool memory_allows(size_t size);
// The same for memory outside the heap, which then counts until it is released.
bool memory_claim(size_t size);
void memory_release(size_t size);

// Claims the start of a file, and maps it for reading. Returns NULL with errno set.
void *memory_map(int fd, size_t size, int flags);
// Takes NULL.
void memory_unmap(const void *mapping, size_t size);

// What another process has in memory that is its alone, or 0 if that cannot be told.
size_t memory_of_process(pid_t pid);
