#include "base/log.h"

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <syslog.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"
#include "base/util.h"

enum { BURST = 100, SECONDS_PER_LINE = 30, MAX_PLACES = 128 };

struct ration {
	const void *place;
	uint64_t full_at; // in seconds; each line puts it off
	unsigned long long dropped;
};

static bool drops_info, is_rationed, is_journal;
static struct ration rations[MAX_PLACES];
static pthread_mutex_t rations_lock = PTHREAD_MUTEX_INITIALIZER;

void log_drop_info(void) {
	drops_info = true;
}

void log_as_daemon(void) {
	struct stat stream = { 0 };
	fstat(STDERR_FILENO, &stream);
	char identity[48];
	snprintf(identity, sizeof(identity), "%ju:%ju", (uintmax_t)stream.st_dev, (uintmax_t)stream.st_ino);
	is_journal = strcmp(getenv("JOURNAL_STREAM") ?: "", identity) == 0;
	is_rationed = true;
}

// Returns whether the line may be logged. `dropped` counts those since the last, this one too if it may not.
static bool take_ration(const void *place, unsigned long long *dropped) {
	const uint64_t now = clock_now_ns() / 1000000000;
	pthread_mutex_lock(&rations_lock);
	struct ration *ration = rations;
	while (ration->place && ration->place != place && ration < rations + MAX_PLACES - 1) {
		ration++;
	}
	ration->place = place;
	const uint64_t full_at = MAX(ration->full_at, now) + SECONDS_PER_LINE;
	const bool is_allowed = full_at <= now + (uint64_t)BURST * SECONDS_PER_LINE;
	*dropped = ration->dropped + !is_allowed;
	ration->dropped = is_allowed ? 0 : *dropped;
	ration->full_at = is_allowed ? full_at : ration->full_at;
	pthread_mutex_unlock(&rations_lock);
	return is_allowed;
}

static void write_line(int priority, const char *message, const char *remark) {
	static const char *const labels[] = {
		[LOG_ERR] = "", [LOG_WARNING] = "warning: ", [LOG_INFO] = "info: "
	};
	if (is_journal) {
		fprintf(stderr, "<%d>%s%s\n", priority, message, remark);
	} else {
		fprintf(stderr, "%s: %s%s%s\n", program_invocation_short_name, labels[priority], message, remark);
	}
}

__attribute__((format(printf, 3, 0))) static void log_line(
	int priority, const void *place, const char *format, va_list arguments) {
	unsigned long long dropped = 0;
	const bool is_allowed = !is_rationed || take_ration(place, &dropped);
	if (!is_allowed && dropped > 1) {
		return;
	}
	char message[2048], remark[64] = "";
	vsnprintf(message, sizeof(message), format, arguments);
	text_clean(message);
	if (!is_allowed) {
		snprintf(remark, sizeof(remark), " (too many like this; leaving some out)");
	} else if (dropped > 1) {
		snprintf(remark, sizeof(remark), " (%llu like this were left out)", dropped - 1);
	}
	write_line(priority, message, remark);
}

void log_error(const char *format, ...) {
	va_list arguments;
	va_start(arguments, format);
	log_line(LOG_ERR, __builtin_return_address(0), format, arguments);
	va_end(arguments);
}

void log_warning(const char *format, ...) {
	va_list arguments;
	va_start(arguments, format);
	log_line(LOG_WARNING, __builtin_return_address(0), format, arguments);
	va_end(arguments);
}

void log_info(const char *format, ...) {
	if (drops_info) {
		return;
	}
	va_list arguments;
	va_start(arguments, format);
	log_line(LOG_INFO, __builtin_return_address(0), format, arguments);
	va_end(arguments);
}
