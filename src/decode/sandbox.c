#include "decode/sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <seccomp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/util.h"

static const int allowed_calls[] = {
	SCMP_SYS(brk), SCMP_SYS(exit_group), SCMP_SYS(ftruncate), SCMP_SYS(ftruncate64), SCMP_SYS(futex),
	SCMP_SYS(madvise), SCMP_SYS(mmap), SCMP_SYS(mmap2), SCMP_SYS(mremap), SCMP_SYS(munmap), SCMP_SYS(read),
	SCMP_SYS(write),
	SCMP_SYS(sigaltstack), // AddressSanitizer calls it before any function that does not return
};

static bool measure_address_space(rlim_t *bytes) {
	int fd = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
	if (fd < 0) {
		return false;
	}
	char pages[32] = { 0 };
	bool ok = read(fd, pages, sizeof(pages) - 1) > 0;
	close(fd);
	*bytes = strtoull(pages, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE);
	return ok;
}

static bool lower_limit(int resource, rlim_t value) {
	struct rlimit limit;
	if (getrlimit(resource, &limit) < 0) {
		return false;
	}
	limit.rlim_cur = limit.rlim_max = MIN(limit.rlim_cur, value);
	return setrlimit(resource, &limit) == 0;
}

// Returns 0 or a negative errno.
static int filter_calls(void) {
	// Refusing rather than killing lets the C library try calls that it can do without.
	scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(EPERM));
	if (!filter) {
		return -ENOMEM;
	}
	int result = 0;
	for (size_t i = 0; i < LENGTH(allowed_calls) && result == 0; i++) {
		result = seccomp_rule_add(filter, SCMP_ACT_ALLOW, allowed_calls[i], 0);
	}
	if (result == 0) {
		result = seccomp_load(filter);
	}
	seccomp_release(filter);
	return result;
}

bool sandbox_enter(size_t memory_limit, struct error *error) {
	// The limit counts from what is mapped already, which under a sanitizer is terabytes.
	rlim_t mapped;
	if (!measure_address_space(&mapped) || !lower_limit(RLIMIT_AS, mapped + memory_limit) ||
		!lower_limit(RLIMIT_FSIZE, memory_limit) || !lower_limit(RLIMIT_CORE, 0) ||
		prctl(PR_SET_PDEATHSIG, SIGKILL) < 0) {
		return error_set(error, "cannot limit the decoder's resources: %m");
	}
	int result = filter_calls();
	if (result < 0) {
		return error_set(error, "cannot sandbox the decoder with seccomp: %s", strerror(-result));
	}
	return true;
}
