// The parts of `rasterctl bench`: two ways to run scenes, and the report on them.
#pragma once

#include "command/options.h"
#include "rasterctl-local/bench/suite.h"
#include "rasterctl-local/stage.h"

enum { BENCH_WARM_UP_FRAMES = 3 };

// All are per frame, but for the memory and the vblanks.
enum bench_figure {
	FIGURE_MEAN_MS,
	FIGURE_P50_MS,
	FIGURE_P99_MS,
	FIGURE_FRAMES_PER_SECOND,
	FIGURE_MISSED_VBLANKS,
	FIGURE_PEAK_MEMORY_MB,
	FIGURE_ANIMATE_MS,
	FIGURE_STAGE_MS, // plus a raster_stage
	FIGURE_COUNTER = FIGURE_STAGE_MS + RASTER_STAGE_COUNT, // plus a raster_counter
	FIGURE_LANE_USE = FIGURE_COUNTER + RASTER_COUNTER_COUNT,
	FIGURE_COUNT,
};

struct bench_result {
	const char *name; // for the loader
	double figures[FIGURE_COUNT]; // NAN until measured
};

struct bench {
	const struct options *options;
	stage_loader *load;
	struct bench_result results[SUITE_SIZE];
	size_t count;
	double *frame_ms; // of the scene that is running

	// What the scenes ran on.
	int width, height, threads;
	const char *isa;
	char output[32]; // empty without a display
	double refresh_hz;
};

// These fill in the results.
bool bench_run_offscreen(struct bench *bench, struct error *error);
bool bench_run_kms(struct bench *bench, struct error *error);

bool bench_open_stage(
	struct bench *bench, const struct bench_result *result, struct stage *stage, struct error *error);
// Draws frame `index`, and notes the time that it took. Warm-up frames are below 0, and look like frame 0.
bool bench_draw(
	struct bench *bench, struct stage *stage, int index, struct frame_job job, struct error *error);
// Works out the mean and the percentiles, once all frames are drawn.
void bench_summarize(struct bench *bench, struct bench_result *result, double total_ms);

void bench_print_table(const struct bench *bench);
bool bench_print_json(const struct bench *bench, struct error *error);
