#include "rasterd/screen/relay.h"

#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "display/seat.h"
#include "input/devices.h"
#include "protocol/methods/input_idle.h"

struct question {
	frame_question *ask;
	const json_t *params;
	json_t **answer;
};

struct errands {
	struct array reports, questions;
};

struct relay {
	struct input *input;
	struct seat *seat;
	struct devices *devices;
	struct blanking *blanking;
	struct protocol *protocol;
	sd_event_source *wake;
	const struct options *options;
	struct errands waiting;
	struct frame_cursor presented_cursor;
	bool is_outdated;

	// While a task runs, these are its own.
	struct gestures *gestures;
	struct errands taken;
	struct frame_cursor cursor;
	struct array news;
	struct gesture_outcome outcome;
};

// The wake waits for the loop, so that fingers which moved together are taken together.
static void handle_input(void *context, const struct input_report *report) {
	struct relay *relay = context;
	if (blanking_swallows(relay->blanking, report)) {
		idle_interrupt(relay->protocol);
		return;
	}
	protocol_input(relay->protocol, report);
	struct input_report *kept =
		input_is_placed(report) ? array_push(&relay->waiting.reports, sizeof(*kept)) : NULL;
	if (kept) {
		*kept = *report;
		sd_event_source_set_enabled(relay->wake, SD_EVENT_ONESHOT);
	}
}

void relay_ask(struct relay *relay, frame_question *question, const json_t *params, json_t **answer) {
	struct question *kept = array_push(&relay->waiting.questions, sizeof(*kept));
	if (kept) {
		*kept = (struct question){ question, params, answer };
	}
}

struct input *relay_input(const struct relay *relay) {
	return relay->input;
}

bool relay_has_work(const struct relay *relay) {
	return relay->waiting.reports.count > 0;
}

static struct frame_cursor find_cursor(const struct relay *relay) {
	double x;
	double y;
	bool is_shown = input_cursor(relay->input, &x, &y) && !relay->options->hides_cursor;
	return is_shown ? (struct frame_cursor){ true, (int)x, (int)y } : (struct frame_cursor){ 0 };
}

bool relay_wants_frame(const struct relay *relay) {
	return relay->is_outdated || !frame_cursor_equals(find_cursor(relay), relay->presented_cursor);
}

void relay_hand_over(struct relay *relay) {
	const struct errands emptied = relay->taken;
	relay->taken = relay->waiting;
	relay->waiting = emptied;
	relay->cursor = find_cursor(relay);
}

uint64_t relay_update(struct relay *relay, struct frame *frame, uint64_t time_ns) {
	gestures_step_back(relay->gestures);
	return frame_update(frame, time_ns);
}

void relay_run_gestures(struct relay *relay, struct frame *frame, struct frame_job *job) {
	job->cursor = relay->cursor;
	relay->outcome = gestures_run(relay->gestures, frame, job, &relay->taken.reports, &relay->news);
}

void relay_answer(struct relay *relay, struct frame *frame) {
	const struct question *questions = relay->taken.questions.items;
	for (size_t i = 0; i < relay->taken.questions.count && frame_painting(frame); i++) {
		*questions[i].answer = questions[i].ask(frame, questions[i].params);
	}
}

void relay_take_back(struct relay *relay, bool is_presented) {
	for (size_t i = 0; i < relay->news.count; i++) {
		protocol_gesture(relay->protocol, ((struct news_item *)relay->news.items)[i]);
	}
	relay->news.count = relay->taken.reports.count = relay->taken.questions.count = 0;
	relay->is_outdated =
		relay->outcome.glides || (!is_presented && (relay->is_outdated || relay->outcome.has_changed));
	relay->presented_cursor = is_presented ? relay->cursor : relay->presented_cursor;
}

struct relay *relay_create(sd_event *loop, const struct options *options, struct blanking *blanking,
	sd_event_handler_t wake, void *context, struct error *error) {
	struct relay *relay = calloc(1, sizeof(*relay));
	if (!relay || !(relay->gestures = gestures_create()) ||
		sd_event_add_defer(loop, &relay->wake, wake, context) < 0) {
		error_set(error, "out of memory");
		relay_destroy(relay);
		return NULL;
	}
	relay->options = options;
	relay->blanking = blanking;
	relay->input = input_create(loop, &options->input, handle_input, relay, error);
	if (!relay->input) {
		relay_destroy(relay);
		return NULL;
	}
	return relay;
}

void relay_start(struct relay *relay, struct protocol *protocol, struct seat *seat) {
	relay->protocol = protocol;
	relay->seat = seat;
	relay_follow_seat(relay);
}

void relay_follow_seat(struct relay *relay) {
	if (!relay->seat || !seat_is_active(relay->seat)) {
		devices_destroy(relay->devices);
		relay->devices = NULL;
		return;
	}
	if (relay->devices) {
		devices_grab(relay->devices);
		return;
	}
	// A picture with no input is better than none.
	struct error why;
	relay->devices = devices_create(sd_event_source_get_event(relay->wake), relay->input, relay->seat, &why);
	if (!relay->devices) {
		log_warning("running without input devices: %s", why.message);
	}
}

void relay_follow_desk(struct relay *relay, const struct desk *desk) {
	struct input_output outputs[DISPLAY_MAX_OUTPUTS];
	size_t count = 0;
	for (size_t i = 0; i < desk->count; i++) {
		if (desk->outputs[i].is_present) {
			memcpy(outputs[count].name, desk->outputs[i].name, sizeof(outputs->name));
			outputs[count++].target = desk->outputs[i].target;
		}
	}
	// There has never been a display, and a preview's input needs somewhere to land.
	if (desk->region_count == 0) {
		outputs[count++] =
			(struct input_output){ .target = {
									   .surface = { .width = desk->width, .height = desk->height },
									   .rect = { 0, 0, desk->width, desk->height },
								   } };
	}
	input_set_outputs(relay->input, outputs, count);
}

void relay_configure(struct relay *relay) {
	struct error why;
	if (!input_configure(relay->input, &relay->options->input, &why)) {
		log_warning("the keyboard keeps its layout: %s", why.message);
	}
	devices_reopen(relay->devices);
}

static void errands_finish(struct errands *errands) {
	array_finish(&errands->reports);
	array_finish(&errands->questions);
}

void relay_destroy(struct relay *relay) {
	if (!relay) {
		return;
	}
	devices_destroy(relay->devices);
	input_destroy(relay->input);
	gestures_destroy(relay->gestures);
	for (size_t i = 0; i < relay->news.count; i++) {
		json_decref(((struct news_item *)relay->news.items)[i].params);
	}
	array_finish(&relay->news);
	errands_finish(&relay->waiting);
	errands_finish(&relay->taken);
	sd_event_source_disable_unref(relay->wake);
	free(relay);
}
