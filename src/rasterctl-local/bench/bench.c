#include "rasterctl-local/bench/bench.h"

#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/util.h"
#include "rasterctl-local/commands.h"
#include "scene/file/file.h"

bool bench_open_stage(
	struct bench *bench, const struct bench_result *result, struct stage *stage, struct error *error) {
	if (!stage_init(stage, bench->load, result->name, error)) {
		return false;
	}
	bench->isa = frame_isa(stage->frame);
	bench->threads = frame_threads(stage->frame);
	return true;
}

bool bench_draw(
	struct bench *bench, struct stage *stage, int index, struct frame_job job, struct error *error) {
	index = MAX(index, 0);
	job.time_ns = (uint64_t)llround(index * 1e9 / 60);
	uint64_t start_ns = clock_now_ns();
	bool ok = stage_draw(stage, &job, error);
	bench->frame_ms[index] = (double)(clock_now_ns() - start_ns) / 1e6;
	return ok;
}

static int compare_doubles(const void *left, const void *right) {
	double a = *(const double *)left;
	double b = *(const double *)right;
	return (a > b) - (a < b);
}

void bench_summarize(struct bench *bench, struct bench_result *result, double total_ms) {
	size_t frames = bench->options->frames;
	qsort(bench->frame_ms, frames, sizeof(*bench->frame_ms), compare_doubles);
	result->figures[FIGURE_MEAN_MS] = total_ms / (double)frames;
	// By nearest rank, so that each is the time of a real frame.
	result->figures[FIGURE_P50_MS] = bench->frame_ms[howmany(frames * 50, 100) - 1];
	result->figures[FIGURE_P99_MS] = bench->frame_ms[howmany(frames * 99, 100) - 1];
}

static void bench_add(struct bench *bench, const char *name) {
	struct bench_result *result = &bench->results[bench->count++];
	result->name = name;
	for (size_t i = 0; i < FIGURE_COUNT; i++) {
		result->figures[i] = NAN;
	}
}

bool command_bench(const struct options *options, struct error *error) {
	struct bench bench = { .options = options, .load = options->file ? scene_file_load : suite_load };
	if (options->file || options->only) {
		bench_add(&bench, options->file ? options->file : options->only);
	} else {
		for (size_t i = 0; i < SUITE_SIZE; i++) {
			bench_add(&bench, suite_name(i));
		}
	}
	bench.frame_ms = calloc(options->frames, sizeof(*bench.frame_ms));
	if (!bench.frame_ms) {
		return error_set(error, "out of memory");
	}
	bool ok = options->given & OPTION_KMS ? bench_run_kms(&bench, error) : bench_run_offscreen(&bench, error);
	free(bench.frame_ms);
	if (!ok) {
		return false;
	}
	if (options->given & OPTION_JSON) {
		return bench_print_json(&bench, error);
	}
	bench_print_table(&bench);
	return true;
}
