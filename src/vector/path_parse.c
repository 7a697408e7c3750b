#include <string.h>

#include "vector/number.h"
#include "vector/path.h"
#include "vector/vec.h"

enum { MAX_ARGUMENTS = 7 };

// What each command takes: a coordinate along x or y, another number, or a flag.
static const char *const ARGUMENTS['Z' + 1] = { ['M'] = "xy",
	['L'] = "xy",
	['H'] = "x",
	['V'] = "y",
	['C'] = "xyxyxy",
	['S'] = "xyxy",
	['Q'] = "xyxy",
	['T'] = "xy",
	['A'] = "nnnffxy",
	['Z'] = "" };

struct parser {
	struct path *path;
	const char *data, *next;
	struct error *error;
	vec start, current; // kept in full, so that relative steps do not drift
	vec control; // the last one
	int previous; // the last command, as a capital
};

static int capital(char letter) {
	return letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter;
}

static bool is_command(char letter) {
	return capital(letter) >= 'A' && capital(letter) <= 'Z' && ARGUMENTS[capital(letter)];
}

static void skip_spaces(struct parser *parser) {
	while (*parser->next == ' ' || (*parser->next >= '\t' && *parser->next <= '\r')) {
		parser->next++;
	}
}

static void skip_separator(struct parser *parser) {
	skip_spaces(parser);
	if (*parser->next == ',') {
		parser->next++;
		skip_spaces(parser);
	}
}

static bool expected(const struct parser *parser, const char *what) {
	if (*parser->next == '\0') {
		return error_set(parser->error, "expected %s at the end of the path data", what);
	}
	return error_set(parser->error, "expected %s at character %td of the path data", what,
		parser->next - parser->data + 1);
}

static bool read_argument(struct parser *parser, char kind, double *value) {
	if (kind == 'f') {
		if (*parser->next != '0' && *parser->next != '1') {
			return expected(parser, "0 or 1");
		}
		*value = *parser->next++ - '0';
	} else {
		const char *rest = number_scan(parser->next, value);
		if (!rest) {
			return expected(parser, "a number");
		}
		parser->next = rest;
	}
	skip_separator(parser);
	return true;
}

static double degrees_of(vec direction) {
	return atan2(direction[1], direction[0]) * (180 / M_PI);
}

// Finds the centre where the ellipse is a unit circle and the chord's middle is the origin.
static void add_arc(struct parser *parser, const double arguments[MAX_ARGUMENTS], vec to) {
	bool is_large = arguments[3] != 0, is_clockwise = arguments[4] != 0;
	vec from = parser->current, middle = (from + to) / 2;
	if (from[0] == to[0] && from[1] == to[1]) {
		return;
	}
	struct matrix inverse,
		ellipse = matrix_multiply(
			matrix_rotation(arguments[2]), matrix_scaling(fabs(arguments[0]), fabs(arguments[1])));
	if (!matrix_invert(ellipse, &inverse)) {
		path_line(parser->path, vec_to_point(to));
		return;
	}
	vec half_chord = vec_transform(&inverse, to - middle);
	double growth = fmax(1, vec_length(half_chord)); // of radii that do not reach
	half_chord /= growth;
	double sine = fmin(1, vec_length(half_chord));
	vec center =
		vec_left(vec_unit(half_chord)) * sqrt(1 - sine * sine) * (is_large == is_clockwise ? 1.0 : -1.0);
	double sweep = 2 * asin(sine) * (180 / M_PI);
	sweep = is_large ? 360 - sweep : sweep;

	ellipse = matrix_multiply(ellipse, matrix_scaling(growth, growth));
	ellipse = matrix_multiply(ellipse, matrix_translation(center[0], center[1]));
	ellipse = matrix_multiply(matrix_translation(middle[0], middle[1]), ellipse);
	path_arc(parser->path, ellipse, degrees_of(-half_chord - center), is_clockwise ? sweep : -sweep,
		vec_to_point(to));
}

// The control point that goes on smoothly, if the last command was one of these two.
static vec reflected_control(const struct parser *parser, char plain, char smooth) {
	bool follows = parser->previous == plain || parser->previous == smooth;
	return follows ? 2 * parser->current - parser->control : parser->current;
}

static void run_command(struct parser *parser, int command, const double arguments[MAX_ARGUMENTS], vec to) {
	struct path *path = parser->path;
	vec first = { arguments[0], arguments[1] }, second = { arguments[2], arguments[3] };
	switch (command) {
	case 'M':
		parser->start = to;
		path_move(path, vec_to_point(to));
		break;
	case 'C':
	case 'S':
		if (command == 'S') {
			second = first;
			first = reflected_control(parser, 'C', 'S');
		}
		parser->control = second;
		path_cubic(path, vec_to_point(first), vec_to_point(second), vec_to_point(to));
		break;
	case 'Q':
	case 'T':
		parser->control = command == 'Q' ? first : reflected_control(parser, 'Q', 'T');
		path_quadratic(path, vec_to_point(parser->control), vec_to_point(to));
		break;
	case 'A':
		add_arc(parser, arguments, to);
		break;
	case 'Z':
		to = parser->start;
		path_close(path);
		break;
	default:
		path_line(path, vec_to_point(to));
	}
	parser->current = to;
	parser->previous = command;
}

static bool read_segment(struct parser *parser, char letter) {
	int command = capital(letter);
	const char *kinds = ARGUMENTS[command];
	double arguments[MAX_ARGUMENTS] = { 0 };
	vec to = parser->current;
	for (size_t i = 0; kinds[i]; i++) {
		if (!read_argument(parser, kinds[i], &arguments[i])) {
			return false;
		}
		if (kinds[i] == 'x' || kinds[i] == 'y') {
			int axis = kinds[i] - 'x';
			arguments[i] += letter == command ? 0 : parser->current[axis];
			to[axis] = arguments[i];
		}
	}
	run_command(parser, command, arguments, to);
	return true;
}

static void mark_end(struct path *path, struct array *ends) {
	size_t *end = array_push(ends, sizeof(*end));
	if (end) {
		*end = path->verbs.count;
	} else {
		path->out_of_memory = true;
	}
}

bool path_parse_segments(struct path *path, const char *data, struct array *ends, struct error *error) {
	struct parser parser = { .path = path, .data = data, .next = data, .error = error };
	skip_spaces(&parser);
	if (*parser.next && capital(*parser.next) != 'M') {
		return expected(&parser, "M or m");
	}
	char letter = 'M';
	while (*parser.next) {
		if (is_command(*parser.next)) {
			letter = *parser.next++;
			skip_spaces(&parser);
		} else if (parser.previous == 'Z' || !strchr("+-.0123456789", *parser.next)) {
			return expected(&parser, "a command");
		} else if (parser.previous == 'M') {
			letter = letter == 'M' ? 'L' : 'l';
		}
		if (!read_segment(&parser, letter)) {
			return false;
		}
		if (ends) {
			mark_end(path, ends);
		}
	}
	return !path->out_of_memory || error_set(error, "out of memory");
}

bool path_parse(struct path *path, const char *data, struct error *error) {
	return path_parse_segments(path, data, NULL, error);
}
