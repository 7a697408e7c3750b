// What the oracles share: their command line, and JSON values. Any error ends the program.
#pragma once

#include <cglm/cglm.h>
#include <err.h>
#include <jansson.h>
#include <stdbool.h>

enum { FRAME_RATE = 60 };

struct command {
	bool is_bench;
	const char *scene, *output;
	int width, height;
	int frames; // of a bench
	double time; // of a render
};

// render FILE WIDTH HEIGHT SECONDS OUT.png   draws one picture
// bench FILE WIDTH HEIGHT FRAMES LAST.png    times frames 0..N-1 at i/60 s, and prints JSON
struct command read_command(int argc, char **argv);

void *allocate(size_t count, size_t size);
// json_unpack(), refusing any key that the format does not name.
void unpack(json_t *object, const char *format, ...);
// These leave `out` alone, or return the first choice, when the value is NULL.
void read_vector(const json_t *value, vec3 out);
void read_color(const json_t *value, vec4 out);
int read_choice(const char *value, const char *const choices[]);
