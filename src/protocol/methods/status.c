#include "protocol/methods/status.h"

#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/util.h"
#include "base/version.h"
#include "protocol/events.h"
#include "protocol/methods/methods.h"
#include "protocol/ring.h"
#include "raster/raster.h"
#include "scene/query/query.h"

// It rises only if a request that once worked stops working.
enum { PROTOCOL_VERSION = 1 };

struct screen_status status_of_screen(const struct protocol *protocol) {
	struct screen_status status;
	protocol->options.screen.describe(protocol->options.screen.context, &status);
	return status;
}

__attribute__((format(printf, 2, 3))) static void append(struct status_line *line, const char *format, ...) {
	size_t length = strlen(line->text);
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(line->text + length, sizeof(line->text) - length, format, arguments);
	va_end(arguments);
}

static const char *display_fault(const struct screen_status *screen) {
	return screen->problem ?: screen->output_count ? NULL : "no display";
}

static void describe_picture(const struct protocol *protocol, struct status_line *line) {
	const struct screen_status screen = status_of_screen(protocol);
	const size_t layers = scene_totals(protocol->options.scene).layers;
	if (!screen.output_count) {
		append(line, "nothing is shown: %s", display_fault(&screen));
		return;
	}
	if (screen.is_blanked || !layers) {
		append(line, screen.is_blanked ? "blanked" : "waiting for a scene");
	} else {
		append(line, "showing %zu layer%s", layers, layers == 1 ? "" : "s");
	}
	for (size_t i = 0; i < screen.output_count; i++) {
		const struct output_status *output = &screen.outputs[i];
		append(line, "%s %s %dx%d@%.0f", i ? "," : " on", output->name, output->width, output->height,
			1e9 / (double)output->refresh_ns);
	}
	append(line, "%s%s", screen.problem ? "; " : "", screen.problem ?: "");
}

struct status_line status_describe(const struct protocol *protocol) {
	const struct status_notes *notes = protocol->options.notes;
	struct status_line line = { "" };
	describe_picture(protocol, &line);
	append(&line, "%s%s", *notes->boot.message ? "; " : "", notes->boot.message);
	append(&line, "%s%s", *notes->reload.message ? "; " : "", notes->reload.message);
	text_clean(line.text);
	return line;
}

// Null for nothing.
static json_t *describe_text(const char *text) {
	struct status_line line = { "" };
	append(&line, "%s", text ?: "");
	text_clean(line.text);
	return *line.text ? json_string(line.text) : json_null();
}

static json_t *describe_limits(const struct protocol *protocol) {
	const struct {
		const char *name;
		uint64_t most;
	} limits[] = {
		{ "clients", protocol->options.max_clients },
		{ "memory_bytes", memory_limit() },
		{ "line_bytes", CONNECTION_MAX_LINE },
		{ "batch_requests", REQUEST_MAX_CALLS },
		{ "batch_descriptors", CONNECTION_MAX_FDS },
		{ "batch_frames", REQUEST_MAX_FRAMES },
		{ "blobs", BLOB_MAX_COUNT },
		{ "blob_bytes", BLOB_MAX_SIZE },
		{ "total_blob_bytes", BLOB_MAX_TOTAL },
		{ "streams", SHELF_MAX_ITEMS },
		{ "stream_buffers", RING_MAX_BUFFERS },
		{ "layers", SCENE_MAX_LAYERS },
		{ "name_bytes", SCENE_MAX_NAME_LENGTH },
		{ "nodes_2d", SCENE_MAX_ELEMENTS },
		{ "nodes_3d", SCENE_MAX_NODES },
		{ "views", SCENE_MAX_VIEWS },
		{ "resources", SCENE_MAX_RESOURCES },
		{ "image_side", RASTER_MAX_TEXTURE_SIZE },
		{ "transaction_bytes", SCENE_MAX_DATA_SIZE },
	};
	json_t *object = json_object();
	for (size_t i = 0; i < LENGTH(limits); i++) {
		if (json_object_set_new(object, limits[i].name, json_integer((json_int_t)limits[i].most)) < 0) {
			json_decref(object);
			return NULL;
		}
	}
	return object;
}

static json_t *describe_accepted(const struct input_settings *input) {
	static const char *const names[] = { INPUT_KIND_NAMES };
	json_t *object = json_object();
	for (size_t i = 0; i < LENGTH(names); i++) {
		if (json_object_set_new(object, names[i], json_boolean(!(input->refused_kinds & 1U << i))) < 0) {
			json_decref(object);
			return NULL;
		}
	}
	return object;
}

json_t *status_info(const struct session *session, const struct call *call) {
	(void)call;
	const struct status_notes *notes = session->protocol->options.notes;
	// clang-format off
	return json_pack("{s:s, s:i, s:s, s:o, s:o, s:o, s:o, s:o, s:o}",
		"version", RASTERD_VERSION,
		"protocol", PROTOCOL_VERSION,
		"run", session->protocol->run,
		"config", describe_text(notes->config),
		"state", describe_text(notes->state),
		"devices", describe_accepted(notes->input),
		"methods", method_names(),
		"events", events_list(~0U),
		"limits", describe_limits(session->protocol));
	// clang-format on
}

static json_t *describe_faults(const struct status_notes *notes, const struct screen_status *screen) {
	return json_pack("{s:o, s:o, s:o}", "display", describe_text(display_fault(screen)), "boot_scene",
		describe_text(notes->boot.message), "config", describe_text(notes->reload.message));
}

json_t *status_stats(const struct session *session, const struct call *call) {
	(void)call;
	const struct protocol_options *options = &session->protocol->options;
	struct screen_status screen = status_of_screen(session->protocol);
	struct scene_totals totals = scene_totals(options->scene);
	// clang-format off
	return json_pack("{s:s, s:o, s:I, s:I, s:{s:f, s:f, s:f, s:f}, s:I, s:I, s:I, s:o, s:o, s:b,"
		" s:{s:I, s:I}, s:I, s:I, s:I, s:I, s:s, s:i}",
		"status", status_describe(session->protocol).text,
		"faults", describe_faults(options->notes, &screen),
		"uptime", (json_int_t)((clock_now_ns() - options->notes->started_ns) / 1000000000),
		"frames", (json_int_t)screen.frames,
		"frame_ms", "mean", screen.mean_ms, "p50", screen.p50_ms, "p99", screen.p99_ms, "max", screen.max_ms,
		"missed_vblanks", (json_int_t)screen.missed_vblanks,
		"cancelled_frames", (json_int_t)screen.cancelled_frames,
		"tiles_drawn", (json_int_t)screen.tiles_drawn,
		"output", describe_output(screen.output),
		"outputs", describe_outputs(&screen),
		"blanked", screen.is_blanked,
		"memory", "resident", (json_int_t)memory_resident(), "limit", (json_int_t)memory_limit(),
		"clients", (json_int_t)session->protocol->session_count,
		"revision", (json_int_t)scene_revision(options->scene),
		"layers", (json_int_t)totals.layers,
		"nodes", (json_int_t)totals.nodes,
		"simd", screen.isa,
		"threads", screen.threads);
	// clang-format on
}

bool status_schema(struct session *session, struct call *call, const struct scene_resolver *resolver) {
	(void)resolver;
	call->answer = scene_schema();
	return call->answer || request_fail(&session->request, call, fault_out_of_memory());
}
