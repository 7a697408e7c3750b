// JSON values, read strictly: an oracle must never ignore a part of a scene.
#include "values.h"

#include <stdlib.h>
#include <string.h>

// Tells a sanitizer that this program, and its libraries, leave freeing to exit().
int __lsan_is_turned_off(void) { // NOLINT(bugprone-reserved-identifier)
	return 1;
}

static double parse_number(const char *text, double least) {
	char *end;
	double number = strtod(text, &end);
	if (*end || !(number >= least)) {
		errx(2, "\"%s\" is not a number from %g up", text, least);
	}
	return number;
}

struct command read_command(int argc, char **argv) {
	if (argc != 7 || (strcmp(argv[1], "render") != 0 && strcmp(argv[1], "bench") != 0)) {
		errx(2, "the arguments are render|bench FILE WIDTH HEIGHT SECONDS|FRAMES OUT.png");
	}
	bool is_bench = strcmp(argv[1], "bench") == 0;
	double amount = parse_number(argv[5], is_bench ? 1 : 0);
	return (struct command){ .is_bench = is_bench,
		.scene = argv[2],
		.output = argv[6],
		.width = (int)parse_number(argv[3], 1),
		.height = (int)parse_number(argv[4], 1),
		.frames = (int)amount,
		.time = amount };
}

void *allocate(size_t count, size_t size) {
	void *memory = calloc(count + 1, size);
	if (!memory) {
		errx(1, "out of memory");
	}
	return memory;
}

void unpack(json_t *object, const char *format, ...) {
	json_error_t error;
	va_list arguments;
	va_start(arguments, format);
	int status = json_vunpack_ex(object, &error, JSON_STRICT, format, arguments);
	va_end(arguments);
	if (status < 0) {
		errx(1, "unsupported scene: %s", error.text);
	}
}

void read_vector(const json_t *value, vec3 out) {
	if (!value) {
		return;
	}
	if (!json_is_number(value) && json_array_size(value) != 3) {
		errx(1, "unsupported scene: a vector is one number or three");
	}
	for (size_t i = 0; i < 3; i++) {
		out[i] = (float)json_number_value(json_is_number(value) ? value : json_array_get(value, i));
	}
}

void read_color(const json_t *value, vec4 out) {
	if (!value) {
		return;
	}
	out[3] = 1;
	const char *text = json_string_value(value);
	if (text && text[0] == '#' && strlen(text) == 7) {
		unsigned long rgb = strtoul(text + 1, NULL, 16);
		for (int i = 0; i < 3; i++) {
			out[i] = (float)((rgb >> (16 - 8 * i)) & 0xff) / 255;
		}
		return;
	}
	size_t count = json_array_size(value);
	if (count != 3 && count != 4) {
		errx(1, "unsupported scene: a colour is #rrggbb, or three or four numbers");
	}
	for (size_t i = 0; i < count; i++) {
		out[i] = (float)json_number_value(json_array_get(value, i));
	}
}

int read_choice(const char *value, const char *const choices[]) {
	for (int i = 0; choices[i]; i++) {
		if (!value || strcmp(value, choices[i]) == 0) {
			return i;
		}
	}
	errx(1, "unsupported scene: \"%s\"", value);
}
