// Prints the same figures as a table or as JSON.
#include <jansson.h>
#include <math.h>
#include <stdio.h>

#include "rasterctl-local/bench/bench.h"

enum { LABEL_WIDTH = 24, COLUMN_WIDTH = 9 };

struct group {
	const char *key, *heading;
};

static const struct group frame_ms = { "frame_ms", "frame time, ms" };
static const struct group stage_ms = { "stage_ms", "stages, ms summed over threads" };
static const struct group counts = { "counts", "counts in a frame" };

static const struct row {
	const struct group *group; // or NULL
	const char *key, *label;
	int decimals;
} rows[FIGURE_COUNT] = {
	[FIGURE_MEAN_MS] = { &frame_ms, "mean", "mean", 2 },
	[FIGURE_P50_MS] = { &frame_ms, "p50", "median", 2 },
	[FIGURE_P99_MS] = { &frame_ms, "p99", "99th percentile", 2 },
	[FIGURE_FRAMES_PER_SECOND] = { NULL, "frames_per_second", "frames a second", 1 },
	[FIGURE_MISSED_VBLANKS] = { NULL, "missed_vblanks", "missed vblanks", 0 },
	[FIGURE_PEAK_MEMORY_MB] = { NULL, "peak_memory_mb", "peak MB beside buffers", 1 },
	[FIGURE_ANIMATE_MS] = { &stage_ms, "animate", "animate (wall time)", 2 },
	[FIGURE_STAGE_MS + RASTER_STAGE_BIN] = { &stage_ms, "bin", "cull and bin", 2 },
	[FIGURE_STAGE_MS + RASTER_STAGE_COVER] = { &stage_ms, "cover", "set up and cover", 2 },
	[FIGURE_STAGE_MS + RASTER_STAGE_SHADE] = { &stage_ms, "shade", "shade", 2 },
	[FIGURE_STAGE_MS + RASTER_STAGE_STORE] = { &stage_ms, "store", "resolve and store", 2 },
	[FIGURE_COUNTER + RASTER_CLUSTERS] = { &counts, "clusters", "clusters", 0 },
	[FIGURE_COUNTER + RASTER_CLUSTERS_CULLED] = { &counts, "clusters_culled", "clusters culled", 0 },
	[FIGURE_COUNTER + RASTER_CLUSTER_VISITS] = { &counts, "cluster_visits", "tile visits", 0 },
	[FIGURE_COUNTER +
		RASTER_CLUSTER_VISITS_OCCLUDED] = { &counts, "cluster_visits_occluded", "tile visits occluded", 0 },
	[FIGURE_COUNTER + RASTER_PRIMITIVES_SET_UP] = { &counts, "primitives_set_up", "primitives set up", 0 },
	[FIGURE_COUNTER + RASTER_PRIMITIVES_SHADED] = { &counts, "primitives_shaded", "primitives shaded", 0 },
	[FIGURE_COUNTER + RASTER_FRAGMENTS_SHADED] = { &counts, "fragments_shaded", "fragments shaded", 0 },
	[FIGURE_COUNTER + RASTER_LANES_SHADED] = { &counts, "lanes_shaded", "lanes shaded", 0 },
	[FIGURE_COUNTER + RASTER_TILES_SURROUNDED] = { &counts, "tiles_surrounded", "tiles surrounded", 0 },
	[FIGURE_COUNTER + RASTER_SHADOW_MAPS_DRAWN] = { &counts, "shadow_maps_drawn", "shadow maps drawn", 0 },
	[FIGURE_LANE_USE] = { NULL, "lane_use_percent", "lane use, %", 1 },
};

static void print_header(const struct bench *bench) {
	printf("%d frames at %dx%d", bench->options->frames, bench->width, bench->height);
	if (bench->output[0]) {
		printf(" on %s at %.2f Hz", bench->output, bench->refresh_hz);
	}
	printf(", %s, %d thread%s\n\n", bench->isa, bench->threads, bench->threads == 1 ? "" : "s");
	if (!bench->options->file) {
		printf("%*s", LABEL_WIDTH, "");
		for (size_t i = 0; i < bench->count; i++) {
			printf("%*s", COLUMN_WIDTH, bench->results[i].name);
		}
		putchar('\n');
	}
}

void bench_print_table(const struct bench *bench) {
	print_header(bench);
	for (size_t figure = 0; figure < FIGURE_COUNT; figure++) {
		const struct row *row = &rows[figure];
		if (isnan(bench->results[0].figures[figure])) {
			continue;
		}
		if (row->group && (figure == 0 || row->group != rows[figure - 1].group)) {
			puts(row->group->heading);
		}
		int indent = row->group ? 2 : 0;
		printf("%*s%-*s", indent, "", LABEL_WIDTH - indent, row->label);
		for (size_t i = 0; i < bench->count; i++) {
			printf(" %*.*f", COLUMN_WIDTH - 1, row->decimals, bench->results[i].figures[figure]);
		}
		putchar('\n');
	}
}

static bool add_figures(json_t *object, const struct bench_result *result) {
	bool ok = true;
	for (size_t figure = 0; ok && figure < FIGURE_COUNT; figure++) {
		const struct row *row = &rows[figure];
		double value = result->figures[figure];
		if (isnan(value)) {
			continue;
		}
		if (row->group && !json_object_get(object, row->group->key)) {
			json_object_set_new(object, row->group->key, json_object());
		}
		json_t *parent = row->group ? json_object_get(object, row->group->key) : object;
		ok = json_object_set_new(
				 parent, row->key, row->decimals ? json_real(value) : json_integer(llround(value))) == 0;
	}
	return ok;
}

// One scene's figures are at the top level, and the suite's are under "scenes", by name.
static bool add_results(json_t *report, const struct bench *bench) {
	if (bench->count == 1) {
		return add_figures(report, &bench->results[0]);
	}
	json_t *scenes = json_object();
	bool ok = json_object_set_new(report, "scenes", scenes) == 0;
	for (size_t i = 0; ok && i < bench->count; i++) {
		json_t *scene = json_object();
		ok = json_object_set_new(scenes, bench->results[i].name, scene) == 0 &&
			add_figures(scene, &bench->results[i]);
	}
	return ok;
}

bool bench_print_json(const struct bench *bench, struct error *error) {
	json_t *report = json_pack("{s:i, s:i, s:i, s:s, s:i}", "frames", bench->options->frames, "width",
		bench->width, "height", bench->height, "isa", bench->isa, "threads", bench->threads);
	bool ok = add_results(report, bench);
	if (ok && bench->output[0]) {
		json_t *output = json_pack("{s:s, s:f}", "name", bench->output, "refresh_hz", bench->refresh_hz);
		ok = json_object_set_new(report, "output", output) == 0;
	}
	if (ok) {
		json_dumpf(report, stdout, JSON_REAL_PRECISION(6));
		putchar('\n');
	}
	json_decref(report);
	return ok || error_set(error, "out of memory");
}
