// What a process can and cannot do once it is in the decoder's sandbox.
#include <errno.h>
#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

#include "decode/sandbox.h"

enum { MEMORY_LIMIT = 32 << 20, NOT_SANDBOXED = 255 };

// Returns the errno of the attempt in a sandboxed child, or 0 if it succeeded.
static int try_in_sandbox(bool (*attempt)(void)) {
	pid_t pid = fork();
	assert_true(pid >= 0);
	if (pid == 0) {
		struct error error;
		if (!sandbox_enter(MEMORY_LIMIT, &error)) {
			_exit(NOT_SANDBOXED);
		}
		_exit(attempt() ? 0 : errno);
	}
	int status;
	assert_int_equal(waitpid(pid, &status, 0), pid);
	assert_true(WIFEXITED(status));
	return WEXITSTATUS(status);
}

static bool open_own_program(void) {
	return open("/proc/self/exe", O_RDONLY) >= 0;
}

static bool create_socket(void) {
	return socket(AF_INET, SOCK_STREAM, 0) >= 0;
}

static bool probe_own_group(void) {
	return kill(0, 0) == 0;
}

static bool read_limit(void) {
	struct rlimit limit;
	return getrlimit(RLIMIT_AS, &limit) == 0;
}

static bool map(size_t size) {
	return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED;
}

static bool map_within_limit(void) {
	return map(MEMORY_LIMIT / 2);
}

static bool map_past_limit(void) {
	return map((size_t)MEMORY_LIMIT * 2);
}

static void refuses_system_calls(void **state) {
	(void)state;
	assert_int_equal(try_in_sandbox(open_own_program), EPERM);
	assert_int_equal(try_in_sandbox(create_socket), EPERM);
	assert_int_equal(try_in_sandbox(probe_own_group), EPERM);
	assert_int_equal(try_in_sandbox(read_limit), EPERM);
}

static void limits_memory(void **state) {
	(void)state;
	assert_int_equal(try_in_sandbox(map_within_limit), 0);
	assert_int_equal(try_in_sandbox(map_past_limit), ENOMEM);
}

int main(void) {
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(refuses_system_calls),
		cmocka_unit_test(limits_memory),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
