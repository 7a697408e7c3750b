#include "display/seat.h"

#include <errno.h>
#include <fcntl.h>
#include <libseat.h>
#include <stdlib.h>
#include <string.h>
#include <systemd/sd-login.h>
#include <unistd.h>

#include "base/array.h"
#include "base/clock.h"
#include "base/log.h"
#include "display/backend.h"
#include "display/console.h"

enum { REJOIN_NS = 500000000, REJOIN_TRIES = 6 };

struct loan {
	int fd, id;
};

struct seat {
	sd_event *loop;
	seat_handler *handler;
	void *context;
	bool is_active; // as the handler knows it
	enum seat_claim claim;
	sd_event_source *timer;
	int tries_left; // to reach a manager that has gone away

	struct libseat *manager;
	sd_event_source *events;
	struct array loans;
	// libseat may call back from inside any of its functions, so its news waits here for the loop.
	bool is_enabled, owes_acknowledgement;
};

static void on_enable(struct libseat *manager, void *context) {
	(void)manager;
	struct seat *seat = context;
	seat->is_enabled = true;
	display_timer_set(seat->timer, 0);
}

static void on_disable(struct libseat *manager, void *context) {
	(void)manager;
	struct seat *seat = context;
	seat->is_enabled = false;
	seat->owes_acknowledgement = true;
	display_timer_set(seat->timer, 0);
}

static void set_active(struct seat *seat, bool is_active) {
	if (seat->is_active != is_active) {
		seat->is_active = is_active;
		seat->handler(seat->context);
	}
}

static void leave_manager(struct seat *seat) {
	seat->events = sd_event_source_disable_unref(seat->events);
	if (seat->manager) {
		libseat_close_seat(seat->manager);
	}
	seat->manager = NULL;
	seat->loans.count = 0;
	seat->is_enabled = seat->owes_acknowledgement = false;
}

static int on_readable(sd_event_source *source, int fd, uint32_t events, void *context) {
	(void)source, (void)fd;
	struct seat *seat = context;
	if (libseat_dispatch(seat->manager, 0) < 0 || (events & EPOLLHUP)) {
		log_warning("the seat manager has gone away");
		leave_manager(seat);
		seat->tries_left = REJOIN_TRIES;
		set_active(seat, false);
		display_timer_set(seat->timer, clock_now_ns() + REJOIN_NS);
	}
	return 0;
}

static bool join_manager(struct seat *seat) {
	static const struct libseat_seat_listener listener = { on_enable, on_disable };
	seat->manager = libseat_open_seat(&listener, seat);
	if (!seat->manager ||
		sd_event_add_io(
			seat->loop, &seat->events, libseat_get_fd(seat->manager), EPOLLIN, on_readable, seat) < 0) {
		leave_manager(seat);
		return false;
	}
	log_info("using %s through %s", libseat_seat_name(seat->manager), getenv("LIBSEAT_BACKEND"));
	sd_event_source_set_priority(seat->events, SD_EVENT_PRIORITY_IMPORTANT);
	seat->tries_left = 0;
	display_timer_set(seat->timer, 0);
	return true;
}

static void do_without_manager(struct seat *seat) {
	log_warning("the seat manager gives no seat, so devices are opened directly");
	seat->is_enabled = true;
}

static int on_timer(sd_event_source *source, uint64_t time_us, void *context) {
	(void)source, (void)time_us;
	struct seat *seat = context;
	if (seat->tries_left > 0 && !join_manager(seat)) {
		if (--seat->tries_left > 0) {
			display_timer_set(seat->timer, clock_now_ns() + REJOIN_NS);
		} else {
			do_without_manager(seat);
		}
	}
	if (seat->manager) {
		libseat_dispatch(seat->manager, 0); // what it has read already makes no descriptor readable
	}
	if (seat->owes_acknowledgement) {
		seat->owes_acknowledgement = false;
		set_active(seat, false);
		libseat_disable_seat(seat->manager);
	}
	set_active(seat, seat->is_enabled);
	return 0;
}

static bool is_console_login(void) {
	char *type = NULL;
	unsigned console;
	bool is = sd_session_get_vt(NULL, &console) >= 0 && sd_session_get_type(NULL, &type) >= 0 &&
		strcmp(type, "tty") == 0;
	free(type);
	return is;
}

// Left to choose, libseat would fork a seat manager of its own when none answers.
static bool choose_manager(void) {
	if (getenv("LIBSEAT_BACKEND")) {
		return true;
	}
	if (console_started_us()) {
		return false; // a manager would turn Ctrl+C off
	}
	if (access(getenv("SEATD_SOCK") ?: "/run/seatd.sock", W_OK) == 0) {
		return setenv("LIBSEAT_BACKEND", "seatd", false) == 0;
	}
	return is_console_login() && setenv("LIBSEAT_BACKEND", "logind", false) == 0;
}

struct seat *seat_create(sd_event *loop, seat_handler *handler, void *context, struct error *error) {
	struct seat *seat = malloc(sizeof(*seat));
	if (!seat) {
		error_set(error, "out of memory");
		return NULL;
	}
	*seat = (struct seat){ .loop = loop, .handler = handler, .context = context };
	if (!display_timer_create(loop, &seat->timer, on_timer, seat, error)) {
		seat_destroy(seat);
		return NULL;
	}
	sd_event_source_set_priority(seat->timer, SD_EVENT_PRIORITY_IMPORTANT);
	if (!choose_manager()) {
		seat->is_enabled = true;
	} else if (!join_manager(seat)) {
		do_without_manager(seat);
	}
	seat->is_active = seat->is_enabled;
	return seat;
}

void seat_destroy(struct seat *seat) {
	if (!seat) {
		return;
	}
	leave_manager(seat);
	sd_event_source_disable_unref(seat->timer);
	array_finish(&seat->loans);
	free(seat);
}

bool seat_is_active(const struct seat *seat) {
	return !seat || seat->is_active;
}

bool seat_is_managed(const struct seat *seat) {
	return seat && (seat->manager || seat->tries_left > 0);
}

void seat_claim(struct seat *seat, enum seat_claim claim) {
	seat->claim = claim;
}

bool seat_owns(const struct seat *seat, enum seat_claim claim) {
	return seat && (seat->manager || seat->claim >= claim);
}

int seat_open_device(struct seat *seat, const char *path) {
	if (!seat_is_active(seat)) {
		return -EPERM;
	}
	if (!seat || !seat->manager) {
		int fd = open(path, O_RDWR | O_CLOEXEC | O_NONBLOCK);
		return fd < 0 ? -errno : fd;
	}
	struct loan *loan = array_push(&seat->loans, sizeof(*loan));
	if (!loan) {
		return -ENOMEM;
	}
	loan->id = libseat_open_device(seat->manager, path, &loan->fd);
	if (loan->id < 0) {
		seat->loans.count--;
		return -errno;
	}
	return loan->fd;
}

void seat_close_device(struct seat *seat, int fd) {
	for (size_t i = 0; seat && i < seat->loans.count; i++) {
		struct loan *loans = seat->loans.items;
		if (loans[i].fd == fd) {
			libseat_close_device(seat->manager, loans[i].id);
			loans[i] = loans[--seat->loans.count];
			break;
		}
	}
	close(fd);
}
