// Draws as fast as it can, into two buffers in ordinary memory.
#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/util.h"
#include "raster/target.h"
#include "rasterctl-local/bench/bench.h"
#include "rasterctl-local/picture.h"

enum { MAX_PROFILED_FRAMES = 30 };

// So that one scene's peak does not count against the next.
static void reset_peak_memory(void) {
	malloc_trim(0);
	FILE *file = fopen("/proc/self/clear_refs", "we");
	if (file) {
		fputs("5", file);
		fclose(file);
	}
}

// getrusage() will not do: it includes the peak of the process that started us.
static double peak_memory_bytes(void) {
	static const char label[] = "VmHWM:";
	double bytes = NAN;
	FILE *file = fopen("/proc/self/status", "re");
	if (!file) {
		return bytes;
	}
	for (char line[256]; fgets(line, sizeof(line), file);) {
		if (strncmp(line, label, strlen(label)) == 0) {
			bytes = strtod(line + strlen(label), NULL) * 1024;
		}
	}
	fclose(file);
	return bytes;
}

static bool target_init(struct raster_target *target, const struct options *options, struct error *error) {
	*target = (struct raster_target){ .format = options->format,
		.rotation = options->rotation,
		.rect = { 0, 0, options->width, options->height } };
	const bool swaps = raster_rotation_swaps_axes(target->rotation);
	const int width = swaps ? options->height : options->width,
			  height = swaps ? options->width : options->height;
	// A picture's pixels are four bytes each.
	const bool ok = picture_init(
		&target->surface, target->format == RASTER_RGB565 ? howmany(width, 2) : width, height, error);
	target->surface.width = width;
	return ok;
}

static struct frame_job job_for(const struct raster_target *target) {
	return (struct frame_job){ .surface = { .width = target->rect.width, .height = target->rect.height },
		.targets = target,
		.target_count = 1 };
}

static bool time_frames(struct bench *bench, struct stage *stage, const struct raster_target buffers[2],
	struct bench_result *result, struct error *error) {
	uint64_t start_ns = 0;
	for (int i = -BENCH_WARM_UP_FRAMES; i < bench->options->frames; i++) {
		if (i == 0) {
			start_ns = clock_now_ns();
		}
		if (!bench_draw(bench, stage, i, job_for(&buffers[abs(i) % 2]), error)) {
			return false;
		}
	}
	bench_summarize(bench, result, (double)(clock_now_ns() - start_ns) / 1e6);
	result->figures[FIGURE_FRAMES_PER_SECOND] = 1e3 / result->figures[FIGURE_MEAN_MS];
	double buffer_bytes = (double)buffers[0].surface.pitch * buffers[0].surface.height;
	result->figures[FIGURE_PEAK_MEMORY_MB] = (peak_memory_bytes() - 2 * buffer_bytes) / 1e6;
	return true;
}

// A second pass over frames spread through the run, since counting takes time of its own.
static bool profile_frames(struct bench *bench, struct stage *stage, const struct raster_target *buffer,
	struct bench_result *result, struct error *error) {
	int count = MIN(bench->options->frames, MAX_PROFILED_FRAMES);
	struct frame_stats stats = { 0 };
	for (int i = 0; i < count; i++) {
		struct frame_job job = job_for(buffer);
		job.stats = &stats;
		if (!bench_draw(bench, stage, i * bench->options->frames / count, job, error)) {
			return false;
		}
	}
	result->figures[FIGURE_ANIMATE_MS] = (double)stats.animate_ns / 1e6 / count;
	for (int i = 0; i < RASTER_STAGE_COUNT; i++) {
		result->figures[FIGURE_STAGE_MS + i] = (double)stats.raster.stage_ns[i] / 1e6 / count;
	}
	const uint64_t *counters = stats.raster.counters;
	for (int i = 0; i < RASTER_COUNTER_COUNT; i++) {
		result->figures[FIGURE_COUNTER + i] = (double)counters[i] / count;
	}
	if (counters[RASTER_LANES_SHADED] > 0) {
		result->figures[FIGURE_LANE_USE] =
			100 * (double)counters[RASTER_FRAGMENTS_SHADED] / (double)counters[RASTER_LANES_SHADED];
	}
	return true;
}

bool bench_run_offscreen(struct bench *bench, struct error *error) {
	const struct options *options = bench->options;
	bench->width = options->width;
	bench->height = options->height;
	struct raster_target buffers[2] = { 0 };
	bool ok = target_init(&buffers[0], options, error) && target_init(&buffers[1], options, error);
	int last = (options->frames - 1) % 2;
	for (struct bench_result *result = bench->results; ok && result < bench->results + bench->count;
		 result++) {
		reset_peak_memory();
		struct stage stage;
		ok = bench_open_stage(bench, result, &stage, error);
		if (ok) {
			ok = time_frames(bench, &stage, buffers, result, error) &&
				profile_frames(bench, &stage, &buffers[1 - last], result, error);
			stage_finish(&stage);
		}
	}
	ok = ok && (!options->output || picture_save(&buffers[last].surface, options->output, error));
	picture_finish(&buffers[0].surface);
	picture_finish(&buffers[1].surface);
	return ok;
}
