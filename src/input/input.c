#include "input/input.h"

#include <errno.h>
#include <fcntl.h>
#include <libevdev/libevdev.h>
#include <libinput.h>
#include <libudev.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/log.h"
#include "base/util.h"

enum { MAX_TOUCHES = 128 }; // at once; further fingers are ignored

struct point {
	double x, y;
};

struct input {
	struct libinput *libinput;
	sd_event_source *source;
	input_handler *handler;
	void *context;
	int width, height;
	struct point pointer;
	struct point touches[MAX_TOUCHES]; // kept because up and cancel come with no position
};

static struct point keep_on_screen(const struct input *input, double x, double y) {
	const double margin = 1.0 / 256; // wide enough to survive printing as a short decimal
	return (struct point){ CLAMP(x, 0, input->width - margin), CLAMP(y, 0, input->height - margin) };
}

static void emit(
	const struct input *input, struct input_report *event, struct point position, uint64_t time_us) {
	event->time_ns = time_us * 1000;
	event->x = position.x;
	event->y = position.y;
	input->handler(input->context, event);
}

static struct input_report describe_press(enum input_type type, uint32_t code, bool pressed) {
	const char *name = libevdev_event_code_get_name(EV_KEY, code) ?: "";
	return (struct input_report){ .type = type, .code = code, .name = name, .pressed = pressed };
}

static void handle_touch(struct input *input, struct libinput_event *source, enum input_type type) {
	struct libinput_event_touch *touch = libinput_event_get_touch_event(source);
	int slot = libinput_event_touch_get_seat_slot(touch);
	if (slot < 0 || slot >= MAX_TOUCHES) {
		return;
	}
	if (type == INPUT_TOUCH_DOWN || type == INPUT_TOUCH_MOVE) {
		input->touches[slot] =
			keep_on_screen(input, libinput_event_touch_get_x_transformed(touch, input->width),
				libinput_event_touch_get_y_transformed(touch, input->height));
	}
	struct input_report event = { .type = type, .slot = slot };
	emit(input, &event, input->touches[slot], libinput_event_touch_get_time_usec(touch));
}

static double scroll_value(struct libinput_event_pointer *pointer, enum libinput_pointer_axis axis) {
	return libinput_event_pointer_has_axis(pointer, axis)
		? libinput_event_pointer_get_scroll_value(pointer, axis)
		: 0;
}

static void handle_pointer(struct input *input, struct libinput_event *source) {
	struct libinput_event_pointer *pointer = libinput_event_get_pointer_event(source);
	struct input_report event = { .type = INPUT_POINTER_MOVE };
	switch (libinput_event_get_type(source)) {
	case LIBINPUT_EVENT_POINTER_MOTION:
		input->pointer = keep_on_screen(input, input->pointer.x + libinput_event_pointer_get_dx(pointer),
			input->pointer.y + libinput_event_pointer_get_dy(pointer));
		break;
	case LIBINPUT_EVENT_POINTER_MOTION_ABSOLUTE:
		input->pointer =
			keep_on_screen(input, libinput_event_pointer_get_absolute_x_transformed(pointer, input->width),
				libinput_event_pointer_get_absolute_y_transformed(pointer, input->height));
		break;
	case LIBINPUT_EVENT_POINTER_BUTTON:
		event = describe_press(INPUT_POINTER_BUTTON, libinput_event_pointer_get_button(pointer),
			libinput_event_pointer_get_button_state(pointer) == LIBINPUT_BUTTON_STATE_PRESSED);
		break;
	default:
		event.type = INPUT_POINTER_SCROLL;
		event.scroll_x = scroll_value(pointer, LIBINPUT_POINTER_AXIS_SCROLL_HORIZONTAL);
		event.scroll_y = scroll_value(pointer, LIBINPUT_POINTER_AXIS_SCROLL_VERTICAL);
		break;
	}
	emit(input, &event, input->pointer, libinput_event_pointer_get_time_usec(pointer));
}

static void handle_key(struct input *input, struct libinput_event *source) {
	struct libinput_event_keyboard *key = libinput_event_get_keyboard_event(source);
	struct input_report event = describe_press(INPUT_KEY, libinput_event_keyboard_get_key(key),
		libinput_event_keyboard_get_key_state(key) == LIBINPUT_KEY_STATE_PRESSED);
	emit(input, &event, (struct point){ 0 }, libinput_event_keyboard_get_time_usec(key));
}

static void log_device(struct libinput_event *source, const char *change) {
	log_info("input device %s: %s", change, libinput_device_get_name(libinput_event_get_device(source)));
}

static void handle_event(struct input *input, struct libinput_event *source) {
	switch (libinput_event_get_type(source)) {
	case LIBINPUT_EVENT_DEVICE_ADDED:
		log_device(source, "added");
		break;
	case LIBINPUT_EVENT_DEVICE_REMOVED:
		log_device(source, "removed");
		break;
	case LIBINPUT_EVENT_TOUCH_DOWN:
		handle_touch(input, source, INPUT_TOUCH_DOWN);
		break;
	case LIBINPUT_EVENT_TOUCH_MOTION:
		handle_touch(input, source, INPUT_TOUCH_MOVE);
		break;
	case LIBINPUT_EVENT_TOUCH_UP:
		handle_touch(input, source, INPUT_TOUCH_UP);
		break;
	case LIBINPUT_EVENT_TOUCH_CANCEL:
		handle_touch(input, source, INPUT_TOUCH_CANCEL);
		break;
	case LIBINPUT_EVENT_POINTER_MOTION:
	case LIBINPUT_EVENT_POINTER_MOTION_ABSOLUTE:
	case LIBINPUT_EVENT_POINTER_BUTTON:
	case LIBINPUT_EVENT_POINTER_SCROLL_WHEEL:
	case LIBINPUT_EVENT_POINTER_SCROLL_FINGER:
	case LIBINPUT_EVENT_POINTER_SCROLL_CONTINUOUS:
		handle_pointer(input, source);
		break;
	case LIBINPUT_EVENT_KEYBOARD_KEY:
		handle_key(input, source);
		break;
	default:
		break;
	}
}

static void handle_queued_events(struct input *input) {
	struct libinput_event *event;
	while ((event = libinput_get_event(input->libinput))) {
		handle_event(input, event);
		libinput_event_destroy(event);
	}
}

static int on_readable(sd_event_source *source, int fd, uint32_t events, void *context) {
	(void)source, (void)fd, (void)events;
	struct input *input = context;
	libinput_dispatch(input->libinput);
	handle_queued_events(input);
	return 0;
}

static int open_device(const char *path, int flags, void *context) {
	(void)context;
	int fd = open(path, flags | O_CLOEXEC);
	if (fd < 0) {
		int code = errno;
		log_warning("cannot open %s: %s%s", path, strerror(code),
			code == EACCES ? "; join the group \"input\" and log in again" : "");
		return -code;
	}
	return fd;
}

static void close_device(int fd, void *context) {
	(void)context;
	close(fd);
}

__attribute__((format(printf, 3, 0))) static void on_log(
	struct libinput *libinput, enum libinput_log_priority priority, const char *format, va_list arguments) {
	(void)libinput, (void)priority;
	char line[256];
	vsnprintf(line, sizeof(line), format, arguments);
	log_warning("libinput: %.*s", (int)strcspn(line, "\n"), line);
}

static bool open_seat(struct input *input, sd_event *loop, struct error *error) {
	static const struct libinput_interface interface = { open_device, close_device };
	struct udev *udev = udev_new();
	input->libinput = libinput_udev_create_context(&interface, NULL, udev);
	udev_unref(udev);
	if (!input->libinput) {
		return error_set(error, "cannot start libinput");
	}
	libinput_log_set_handler(input->libinput, on_log);
	if (libinput_udev_assign_seat(input->libinput, "seat0") != 0) {
		return error_set(error, "cannot watch udev for input devices");
	}
	int result =
		sd_event_add_io(loop, &input->source, libinput_get_fd(input->libinput), EPOLLIN, on_readable, input);
	if (result < 0) {
		return error_set(error, "cannot watch the input devices: %s", strerror(-result));
	}
	return true;
}

struct input *input_create(
	sd_event *loop, int width, int height, input_handler *handler, void *context, struct error *error) {
	struct input *input = malloc(sizeof(*input));
	if (!input) {
		error_set(error, "out of memory");
		return NULL;
	}
	*input =
		(struct input){ .handler = handler, .context = context, .pointer = { width / 2.0, height / 2.0 } };
	input_resize(input, width, height);
	if (!open_seat(input, loop, error)) {
		input_destroy(input);
		return NULL;
	}
	handle_queued_events(input); // so far only the devices that were found
	return input;
}

void input_destroy(struct input *input) {
	if (!input) {
		return;
	}
	sd_event_source_disable_unref(input->source);
	libinput_unref(input->libinput);
	free(input);
}

void input_resize(struct input *input, int width, int height) {
	input->width = width;
	input->height = height;
	input->pointer = keep_on_screen(input, input->pointer.x, input->pointer.y);
}
