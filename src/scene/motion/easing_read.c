// Reads an easing as CSS writes it.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "scene/motion/animate.h"
#include "vector/number.h"

enum { MAX_STEPS = 1 << 20, MAX_STOPS = 1 << 10 };

static const struct {
	const char *name, *meaning;
} keywords[] = {
	{ "ease", "cubic-bezier(0.25, 0.1, 0.25, 1)" },
	{ "ease-in", "cubic-bezier(0.42, 0, 1, 1)" },
	{ "ease-out", "cubic-bezier(0, 0, 0.58, 1)" },
	{ "ease-in-out", "cubic-bezier(0.42, 0, 0.58, 1)" },
	{ "step-start", "steps(1, start)" },
	{ "step-end", "steps(1)" },
};

static bool take(const char **text, const char *word) {
	*text += strspn(*text, " \t\n");
	bool is_there = strncmp(*text, word, strlen(word)) == 0;
	*text += is_there ? strlen(word) : 0;
	return is_there;
}

static bool take_number(const char **text, float *number) {
	double value = 0;
	const char *rest = number_scan(*text + strspn(*text, " \t\n"), &value);
	*text = rest ? rest : *text;
	*number = (float)value;
	return rest;
}

static bool parse_bezier(const char **text, struct easing *easing) {
	easing->kind = EASING_BEZIER;
	for (int i = 0; i < 2; i++) {
		struct easing_stop *point = &easing->stops[i];
		if ((i > 0 && !take(text, ",")) || !take_number(text, &point->input) || !take(text, ",") ||
			!take_number(text, &point->output) || point->input < 0 || point->input > 1) {
			return false;
		}
	}
	return true;
}

static bool parse_steps(const char **text, struct easing *easing) {
	static const struct {
		const char *name;
		bool at_start, at_end;
	} jumps[] = { { "end", false, true }, { "start", true, false }, { "jump-end", false, true },
		{ "jump-start", true, false }, { "jump-both", true, true }, { "jump-none", false, false } };
	float count;
	if (!take_number(text, &count) || count < 1 || count > MAX_STEPS || count != floorf(count)) {
		return false;
	}
	size_t i = 0;
	for (bool is_named = take(text, ","); is_named && !take(text, jumps[i].name);) {
		if (++i == LENGTH(jumps)) {
			return false;
		}
	}
	easing->kind = EASING_STEPS;
	easing->count = (size_t)count;
	easing->jumps_at_start = jumps[i].at_start;
	easing->jumps_at_end = jumps[i].at_end;
	return count > 1 || jumps[i].at_start || jumps[i].at_end;
}

// Stops with no input, which is NaN, lie evenly between those that have one. No input goes back.
static void space_stops(struct easing_stop *stops, size_t count) {
	stops[0].input = isnan(stops[0].input) ? 0 : stops[0].input;
	stops[count - 1].input = isnan(stops[count - 1].input) ? 1 : stops[count - 1].input;
	for (size_t known = 0, i = 1; i < count; i++) {
		if (isnan(stops[i].input)) {
			continue;
		}
		stops[i].input = MAX(stops[i].input, stops[known].input);
		float step = (stops[i].input - stops[known].input) / (float)(i - known);
		while (++known < i) {
			stops[known].input = stops[known - 1].input + step;
		}
	}
}

static bool parse_stops(const char **text, struct easing *easing, size_t capacity) {
	easing->kind = EASING_STOPS;
	do {
		float output;
		float percent;
		if (easing->count + 2 > capacity || !take_number(text, &output)) {
			return false;
		}
		size_t first = easing->count;
		while (easing->count < first + 2 && take_number(text, &percent)) {
			easing->stops[easing->count++] = (struct easing_stop){ percent / 100, output };
			if (!take(text, "%")) {
				return false;
			}
		}
		if (easing->count == first) {
			easing->stops[easing->count++] = (struct easing_stop){ NAN, output };
		}
	} while (take(text, ","));
	space_stops(easing->stops, easing->count);
	return easing->count > 1;
}

// Returns what it should have been, or NULL if it is right.
static const char *parse(const char *text, struct easing *easing, size_t capacity) {
	const char *form = "\"linear\", \"ease\", \"ease-in\", \"ease-out\", \"ease-in-out\", \"step-start\", "
					   "\"step-end\", cubic-bezier(), steps() or linear()";
	bool ok = false;
	if (take(&text, "cubic-bezier(")) {
		form = "cubic-bezier(x1, y1, x2, y2), with each x from 0 to 1";
		ok = parse_bezier(&text, easing);
	} else if (take(&text, "steps(")) {
		form =
			"steps(count), or steps(count, jump-start, jump-end, jump-both or jump-none) with a jump in it";
		ok = parse_steps(&text, easing);
	} else if (take(&text, "linear(")) {
		form = "linear() with 2 to 1000 numbers, each with up to two percentages";
		ok = parse_stops(&text, easing, capacity);
	}
	return ok && take(&text, ")") && take(&text, "") && !*text ? NULL : form;
}

bool easing_read(
	struct reader *reader, const struct place *place, const json_t *json, struct easing **easing) {
	const char *text = json_is_string(json) ? json_string_value(json) : "";
	*easing = NULL;
	if (!json || json_is_null(json) || strcmp(text, "linear") == 0) {
		return true;
	}
	struct suggestion suggestion = { .word = text };
	suggestion_consider(&suggestion, "linear");
	for (size_t i = 0; i < LENGTH(keywords); i++) {
		suggestion_consider(&suggestion, keywords[i].name);
		text = strcmp(text, keywords[i].name) == 0 ? keywords[i].meaning : text;
	}
	size_t capacity = strstr(text, "linear") ? MIN(strlen(text), 2 * (size_t)MAX_STOPS) : 2;
	*easing = reader_allocate(reader, sizeof(**easing) + capacity * sizeof(struct easing_stop), free);
	if (!*easing) {
		return false;
	}
	const char *form = parse(text, *easing, capacity);
	if (form && suggestion.best && !strchr(text, '(')) {
		return reader_invalid(
			reader, place, "no easing %s%s", quote(text).text, suggestion_phrase(&suggestion).text);
	}
	return reader_expect(reader, place, json, !form, form);
}
