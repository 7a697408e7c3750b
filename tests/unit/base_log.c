// The ration of the log, on a clock that the test sets.
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "base/log.h"
#include "support/check.h"

static time_t seconds = 1;

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's names are reserved.
int clock_gettime(clockid_t clock, struct timespec *now) {
	*now = (struct timespec){ .tv_sec = seconds };
	return 0;
}

// Returns what was logged.
__attribute__((noinline)) static const char *complain(const volatile int times) {
	static char text[8192];
	const int before = dup(STDERR_FILENO), log = memfd_create("log", 0);
	dup2(log, STDERR_FILENO);
	for (int i = 0; i < times; i++) {
		log_warning("again");
	}
	dup2(before, STDERR_FILENO);
	memset(text, 0, sizeof(text));
	assert_true(pread(log, text, sizeof(text) - 1, 0) >= 0);
	close(log);
	close(before);
	return text;
}

static void a_flood_becomes_a_trickle_and_then_recovers(void **state) {
	log_as_daemon();
	assert_null(strchr(complain(100), '('));
	assert_string_equal(complain(1000), "base_log: warning: again (too many like this; leaving some out)\n");
	seconds += 29;
	assert_string_equal(complain(1), "");
	seconds += 1;
	assert_string_equal(complain(1), "base_log: warning: again (1000 like this were left out)\n");
	seconds += 3000;
	assert_int_equal(strlen(complain(100)), 100 * strlen("base_log: warning: again\n"));
}

int main(void) {
	const struct CMUnitTest tests[] = { cmocka_unit_test(a_flood_becomes_a_trickle_and_then_recovers) };
	return cmocka_run_group_tests(tests, NULL, NULL);
}
