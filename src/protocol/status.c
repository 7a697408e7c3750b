#include "protocol/status.h"

#include "base/util.h"
#include "base/version.h"
#include "protocol/events.h"
#include "protocol/methods.h"
#include "protocol/ring.h"
#include "raster/raster.h"
#include "scene/query.h"

// It rises only if a request that once worked stops working.
enum { PROTOCOL_VERSION = 1 };

struct screen_status status_of_screen(const struct protocol *protocol) {
	struct screen_status status;
	protocol->options.screen.describe(protocol->options.screen.context, &status);
	return status;
}

static json_t *describe_limits(const struct protocol *protocol) {
	const struct {
		const char *name;
		uint64_t most;
	} limits[] = {
		{ "clients", protocol->options.max_clients },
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

json_t *status_info(const struct session *session, const struct call *call) {
	(void)call;
	return json_pack("{s:s, s:i, s:s, s:o, s:o, s:o}", "version", RASTERD_VERSION, "protocol",
		PROTOCOL_VERSION, "run", session->protocol->run, "methods", method_names(), "events",
		events_list(~0U), "limits", describe_limits(session->protocol));
}

json_t *status_outputs(const struct session *session, const struct call *call) {
	(void)call;
	const struct display_output *output = status_of_screen(session->protocol).output;
	return output ? json_pack("{s:[o]}", "outputs", describe_output(output)) : json_pack("{s:[]}", "outputs");
}

json_t *status_stats(const struct session *session, const struct call *call) {
	(void)call;
	const struct protocol_options *options = &session->protocol->options;
	struct screen_status screen = status_of_screen(session->protocol);
	struct scene_totals totals = scene_totals(options->scene);
	// clang-format off
	return json_pack("{s:I, s:{s:f, s:f, s:f, s:f}, s:I, s:I, s:I, s:o, s:I, s:I, s:I, s:I, s:s, s:i}",
		"frames", (json_int_t)screen.frames,
		"frame_ms", "mean", screen.mean_ms, "p50", screen.p50_ms, "p99", screen.p99_ms, "max", screen.max_ms,
		"missed_vblanks", (json_int_t)screen.missed_vblanks,
		"cancelled_frames", (json_int_t)screen.cancelled_frames,
		"tiles_drawn", (json_int_t)screen.tiles_drawn,
		"output", describe_output(screen.output),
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
