// label FILE ID WIDTHxHEIGHT FRAMES
//
// Times whole frames of a scene, and then frames in which one text node changes, from the request to the
// pixels. Fails unless the last of those is the same as a whole one. Prints JSON.
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/parse.h"
#include "rasterctl-local/picture.h"
#include "rasterctl-local/stage.h"
#include "scene/file/file.h"
#include "scene/scene.h"

enum { BUFFER_COUNT = 2, WARM_UP_FRAMES = 10 };

struct display {
	struct stage stage;
	struct raster_surface buffers[BUFFER_COUNT];
	unsigned draws;
	const char *label;
};

static void draw(struct display *display, unsigned age) {
	struct error error;
	struct frame_job job = { .surface = display->buffers[display->draws++ % BUFFER_COUNT], .age = age };
	if (!stage_draw(&display->stage, &job, &error)) {
		errx(1, "%s", error.message);
	}
}

static void draw_whole(struct display *display) {
	draw(display, FRAME_AGE_UNKNOWN);
}

static void change_label(struct display *display) {
	json_t *params = json_pack(
		"{s{s{so}}}", "nodes", display->label, "text", json_sprintf("%u", 1000 + display->draws % 9000));
	struct scene_transaction *transaction = scene_transaction_create(display->stage.scene);
	if (!params || !transaction || !scene_transaction_add(transaction, SCENE_NODE_UPDATE, params)) {
		errx(1, "out of memory");
	}
	struct scene_error error;
	if (!scene_transaction_prepare(transaction, NULL, NULL, &error)) {
		errx(1, "%s", error.text.message);
	}
	scene_transaction_commit(transaction);
	json_decref(params);
	frame_update(display->stage.frame, 0);
	draw(display, BUFFER_COUNT);
}

static double mean_ms(struct display *display, void (*step)(struct display *display), long frames) {
	for (int i = 0; i < WARM_UP_FRAMES; i++) {
		step(display);
	}
	uint64_t start_ns = clock_now_ns();
	for (long i = 0; i < frames; i++) {
		step(display);
	}
	return (double)(clock_now_ns() - start_ns) / 1e6 / (double)frames;
}

static bool buffers_match(const struct raster_surface buffers[BUFFER_COUNT]) {
	for (int y = 0; y < buffers->height; y++) {
		size_t start = y * buffers->pitch, size = buffers->width * sizeof(uint32_t);
		if (memcmp((char *)buffers[0].pixels + start, (char *)buffers[1].pixels + start, size) != 0) {
			return false;
		}
	}
	return true;
}

int main(int argc, char **argv) {
	int width, height;
	long frames = argc == 5 ? strtol(argv[4], NULL, 10) : 0;
	if (frames < 1 || !parse_size(argv[3], RASTER_MAX_SURFACE_SIZE, &width, &height)) {
		errx(2, "the arguments are FILE ID WIDTHxHEIGHT FRAMES");
	}
	struct display display = { .label = argv[2] };
	struct error error;
	if (!picture_init(&display.buffers[0], width, height, &error) ||
		!picture_init(&display.buffers[1], width, height, &error) ||
		!stage_init(&display.stage, scene_file_load, argv[1], &error)) {
		errx(1, "%s", error.message);
	}
	double whole = mean_ms(&display, draw_whole, frames), label = mean_ms(&display, change_label, frames);
	draw_whole(&display);
	if (!buffers_match(display.buffers)) {
		errx(1, "the picture that was drawn in parts is not the whole one");
	}
	printf("{\"frame_ms\": {\"mean\": %f}, \"whole_ms\": %f}\n", label, whole);
	stage_finish(&display.stage);
	picture_finish(&display.buffers[0]);
	picture_finish(&display.buffers[1]);
	return 0;
}
