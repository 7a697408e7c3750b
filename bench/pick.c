// pick FILE WIDTHxHEIGHT ROUNDS
//
// Times what the `pick` method does, at points all over the middle of a scene. Prints JSON.
#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/parse.h"
#include "frame/hit/hit.h"
#include "rasterctl-local/picture.h"
#include "rasterctl-local/stage.h"
#include "scene/file/file.h"

enum { PICKS_PER_ROUND = 100 };

// Two irrational steps spread the points evenly.
static bool pick(struct stage *stage, const struct raster_surface *surface, long turn) {
	struct point at = { (float)(surface->width * (0.3 + 0.4 * fmod(0.5 + (double)turn * 0.7548777, 1))),
		(float)(surface->height * (0.2 + 0.6 * fmod(0.5 + (double)turn * 0.5698403, 1))) };
	return hit_find(frame_painting(stage->frame), NULL, at).spot.place != 0;
}

int main(int argc, char **argv) {
	int width, height;
	long count = argc == 4 ? strtol(argv[3], NULL, 10) * PICKS_PER_ROUND : 0, hits = 0;
	if (count < 1 || !parse_size(argv[2], RASTER_MAX_SURFACE_SIZE, &width, &height)) {
		errx(2, "the arguments are FILE WIDTHxHEIGHT ROUNDS");
	}
	struct stage stage;
	struct frame_job job = { 0 };
	struct error error;
	if (!picture_init(&job.surface, width, height, &error) ||
		!stage_init(&stage, scene_file_load, argv[1], &error) || !stage_draw(&stage, &job, &error)) {
		errx(1, "%s", error.message);
	}
	uint64_t start_ns = clock_now_ns();
	pick(&stage, &job.surface, 0);
	uint64_t built_ns = clock_now_ns();
	for (long turn = 1; turn <= count; turn++) {
		hits += pick(&stage, &job.surface, turn);
	}
	printf("{\"frame_ms\": {\"mean\": %f}, \"first_ms\": %f, \"hits\": %f}\n",
		(double)(clock_now_ns() - built_ns) / 1e6 / (double)count, (double)(built_ns - start_ns) / 1e6,
		(double)hits / (double)count);
	stage_finish(&stage);
	picture_finish(&job.surface);
	return 0;
}
