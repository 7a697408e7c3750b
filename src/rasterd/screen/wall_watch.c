#include "rasterd/screen/wall_watch.h"

#include <errno.h>
#include <sys/timerfd.h>
#include <unistd.h>

// A timer that never runs out, for the kernel to cancel. Setting it again clears that.
static bool arm(int fd) {
	const struct itimerspec never = { .it_value.tv_sec =
										  sizeof(time_t) > 4 ? (time_t)(INT64_MAX >> 31) : INT32_MAX };
	return timerfd_settime(fd, TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET, &never, NULL) == 0 ||
		errno == ECANCELED;
}

static int handle_step(sd_event_source *source, int fd, uint32_t events, void *context) {
	(void)source, (void)events;
	struct wall_watch *watch = context;
	watch->stepped(watch->context);
	return arm(fd) ? 0 : -errno;
}

bool wall_watch_start(struct wall_watch *watch, sd_event *loop) {
	int fd = timerfd_create(CLOCK_REALTIME, TFD_NONBLOCK | TFD_CLOEXEC);
	if (fd < 0) {
		return false;
	}
	int status = arm(fd) ? sd_event_add_io(loop, &watch->source, fd, EPOLLIN, handle_step, watch) : -errno;
	if (status < 0) {
		close(fd);
		errno = -status;
		return false;
	}
	sd_event_source_set_io_fd_own(watch->source, true);
	return true;
}

void wall_watch_finish(struct wall_watch *watch) {
	watch->source = sd_event_source_disable_unref(watch->source);
}
