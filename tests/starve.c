// Linked into a copy of the daemon, to fail the chosen allocation of a request. See test_starvation.py.
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/util.h"
#include "decode/process.h"

static atomic_int *until_failure; // in a file that the test writes to; negative is never
static _Thread_local bool has_waiver;

__attribute__((constructor)) static void map_countdown(void) {
	int fd = open(getenv("STARVE") ?: "", O_RDWR);
	until_failure = mmap(NULL, sizeof(*until_failure), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (until_failure == MAP_FAILED) {
		abort();
	}
	close(fd);
}

static bool may_allocate(void) {
	const enum memory_use use = memory_use_for(MEMORY_DRAWING);
	memory_use_for(use);
	if (use == MEMORY_DRAWING || has_waiver || *until_failure < 0 || (*until_failure)-- > 0) {
		return true;
	}
	errno = ENOMEM;
	return false;
}

struct contents {
	void *bytes;
	size_t size;
};

static struct contents read_whole(int fd) {
	struct stat file = { 0 };
	fstat(fd, &file);
	void *bytes =
		mmap(NULL, (size_t)file.st_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (pread(fd, bytes, (size_t)file.st_size, 0) != file.st_size) {
		abort();
	}
	return (struct contents){ bytes, (size_t)file.st_size };
}

// NOLINTBEGIN(bugprone-reserved-identifier)
void *__real_memory_map(int fd, size_t size, int flags);
char *__real_strdup(const char *text);
bool __real_decoder_run(const struct decoder_kind *kind, int input_fd, int output_fd,
	const atomic_bool *cancel, struct error *error);

bool __wrap_memory_allows(size_t size) {
	return may_allocate();
}

void __wrap_memory_waive(bool is_waived) {
	has_waiver = is_waived;
}

void *__wrap_memory_map(int fd, size_t size, int flags) {
	return may_allocate() ? __real_memory_map(fd, size, flags) : NULL;
}

char *__wrap_strdup(const char *text) {
	return may_allocate() ? __real_strdup(text) : NULL;
}

// Remembers each answer, since the test asks for the same files thousands of times.
bool __wrap_decoder_run(const struct decoder_kind *kind, int input_fd, int output_fd,
	const atomic_bool *cancel, struct error *error) {
	static struct { struct contents input, output; } known[32];
	static size_t count;
	const struct contents input = read_whole(input_fd);
	for (size_t i = 0; i < count; i++) {
		if (known[i].input.size == input.size && memcmp(known[i].input.bytes, input.bytes, input.size) == 0) {
			munmap(input.bytes, input.size);
			return write(output_fd, known[i].output.bytes, known[i].output.size) > 0;
		}
	}
	if (count == LENGTH(known) || !__real_decoder_run(kind, input_fd, output_fd, cancel, error)) {
		return false;
	}
	known[count].input = input;
	known[count++].output = read_whole(output_fd);
	return true;
}
// NOLINTEND(bugprone-reserved-identifier)
