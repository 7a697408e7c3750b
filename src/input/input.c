#include "input/input.h"

#include <libevdev/libevdev.h>
#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/util.h"
#include "input/scanner.h"

struct position {
	double x, y;
	bool is_down; // of a finger
};

struct input {
	input_handler *handler;
	void *context;
	int width, height;
	struct position pointer, fingers[INPUT_MAX_FINGERS];
	int pointer_count;
	bool shows_cursor;
	struct keyboard keyboard;
	struct scanner scanner;
};

void input_place(
	const struct input *input, struct input_report *report, enum input_frame frame, double x, double y) {
	report->x = frame == INPUT_ABSOLUTE ? x * input->width : input->pointer.x + x;
	report->y = frame == INPUT_ABSOLUTE ? y * input->height : input->pointer.y + y;
}

static double keep_on_screen(double position, int size) {
	const double margin = 1.0 / 256; // wide enough to survive printing as a short decimal
	return CLAMP(position, 0, size - margin);
}

static void move_position(const struct input *input, struct position *last, struct input_report *report) {
	report->x = last->x = keep_on_screen(isnan(report->x) ? last->x : report->x, input->width);
	report->y = last->y = keep_on_screen(isnan(report->y) ? last->y : report->y, input->height);
}

// Returns false for a report that follows from nothing. A finger that comes down twice lost its first touch.
static bool follow_finger(struct input *input, struct input_report *report) {
	if (report->slot < 0 || report->slot >= INPUT_MAX_SLOTS) {
		return false;
	}
	struct position *finger = &input->fingers[input_finger(report)];
	if (report->type == INPUT_TOUCH_DOWN && finger->is_down) {
		struct input_report lost = *report;
		lost.type = INPUT_TOUCH_CANCEL;
		lost.x = finger->x;
		lost.y = finger->y;
		input->handler(input->context, &lost);
	} else if (report->type != INPUT_TOUCH_DOWN && !finger->is_down) {
		return false;
	}
	finger->is_down = report->type == INPUT_TOUCH_DOWN || report->type == INPUT_TOUCH_MOVE;
	move_position(input, finger, report);
	input->shows_cursor &= report->type != INPUT_TOUCH_DOWN;
	return true;
}

static void follow_pointer(struct input *input, struct input_report *report) {
	move_position(input, &input->pointer, report);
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
		input_feed(input,
			(struct input_report){
				.type = INPUT_POINTER_GONE, .time_ns = clock_now_ns(), .x = NAN, .y = NAN });
	}
}

bool input_cursor(const struct input *input, double *x, double *y) {
	*x = input->pointer.x;
	*y = input->pointer.y;
	return input->shows_cursor;
}

struct input *input_create(sd_event *loop, struct keyboard_layout layout, input_handler *handler,
	void *context, struct error *error) {
	struct input *input = calloc(1, sizeof(*input));
	if (!input || !scanner_init(&input->scanner, loop, handler, context)) {
		free(input);
		error_set(error, "out of memory");
		return NULL;
	}
	input->handler = handler;
	input->context = context;
	if (!keyboard_init(&input->keyboard, layout, error)) {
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

void input_resize(struct input *input, int width, int height) {
	input->width = width;
	input->height = height;
	input->pointer.x = width / 2.0;
	input->pointer.y = height / 2.0;
}
