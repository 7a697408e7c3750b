// The commands that stand in for a person: whole taps, drags, pinches and typing.
#include <math.h>
#include <string.h>

#include "base/parse.h"
#include "base/util.h"
#include "command/remote.h"
#include "rasterctl/commands.h"
#include "rasterctl/pace.h"

#define STEP_SECONDS (1.0 / 60)
#define DEFAULT_SECONDS 0.3
#define REST_SECONDS 0.1 // long enough not to be a flick
#define PINCH_REACH 30.0 // of each finger from the middle, where they are closest
enum { MOST_PINCH = 100 };

struct stroke {
	double from[2], to[2];
};

static bool inject(struct rasterd *daemon, json_t *events, struct error *error) {
	return remote_tell(daemon, "input.inject", json_pack("{s:o}", "events", events), error);
}

// A word is a point, or else an id.
static bool find_place(
	struct rasterd *daemon, const struct options *options, int word, double point[2], struct error *error) {
	if (parse_point(options->words[word], point)) {
		return true;
	}
	json_t *result = remote_ask(daemon, "node.locate",
		json_pack("{s:s, s:s*}", "id", options->words[word], "layer", options->layer), error);
	if (!result) {
		return false;
	}
	point[0] = json_number_value(json_object_get(result, "x"));
	point[1] = json_number_value(json_object_get(result, "y"));
	json_decref(result);
	return true;
}

static json_t *describe_fingers(
	const struct stroke *strokes, int count, const char *action, double share, double time) {
	json_t *events = json_array();
	for (int slot = 0; slot < count; slot++) {
		const struct stroke *stroke = &strokes[slot];
		json_array_append_new(events,
			json_pack("{s:s, s:s, s:i, s:f, s:f, s:f}", "type", "touch", "action", action, "slot", slot, "x",
				stroke->from[0] + (stroke->to[0] - stroke->from[0]) * share, "y",
				stroke->from[1] + (stroke->to[1] - stroke->from[1]) * share, "time", time));
	}
	return events;
}

// Each event carries the time that it was meant for, so a busy machine does not change the gesture.
static bool play(struct rasterd *daemon, const struct stroke *strokes, int count, double seconds, double rest,
	struct error *error) {
	const double start = pace_now();
	const long steps = lround(ceil(seconds / STEP_SECONDS));
	bool ok = inject(daemon, describe_fingers(strokes, count, "down", 0, start), error);
	for (long step = 1; ok && step <= steps; step++) {
		const double share = (double)step / (double)steps;
		pace_sleep_until(start + seconds * share);
		ok = inject(daemon, describe_fingers(strokes, count, "move", share, start + seconds * share), error);
	}
	pace_sleep_until(ok ? start + seconds + rest : 0);
	return ok && inject(daemon, describe_fingers(strokes, count, "up", 1, start + seconds + rest), error);
}

static double duration_of(const struct options *options, double otherwise) {
	return options->given & OPTION_TIME ? MAX((double)options->time_ns / 1e9, STEP_SECONDS) : otherwise;
}

static bool tap(struct rasterd *daemon, const struct options *options, struct error *error) {
	struct stroke stroke;
	if (!find_place(daemon, options, 0, stroke.from, error)) {
		return false;
	}
	memcpy(stroke.to, stroke.from, sizeof(stroke.to));
	return play(daemon, &stroke, 1, 0, duration_of(options, 0), error);
}

static bool sweep(struct rasterd *daemon, const struct options *options, double rest, struct error *error) {
	struct stroke stroke;
	return find_place(daemon, options, 0, stroke.from, error) &&
		find_place(daemon, options, 1, stroke.to, error) &&
		play(daemon, &stroke, 1, duration_of(options, DEFAULT_SECONDS), rest, error);
}

static bool drag(struct rasterd *daemon, const struct options *options, struct error *error) {
	return sweep(daemon, options, REST_SECONDS, error);
}

static bool flick(struct rasterd *daemon, const struct options *options, struct error *error) {
	return sweep(daemon, options, 0, error);
}

static bool pinch(struct rasterd *daemon, const struct options *options, struct error *error) {
	char *end;
	const double factor = strtod(options->words[1], &end);
	if (*end || !(factor >= 1.0 / MOST_PINCH && factor <= MOST_PINCH)) {
		return error_set(
			error, "pinch takes a factor from 0.01 to %d, not \"%s\"", MOST_PINCH, options->words[1]);
	}
	double at[2];
	if (!find_place(daemon, options, 0, at, error)) {
		return false;
	}
	const double from = PINCH_REACH / MIN(factor, 1);
	const double to = from * factor;
	const struct stroke strokes[] = { { { at[0] - from, at[1] }, { at[0] - to, at[1] } },
		{ { at[0] + from, at[1] }, { at[0] + to, at[1] } } };
	return play(daemon, strokes, LENGTH(strokes), duration_of(options, DEFAULT_SECONDS), REST_SECONDS, error);
}

static bool type_text(struct rasterd *daemon, const struct options *options, struct error *error) {
	return inject(daemon, json_pack("[{s:s, s:s}]", "type", "text", "text", options->words[0]), error);
}

bool command_input(const struct options *options, struct error *error) {
	static const struct act {
		const char *name;
		bool (*run)(struct rasterd *daemon, const struct options *options, struct error *error);
		int words;
		const char *takes;
	} acts[] = {
		{ "tap", tap, 1, "one id or point, such as 640,360" },
		{ "drag", drag, 2, "two ids or points, such as 640,600 640,100" },
		{ "flick", flick, 2, "two ids or points, such as 640,600 640,100" },
		{ "pinch", pinch, 2, "an id or a point, and a factor, such as 640,360 2" },
		{ "type", type_text, 1, "one text; put it in quotes" },
	};
	const struct act *act = acts;
	while (act < acts + LENGTH(acts) - 1 && strcmp(act->name, options->command) != 0) {
		act++;
	}
	if (act->words != options->word_count) {
		return error_set(error, "%s takes %s", act->name, act->takes);
	}
	struct rasterd *daemon = remote_connect(options, error);
	bool ok = daemon && act->run(daemon, options, error);
	rasterd_disconnect(daemon);
	return ok;
}
