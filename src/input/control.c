#include "input/control.h"

#include <errno.h>
#include <fcntl.h>
#include <libevdev/libevdev.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/util.h"

enum { KEY_REPEATS = 2 };

struct control {
	struct input *input;
	enum control_share share;
	const struct input_device *origin;
	int own_fd; // or -1
	struct libevdev *device;
	sd_event_source *source;
	double positions[ABS_MT_SLOT]; // as last reported
};

static bool is_ours(const struct control *control, unsigned type, unsigned code) {
	if (control->share == CONTROL_DIALS) {
		return type == EV_REL && (code == REL_DIAL || code == REL_MISC);
	}
	return type == EV_KEY || (type == EV_REL && code != REL_WHEEL_HI_RES && code != REL_HWHEEL_HI_RES) ||
		(type == EV_ABS && code < LENGTH(control->positions));
}

static bool has_any_of_ours(const struct control *control) {
	for (unsigned type = EV_KEY; type <= EV_ABS; type++) {
		for (int code = 0; code <= libevdev_event_type_get_max(type); code++) {
			if (libevdev_has_event_code(control->device, type, code) && is_ours(control, type, code)) {
				return true;
			}
		}
	}
	return false;
}

// From -1 to 1, and 0 where the device says that a stick rests.
static double position_of(const struct input_absinfo *axis) {
	const double reach = ((double)axis->maximum - axis->minimum) / 2;
	const double offset = axis->value - (axis->minimum + reach);
	return reach <= 0 || fabs(offset) <= MAX(axis->flat, 0.5 * (reach > 1)) ? 0
																			: CLAMP(offset / reach, -1, 1);
}

static struct input_report begin_report(const struct control *control, unsigned type, unsigned code) {
	return (struct input_report){
		.type = type == EV_KEY ? INPUT_KEY : INPUT_AXIS,
		.time_ns = clock_now_ns(),
		.device = control->origin->name,
		.code = code,
		.name = libevdev_event_code_get_name(type, code) ?: "",
	};
}

static void handle_event(struct control *control, const struct input_event *event) {
	if (!is_ours(control, event->type, event->code) ||
		(event->type == EV_KEY && event->value == KEY_REPEATS)) {
		return;
	}
	struct input_report report = begin_report(control, event->type, event->code);
	report.time_ns = (uint64_t)event->input_event_sec * 1000000000 + (uint64_t)event->input_event_usec * 1000;
	report.pressed = event->value != 0;
	report.value = event->value;
	if (event->type == EV_ABS) {
		report.value = position_of(libevdev_get_abs_info(control->device, event->code));
		if (report.value == control->positions[event->code]) {
			return;
		}
		control->positions[event->code] = report.value;
	}
	input_feed_from(control->input, control->origin, report);
}

// After the kernel has dropped events, libevdev makes up those that bring the state up to date.
static int handle_readable(sd_event_source *source, int fd, uint32_t events, void *context) {
	(void)fd, (void)events;
	struct control *control = context;
	for (bool is_syncing = false;;) {
		struct input_event event;
		int status = libevdev_next_event(
			control->device, is_syncing ? LIBEVDEV_READ_FLAG_SYNC : LIBEVDEV_READ_FLAG_NORMAL, &event);
		if (status >= 0) {
			handle_event(control, &event);
		} else if (status != -EAGAIN) {
			return sd_event_source_set_enabled(source, SD_EVENT_OFF); // unplugged, as udev will tell
		} else if (!is_syncing) {
			return 0;
		}
		is_syncing = status == LIBEVDEV_READ_STATUS_SYNC;
	}
}

// Two readers of one open file would take each other's events, and a seat manager gives out only one.
static bool part_from_libinput(struct control *control) {
	control->own_fd = open(control->origin->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	return control->own_fd >= 0 && libevdev_change_fd(control->device, control->own_fd) == 0;
}

struct control *control_create(sd_event *loop, struct input *input, const struct input_device *device, int fd,
	enum control_share share) {
	struct control *control = malloc(sizeof(*control));
	if (!control) {
		return NULL;
	}
	*control = (struct control){ .input = input, .share = share, .origin = device, .own_fd = -1 };
	if (libevdev_new_from_fd(fd, &control->device) < 0 || !has_any_of_ours(control) ||
		(share == CONTROL_DIALS && !part_from_libinput(control)) ||
		libevdev_set_clock_id(control->device, CLOCK_MONOTONIC) < 0 ||
		sd_event_add_io(loop, &control->source, libevdev_get_fd(control->device), EPOLLIN, handle_readable,
			control) < 0) {
		control_destroy(control);
		return NULL;
	}
	for (unsigned code = 0; code < LENGTH(control->positions); code++) {
		const struct input_absinfo *axis = libevdev_get_abs_info(control->device, code);
		control->positions[code] = axis ? position_of(axis) : 0;
	}
	return control;
}

void control_destroy(struct control *control) {
	if (!control) {
		return;
	}
	sd_event_source_disable_unref(control->source);
	libevdev_free(control->device);
	if (control->own_fd >= 0) {
		close(control->own_fd);
	}
	free(control);
}

void control_release_buttons(struct control *control) {
	for (unsigned code = 0; code < KEY_CNT; code++) {
		if (is_ours(control, EV_KEY, code) && libevdev_get_event_value(control->device, EV_KEY, code)) {
			input_feed_from(control->input, control->origin, begin_report(control, EV_KEY, code));
		}
	}
}
