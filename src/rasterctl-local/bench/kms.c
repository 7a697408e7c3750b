// Draws on the display, one frame for each flip, as the daemon does.
#include <linux/input-event-codes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "base/log.h"
#include "base/util.h"
#include "display/displays.h"
#include "input/devices.h"
#include "rasterctl-local/bench/bench.h"

static const int stop_signals[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP };

struct session {
	struct bench *bench;
	struct error *error;
	bool failed;
	sd_event *loop;
	struct displays *displays;
	struct display *display;
	struct input *input;
	struct devices *devices;
	bool control_held;

	struct run {
		struct stage stage;
		int index; // of the frame on its way to the screen
		double drawing_ms;
		unsigned missed_vblanks;
		uint64_t start_ns, end_ns; // the flip before frame 0, and the latest
	} run;
};

static void session_fail(struct session *session, const char *message) {
	error_set(session->error, "%s", message);
	session->failed = true;
}

static void session_draw(struct session *session) {
	struct display_frame frame;
	if (!display_acquire(session->display, &frame)) {
		session_fail(session, "the display has no free buffer");
		return;
	}
	struct frame_job job = { .surface = frame.surface };
	if (!bench_draw(session->bench, &session->run.stage, session->run.index, job, session->error)) {
		display_release(session->display);
		session->failed = true;
		return;
	}
	display_present(session->display, NULL, 0);
}

static void on_shown(void *context, const struct display_flip *flip) {
	struct session *session = context;
	struct run *run = &session->run;
	if (run->index < 0) {
		run->start_ns = flip->time_ns;
	} else {
		run->end_ns = flip->time_ns;
		run->missed_vblanks += flip->missed_vblanks;
		run->drawing_ms += session->bench->frame_ms[run->index];
	}
	if (++run->index < session->bench->options->frames) {
		session_draw(session);
	}
}

static void on_lost(void *context, const struct error *why) {
	session_fail(context, why->message);
}

static int on_signal(sd_event_source *source, const struct signalfd_siginfo *signal, void *context) {
	(void)source;
	(void)signal;
	session_fail(context, "interrupted");
	return 0;
}

// Unless we are its foreground job, the console is deaf while we hold it, and Ctrl-C raises no signal.
static void on_input(void *context, const struct input_report *event) {
	struct session *session = context;
	if (event->type != INPUT_KEY) {
		return;
	}
	if (event->code == KEY_LEFTCTRL || event->code == KEY_RIGHTCTRL) {
		session->control_held = event->pressed;
	} else if (event->pressed &&
		(event->code == KEY_ESC || (event->code == KEY_C && session->control_held))) {
		session_fail(session, "interrupted");
	}
}

static bool session_watch_signals(struct session *session) {
	int result = sd_event_new(&session->loop);
	for (size_t i = 0; i < LENGTH(stop_signals) && result >= 0; i++) {
		result = sd_event_add_signal(session->loop, NULL, stop_signals[i], on_signal, session);
	}
	return result >= 0 || error_set(session->error, "cannot start the event loop: %s", strerror(-result));
}

static bool session_turn(struct session *session) {
	int status = sd_event_run(session->loop, UINT64_MAX);
	if (status < 0) {
		session->failed = true;
		error_set(session->error, "the event loop failed: %s", strerror(-status));
	}
	return !session->failed;
}

static void ignore_loss(void *context, const struct error *why) {
	(void)context, (void)why;
}

// The first screen is drawn on, and any others stay black.
static void on_added(void *context, struct display *display) {
	struct session *session = context;
	display_listen(
		display, &(struct display_listener){ on_shown, session->display ? ignore_loss : on_lost, session });
	session->display = session->display ?: display;
}

static void on_status(void *context) {
	struct session *session = context;
	if (!session->display && seat_is_active(displays_seat(session->displays))) {
		session_fail(session, displays_problem(session->displays) ?: "no usable display");
	}
}

static bool session_take_display(struct session *session) {
	static const struct displays_config config = { .outputs = { { .format = DISPLAY_XRGB8888 } },
		.count = 1 };
	struct displays_listener listener = {
		.added = on_added, .status_changed = on_status, .context = session
	};
	session->displays = displays_create(session->loop, &config, &listener, session->error);
	while (!session->display) {
		if (!session->displays || !session_turn(session)) {
			return false;
		}
	}
	const struct display_output *output = display_output(session->display);
	if (output->format != RASTER_XRGB8888) {
		return error_set(session->error, "%s cannot show XRGB8888", output->name);
	}
	struct bench *bench = session->bench;
	snprintf(bench->output, sizeof(bench->output), "%s", output->name);
	bench->width = output->width;
	bench->height = output->height;
	bench->refresh_hz = 1e9 / (double)output->refresh_ns;
	session->input =
		input_create(session->loop, &(struct input_settings){ 0 }, on_input, session, session->error);
	session->devices = session->input
		? devices_create(session->loop, session->input, displays_seat(session->displays), session->error)
		: NULL;
	return session->devices;
}

static bool session_play(struct session *session, struct bench_result *result) {
	int frames = session->bench->options->frames;
	struct run *run = &session->run;
	session_draw(session);
	while (!session->failed && run->index < frames) {
		session_turn(session);
	}
	if (session->failed) {
		return false;
	}
	bench_summarize(session->bench, result, run->drawing_ms);
	result->figures[FIGURE_MISSED_VBLANKS] = run->missed_vblanks;
	result->figures[FIGURE_FRAMES_PER_SECOND] = frames * 1e9 / (double)MAX(run->end_ns - run->start_ns, 1);
	return true;
}

static bool session_run_scene(struct session *session, struct bench_result *result) {
	session->run = (struct run){ .index = -BENCH_WARM_UP_FRAMES };
	if (!bench_open_stage(session->bench, result, &session->run.stage, session->error)) {
		return false;
	}
	// The display is taken only now, so that a mistake in the scene file never blanks it.
	bool ok = (session->display || session_take_display(session)) && session_play(session, result);
	stage_finish(&session->run.stage);
	return ok;
}

bool bench_run_kms(struct bench *bench, struct error *error) {
	log_drop_info();
	// Blocked before any thread starts, so that only the loop hears them and the console is given back.
	sigset_t signals;
	sigemptyset(&signals);
	for (size_t i = 0; i < LENGTH(stop_signals); i++) {
		sigaddset(&signals, stop_signals[i]);
	}
	pthread_sigmask(SIG_BLOCK, &signals, NULL);

	struct session session = { .bench = bench, .error = error };
	bool ok = session_watch_signals(&session);
	for (size_t i = 0; ok && i < bench->count; i++) {
		ok = session_run_scene(&session, &bench->results[i]);
	}
	devices_destroy(session.devices);
	input_destroy(session.input);
	displays_destroy(session.displays);
	sd_event_unref(session.loop);
	return ok;
}
