#include "input/input.h"

#include <libevdev/libevdev.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/util.h"
#include "input/scanner.h"

struct finger {
	struct input_point point;
	bool is_down;
	const void *client;
};

struct input {
	input_handler *handler;
	void *context;
	struct input_settings settings;
	struct input_outputs outputs;
	struct input_point pointer;
	struct finger fingers[INPUT_MAX_FINGERS];
	int pointer_count;
	bool shows_cursor;
	struct keyboard keyboard;
	struct scanner scanner;
};

static void put(struct input_report *report, struct input_point point) {
	report->x = point.x;
	report->y = point.y;
}

bool input_place(const struct input *input, const struct input_device *device, struct input_report *report,
	double x, double y) {
	struct input_point point = { x, y };
	bool is_placed = outputs_locate(&input->outputs, &input->settings, device, &point);
	put(report, point);
	return is_placed;
}

void input_nudge(const struct input *input, struct input_report *report, double dx, double dy) {
	put(report, outputs_move(&input->outputs, input->pointer, dx, dy));
}

static void move_point(const struct input *input, struct input_point *last, struct input_report *report) {
	*last = outputs_confine(&input->outputs,
		(struct input_point){
			isnan(report->x) ? last->x : report->x, isnan(report->y) ? last->y : report->y });
	put(report, *last);
}

// Returns false for a report that follows from nothing. A finger that comes down twice lost its first touch.
static bool follow_finger(struct input *input, struct input_report *report) {
	if (report->slot < 0 || report->slot >= INPUT_MAX_SLOTS) {
		return false;
	}
	struct finger *finger = &input->fingers[input_finger(report)];
	if (report->type == INPUT_TOUCH_DOWN && finger->is_down) {
		struct input_report lost = *report;
		lost.type = INPUT_TOUCH_CANCEL;
		put(&lost, finger->point);
		input->handler(input->context, &lost);
	} else if (report->type != INPUT_TOUCH_DOWN && !finger->is_down) {
		return false;
	}
	finger->is_down = report->type == INPUT_TOUCH_DOWN || report->type == INPUT_TOUCH_MOVE;
	finger->client = report->client;
	move_point(input, &finger->point, report);
	input->shows_cursor &= report->type != INPUT_TOUCH_DOWN;
	return true;
}

static void follow_pointer(struct input *input, struct input_report *report) {
	move_point(input, &input->pointer, report);
	input->shows_cursor |= report->type == INPUT_POINTER_MOVE;
}

void input_feed(struct input *input, struct input_report report) {
	if (input_is_touch(&report)) {
		if (!follow_finger(input, &report)) {
			return;
		}
	} else if (input_is_placed(&report)) {
		follow_pointer(input, &report);
	}
	if (report.type == INPUT_KEY || report.type == INPUT_POINTER_BUTTON) {
		report.name = libevdev_event_code_get_name(EV_KEY, report.code) ?: "";
	}
	if (report.type == INPUT_KEY && report.code != KEY_RESERVED && !input_is_button(report.code)) {
		report.meaning = keyboard_press(&input->keyboard, report.code, report.pressed);
	}
	input->handler(input->context, &report);
	if (report.type == INPUT_KEY && report.pressed) {
		scanner_add(&input->scanner, &report);
	}
}

static enum input_kind kind_of(const struct input_report *report) {
	if (input_is_placed(report)) {
		return input_is_touch(report) ? INPUT_KIND_TOUCH : INPUT_KIND_POINTER;
	}
	return report->type == INPUT_KEY && !input_is_button(report->code) ? INPUT_KIND_KEYBOARD
																	   : INPUT_KIND_CONTROL;
}

void input_feed_from(struct input *input, const struct input_device *device, struct input_report report) {
	if (input_device_may_send(device, kind_of(&report))) {
		input_feed(input, report);
	}
}

static struct input_report report_now(enum input_type type) {
	return (struct input_report){ .type = type, .time_ns = clock_now_ns(), .x = NAN, .y = NAN };
}

void input_forget_client(struct input *input, const void *client) {
	struct input_report cancel = report_now(INPUT_TOUCH_CANCEL);
	cancel.is_injected = true;
	for (cancel.slot = 0; cancel.slot < INPUT_MAX_SLOTS; cancel.slot++) {
		if (input->fingers[input_finger(&cancel)].client == client) {
			input_feed(input, cancel);
		}
	}
}

static void feed_key(struct input *input, struct input_report key, uint32_t code, bool pressed) {
	key.type = INPUT_KEY;
	key.code = code;
	key.pressed = pressed;
	input_feed(input, key);
}

void input_type_text(struct input *input, struct input_report model, const char *text) {
	while (*text) {
		struct keystroke stroke = keyboard_spell(&input->keyboard, &text);
		for (size_t i = 0; i < stroke.count; i++) {
			model.meaning = stroke.meaning;
			feed_key(input, model, stroke.codes[i], true);
		}
		*model.meaning.text = '\0';
		for (size_t i = stroke.count; i-- > 0;) {
			feed_key(input, model, stroke.codes[i], false);
		}
	}
}

void input_count_pointer(struct input *input, bool is_added) {
	input->pointer_count += is_added ? 1 : -1;
	if (!is_added) {
		input->shows_cursor &= input->pointer_count > 0;
		input_feed(input, report_now(INPUT_POINTER_GONE));
	}
}

bool input_cursor(const struct input *input, double *x, double *y) {
	*x = input->pointer.x;
	*y = input->pointer.y;
	return input->shows_cursor;
}

struct input *input_create(sd_event *loop, const struct input_settings *settings, input_handler *handler,
	void *context, struct error *error) {
	struct input *input = calloc(1, sizeof(*input));
	if (!input || !scanner_init(&input->scanner, loop, handler, context)) {
		free(input);
		error_set(error, "out of memory");
		return NULL;
	}
	input->handler = handler;
	input->context = context;
	if (!input_configure(input, settings, error)) {
		input_destroy(input);
		return NULL;
	}
	return input;
}

void input_destroy(struct input *input) {
	if (input) {
		keyboard_finish(&input->keyboard);
		scanner_finish(&input->scanner);
		free(input);
	}
}

bool input_configure(struct input *input, const struct input_settings *settings, struct error *error) {
	input->settings = *settings;
	return keyboard_configure(&input->keyboard, settings->keyboard, error);
}

const struct input_settings *input_settings(const struct input *input) {
	return &input->settings;
}

void input_set_outputs(struct input *input, const struct input_output *outputs, size_t count) {
	if (count == 0) {
		return;
	}
	input->outputs.count = MIN(count, INPUT_MAX_OUTPUTS);
	memcpy(input->outputs.items, outputs, input->outputs.count * sizeof(*outputs));
	const struct raster_rect first = outputs->target.rect;
	input->pointer = input->shows_cursor
		? outputs_confine(&input->outputs, input->pointer)
		: (struct input_point){ first.x + first.width / 2.0, first.y + first.height / 2.0 };
}
