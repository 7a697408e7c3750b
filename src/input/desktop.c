#include "input/desktop.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/log.h"

static struct input_report begin_report(enum input_type type, uint64_t time_us) {
	return (struct input_report){ .type = type, .time_ns = time_us * 1000, .x = NAN, .y = NAN };
}

static const struct input_device *origin_of(struct libinput_event *source) {
	return libinput_device_get_user_data(libinput_event_get_device(source));
}

static void handle_touch(struct input *input, struct libinput_event *source, enum input_type type) {
	struct libinput_event_touch *touch = libinput_event_get_touch_event(source);
	struct input_report report = begin_report(type, libinput_event_touch_get_time_usec(touch));
	report.slot = libinput_event_touch_get_seat_slot(touch);
	if (type == INPUT_TOUCH_UP || type == INPUT_TOUCH_CANCEL ||
		input_place(input, origin_of(source), &report, libinput_event_touch_get_x_transformed(touch, 1),
			libinput_event_touch_get_y_transformed(touch, 1))) {
		input_feed_from(input, origin_of(source), report);
	}
}

static double scroll_value(struct libinput_event_pointer *pointer, enum libinput_pointer_axis axis) {
	return libinput_event_pointer_has_axis(pointer, axis)
		? libinput_event_pointer_get_scroll_value(pointer, axis)
		: 0;
}

static void handle_pointer(struct input *input, struct libinput_event *source) {
	struct libinput_event_pointer *pointer = libinput_event_get_pointer_event(source);
	struct input_report report =
		begin_report(INPUT_POINTER_MOVE, libinput_event_pointer_get_time_usec(pointer));
	switch (libinput_event_get_type(source)) {
	case LIBINPUT_EVENT_POINTER_MOTION:
		input_nudge(
			input, &report, libinput_event_pointer_get_dx(pointer), libinput_event_pointer_get_dy(pointer));
		break;
	case LIBINPUT_EVENT_POINTER_MOTION_ABSOLUTE:
		if (!input_place(input, origin_of(source), &report,
				libinput_event_pointer_get_absolute_x_transformed(pointer, 1),
				libinput_event_pointer_get_absolute_y_transformed(pointer, 1))) {
			return;
		}
		break;
	case LIBINPUT_EVENT_POINTER_BUTTON:
		report.type = INPUT_POINTER_BUTTON;
		report.code = libinput_event_pointer_get_button(pointer);
		report.pressed = libinput_event_pointer_get_button_state(pointer) == LIBINPUT_BUTTON_STATE_PRESSED;
		if (report.pressed && !input_place(input, origin_of(source), &(struct input_report){ 0 }, 0, 0)) {
			return; // its output is not there
		}
		break;
	default:
		report.type = INPUT_POINTER_SCROLL;
		report.is_wheel = libinput_event_get_type(source) == LIBINPUT_EVENT_POINTER_SCROLL_WHEEL;
		report.scroll_x = scroll_value(pointer, LIBINPUT_POINTER_AXIS_SCROLL_HORIZONTAL);
		report.scroll_y = scroll_value(pointer, LIBINPUT_POINTER_AXIS_SCROLL_VERTICAL);
		break;
	}
	input_feed_from(input, origin_of(source), report);
}

static void handle_key(struct input *input, struct libinput_event *source) {
	struct libinput_event_keyboard *key = libinput_event_get_keyboard_event(source);
	struct input_report report = begin_report(INPUT_KEY, libinput_event_keyboard_get_time_usec(key));
	report.device = origin_of(source)->name;
	report.code = libinput_event_keyboard_get_key(key);
	report.pressed = libinput_event_keyboard_get_key_state(key) == LIBINPUT_KEY_STATE_PRESSED;
	input_feed_from(input, origin_of(source), report);
}

// Keyboards with a wheel count as pointers to libinput.
static void count_if_pointer(struct input *input, struct libinput_event *source, bool is_added) {
	struct libinput_device *device = libinput_event_get_device(source);
	if (input_device_may_send(origin_of(source), INPUT_KIND_POINTER) &&
		libinput_device_has_capability(device, LIBINPUT_DEVICE_CAP_POINTER) &&
		libinput_device_pointer_has_button(device, BTN_LEFT) > 0) {
		input_count_pointer(input, is_added);
	}
}

static void handle_event(struct input *input, struct libinput_event *source) {
	switch (libinput_event_get_type(source)) {
	case LIBINPUT_EVENT_DEVICE_ADDED:
		count_if_pointer(input, source, true);
		break;
	case LIBINPUT_EVENT_DEVICE_REMOVED:
		count_if_pointer(input, source, false);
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

static void handle_queued_events(struct desktop *desktop) {
	struct libinput_event *event;
	while ((event = libinput_get_event(desktop->libinput))) {
		handle_event(desktop->input, event);
		libinput_event_destroy(event);
	}
}

static int on_readable(sd_event_source *source, int fd, uint32_t events, void *context) {
	(void)source, (void)fd, (void)events;
	struct desktop *desktop = context;
	libinput_dispatch(desktop->libinput);
	handle_queued_events(desktop);
	return 0;
}

static int open_device(const char *path, int flags, void *context) {
	(void)flags;
	const struct desktop *desktop = context;
	return desktop->offered_path && strcmp(path, desktop->offered_path) == 0 ? desktop->offered_fd : -EACCES;
}

static void close_device(int fd, void *context) {
	(void)fd, (void)context;
}

__attribute__((format(printf, 3, 0))) static void on_log(
	struct libinput *libinput, enum libinput_log_priority priority, const char *format, va_list arguments) {
	(void)libinput, (void)priority;
	char line[256];
	vsnprintf(line, sizeof(line), format, arguments);
	log_warning("libinput: %.*s", (int)strcspn(line, "\n"), line);
}

bool desktop_init(struct desktop *desktop, sd_event *loop, struct input *input, struct error *error) {
	static const struct libinput_interface interface = { open_device, close_device };
	*desktop =
		(struct desktop){ .input = input, .libinput = libinput_path_create_context(&interface, desktop) };
	if (!desktop->libinput) {
		return error_set(error, "cannot start libinput");
	}
	libinput_log_set_handler(desktop->libinput, on_log);
	int result = sd_event_add_io(
		loop, &desktop->source, libinput_get_fd(desktop->libinput), EPOLLIN, on_readable, desktop);
	return result >= 0 || error_set(error, "cannot watch the input devices: %s", strerror(-result));
}

void desktop_finish(struct desktop *desktop) {
	sd_event_source_disable_unref(desktop->source);
	libinput_unref(desktop->libinput);
}

static bool has_position(struct libinput_device *device) {
	return libinput_device_has_capability(device, LIBINPUT_DEVICE_CAP_POINTER) ||
		libinput_device_has_capability(device, LIBINPUT_DEVICE_CAP_TOUCH) ||
		libinput_device_has_capability(device, LIBINPUT_DEVICE_CAP_TABLET_TOOL);
}

// Which matrix applies depends on the output, so libinput is left to apply none.
static void take_calibration(struct libinput_device *device, float matrix[6]) {
	if (libinput_device_config_calibration_get_default_matrix(device, matrix)) {
		libinput_device_config_calibration_set_matrix(device, (const float[]){ 1, 0, 0, 0, 1, 0 });
	}
}

// libinput lets go of a device by itself once a read fails, which may be before udev tells of it.
struct libinput_device *desktop_add(struct desktop *desktop, struct input_device *origin, int fd) {
	desktop->offered_path = origin->path;
	desktop->offered_fd = fd;
	struct libinput_device *device = libinput_path_add_device(desktop->libinput, origin->path);
	desktop->offered_path = NULL;
	if (!device) {
		return NULL;
	}
	libinput_device_ref(device);
	libinput_device_set_user_data(device, origin);
	if (!has_position(device)) {
		desktop_remove(desktop, device);
		return NULL;
	}
	libinput_device_config_tap_set_enabled(device, LIBINPUT_CONFIG_TAP_ENABLED);
	take_calibration(device, origin->calibration);
	handle_queued_events(desktop);
	return device;
}

void desktop_remove(struct desktop *desktop, struct libinput_device *device) {
	libinput_path_remove_device(device);
	handle_queued_events(desktop);
	libinput_device_unref(device);
}
