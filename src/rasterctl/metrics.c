#include "rasterctl/metrics.h"

#include <stdbool.h>
#include <stdio.h>

#include "base/util.h"

// Rows of one name are together, and the first has the type and the help.
static const struct metric {
	const char *name, *labels;
	const char *member, *inner; // of the result
	double scale;
	const char *type, *help;
} metrics[] = {
	{ "uptime_seconds", "", "uptime", NULL, 1, "gauge", "Time since the daemon started." },
	{ "frames_total", "", "frames", NULL, 1, "counter", "Frames shown." },
	{ "missed_vblanks_total", "", "missed_vblanks", NULL, 1, "counter",
		"Refreshes by which frames were late." },
	{ "cancelled_frames_total", "", "cancelled_frames", NULL, 1, "counter",
		"Frames given up for a newer scene." },
	{ "tiles_drawn_total", "", "tiles_drawn", NULL, 1, "counter", "Tiles drawn." },
	{ "frame_seconds", "{statistic=\"mean\"}", "frame_ms", "mean", 1e-3, "gauge",
		"Time to draw the latest frames." },
	{ "frame_seconds", "{statistic=\"p50\"}", "frame_ms", "p50", .scale = 1e-3 },
	{ "frame_seconds", "{statistic=\"p99\"}", "frame_ms", "p99", .scale = 1e-3 },
	{ "frame_seconds", "{statistic=\"max\"}", "frame_ms", "max", .scale = 1e-3 },
	{ "resident_memory_bytes", "", "memory", "resident", 1, "gauge", "Memory in use." },
	{ "memory_limit_bytes", "", "memory", "limit", 1, "gauge", "The limit on memory." },
	{ "clients", "", "clients", NULL, 1, "gauge", "Open connections." },
	{ "transactions_total", "", "revision", NULL, 1, "counter", "Changes committed to the scene." },
	{ "layers", "", "layers", NULL, 1, "gauge", "Layers of the scene." },
	{ "nodes", "", "nodes", NULL, 1, "gauge", "Nodes of the scene." },
	{ "outputs", "", "outputs", NULL, 1, "gauge", "Outputs in use." },
	{ "blanked", "", "blanked", NULL, 1, "gauge", "Whether the outputs are blanked." },
	{ "fault", "{of=\"display\"}", "faults", "display", 1, "gauge", "Whether something needs attention." },
	{ "fault", "{of=\"boot_scene\"}", "faults", "boot_scene", .scale = 1 },
	{ "fault", "{of=\"config\"}", "faults", "config", .scale = 1 },
};

// A list counts as its length, and a message as 1.
static double measure(const json_t *value) {
	return json_number_value(value) + (double)json_array_size(value) + json_is_true(value) +
		json_is_string(value);
}

void metrics_print(json_t *stats) {
	for (const struct metric *metric = metrics; metric < metrics + LENGTH(metrics); metric++) {
		const json_t *value = json_object_get(stats, metric->member);
		value = metric->inner ? json_object_get(value, metric->inner) : value;
		if (value && metric->type) {
			printf("# HELP rasterd_%s %s\n", metric->name, metric->help);
			printf("# TYPE rasterd_%s %s\n", metric->name, metric->type);
		}
		if (value) {
			printf("rasterd_%s%s %.15g\n", metric->name, metric->labels, measure(value) * metric->scale);
		}
	}
}
