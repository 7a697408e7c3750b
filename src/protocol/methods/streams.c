#include "protocol/methods/streams.h"

#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "protocol/methods/params.h"
#include "protocol/reply.h"
#include "protocol/ring.h"
#include "raster/raster.h"
#include "scene/reading/wording.h"
#include "scene/scene.h"

enum { DEFAULT_BUFFERS = 4, TALLEST_BT601 = 576 };

struct stream {
	struct shared shared;
	struct session *session;
	json_t *name;
	struct ring *ring;
	sd_event_source *releases; // from the commit on
};

// The last reference to one that was committed goes on the loop's thread.
static void stream_destroy(void *object) {
	struct stream *stream = object;
	sd_event_source_disable_unref(stream->releases);
	shared_unref(stream->ring);
	json_decref(stream->name);
	free(stream);
}

static int report_releases(sd_event_source *source, int fd, uint32_t events, void *context) {
	(void)source, (void)events;
	struct stream *stream = context;
	eventfd_read(fd, &(eventfd_t){ 0 });
	for (int buffer = 0; buffer < stream->ring->buffer_count; buffer++) {
		for (unsigned count = atomic_exchange(&stream->ring->releases[buffer], 0); count; count--) {
			reply_notify(stream->session, "stream.release",
				json_pack("{s:O, s:i}", "stream", stream->name, "buffer", buffer));
		}
	}
	return 0;
}

static bool read_layout(struct request *request, struct call *call, struct raster_video *layout) {
	static const char *const formats[] = {
		[RASTER_VIDEO_XRGB] = "xrgb", [RASTER_VIDEO_I420] = "i420", [RASTER_VIDEO_NV12] = "nv12", NULL
	};
	static const char *const matrices[] = { "bt601", "bt709", NULL };
	static const char *const ranges[] = { "limited", "full", NULL };
	int format = -1, width = 0, height = 0, range = 0;
	if (!param_choice(request, call, "format", formats, &format) ||
		!param_integer(request, call, "width", 1, RASTER_MAX_TEXTURE_SIZE, &width) ||
		!param_integer(request, call, "height", 1, RASTER_MAX_TEXTURE_SIZE, &height)) {
		return false;
	}
	int matrix = height > TALLEST_BT601;
	bool ok = param_choice(request, call, "matrix", matrices, &matrix) &&
		param_choice(request, call, "range", ranges, &range);
	*layout = (struct raster_video){ format, width, height, .is_bt709 = matrix, .is_full_range = range };
	return ok;
}

static struct ring *receive_ring(struct session *session, struct call *call) {
	struct request *request = &session->request;
	struct raster_video layout;
	int buffers = DEFAULT_BUFFERS;
	if (!read_layout(request, call, &layout) ||
		!param_integer(request, call, "buffers", 2, RING_MAX_BUFFERS, &buffers)) {
		return NULL;
	}
	uint64_t needed = ring_buffer_size(&layout) * (uint64_t)buffers;
	if (needed > BLOB_MAX_SIZE) {
		request_fail(request, call,
			fault_create(FAULT_LIMIT_EXCEEDED, "buffers", "a stream holds at most %d GiB",
				(int)(BLOB_MAX_SIZE >> 30)));
		return NULL;
	}
	uint64_t size;
	int memfd = upload_take_memfd(session, call, true, &size);
	if (memfd < 0) {
		return NULL;
	}
	struct ring *ring = size < needed ? NULL : ring_create(&layout, buffers, memfd);
	close(memfd);
	if (!ring) {
		request_fail(request, call,
			size < needed
				? fault_create(FAULT_INVALID_VALUE, "fd", "%d buffers take %zu bytes, but it has %zu",
					  buffers, (size_t)needed, (size_t)size)
				: fault_out_of_memory());
	}
	return ring;
}

bool stream_open_receive(struct session *session, struct call *call) {
	struct request *request = &session->request;
	const char *name;
	if (!param_name(request, call, "name", &name) || !shelf_make_room(&session->streams, request, call)) {
		return false;
	}
	struct stream *stream = call->made = malloc(sizeof(*stream));
	if (!stream) {
		return request_fail(request, call, fault_out_of_memory());
	}
	*stream = (struct stream){
		.shared.destroy = stream_destroy,
		.session = session,
		.name = json_incref(json_object_get(call->params, "name")),
		.ring = receive_ring(session, call),
	};
	return stream->ring;
}

json_t *stream_open(struct session *session, struct call *call) {
	struct stream *stream = call->made;
	const struct ring *ring = stream->ring;
	json_t *result = NULL;
	if (sd_event_add_io(session->protocol->loop, &stream->releases, ring->released_fd, EPOLLIN,
			report_releases, stream) >= 0 &&
		shelf_put(&session->streams, call, stream)) {
		result = json_pack("{s:O, s:i, s:I}", "name", stream->name, "buffers", ring->buffer_count,
			"buffer_size", (json_int_t)ring->buffer_size);
	}
	call->made = NULL;
	shared_unref(stream);
	return result;
}

static bool add_update(struct session *session, struct call *call, const char *id, bool is_texture) {
	call->update = json_pack("{s:O*, s:{s:{s:O}}}", "layer", json_object_get(call->params, "layer"),
		is_texture ? "textures" : "nodes", id, "src", call->src);
	return (call->update &&
			   scene_transaction_add(session->transaction,
				   is_texture ? SCENE_RESOURCE_UPDATE : SCENE_NODE_UPDATE, call->update)) ||
		request_fail(&session->request, call, fault_out_of_memory());
}

bool stream_present_add(struct session *session, struct call *call) {
	struct request *request = &session->request;
	bool is_texture = json_object_get(call->params, "texture");
	if (is_texture && json_object_get(call->params, "node")) {
		return request_fail(request, call,
			fault_create(FAULT_INVALID_VALUE, "texture", "give \"node\" or \"texture\", not both"));
	}
	if (request->frame_count == REQUEST_MAX_FRAMES) {
		return request_fail(request, call,
			fault_create(FAULT_LIMIT_EXCEEDED, "", "a batch presents at most %d frames", REQUEST_MAX_FRAMES));
	}
	const struct stream *stream = shelf_get(&session->streams, request, call);
	const char *id;
	int buffer = -1;
	if (!stream || !param_integer(request, call, "buffer", 0, stream->ring->buffer_count - 1, &buffer) ||
		!param_name(request, call, is_texture ? "texture" : "node", &id)) {
		return false;
	}
	call->made = ring_borrow(stream->ring, buffer);
	call->src = json_sprintf("%s#%d", json_string_value(stream->name), buffer);
	if (!call->made || !call->src) {
		return request_fail(request, call, fault_out_of_memory());
	}
	request->frames[request->frame_count++] = call;
	return add_update(session, call, id, is_texture);
}

json_t *stream_present_fault(const struct call *call, const struct scene_error *error) {
	const bool refuses_src =
		error->code == SCENE_ERROR_UNKNOWN_PROPERTY || error->code == SCENE_ERROR_INVALID_VALUE;
	if (!refuses_src || strncmp(error->path, "nodes", strlen("nodes")) != 0) {
		return fault_from_scene(error);
	}
	return fault_create(FAULT_INVALID_VALUE, "node", "%s is not an image, so it cannot show video",
		quote(json_string_value(json_object_get(call->params, "node"))).text);
}

json_t *stream_present(struct session *session, struct call *call) {
	(void)session;
	((struct ring_frame *)call->made)->is_owed = true;
	return NULL;
}

struct video_frame *streams_find_frame(const struct request *request, const char *src) {
	for (size_t i = 0; i < request->frame_count; i++) {
		if (strcmp(json_string_value(request->frames[i]->src), src) == 0) {
			return request->frames[i]->made;
		}
	}
	return NULL;
}

bool stream_close_receive(struct session *session, struct call *call) {
	return shelf_get(&session->streams, &session->request, call);
}

json_t *stream_close(struct session *session, struct call *call) {
	shelf_drop(&session->streams, call);
	return json_object();
}
