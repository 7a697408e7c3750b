// Video, through a ring of buffers that is shared with the daemon.
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/planes.h"
#include "client.h"

// One on screen, one on its way there, one being filled, and one whose release is in the post.
enum { BUFFERS = 4, MAX_SIDE = 16384 };

struct rasterd_stream {
	LIST_ENTRY(rasterd_stream) link;
	struct rasterd *daemon;
	char name[32];
	char *open_params;
	json_t *present_params;
	bool is_open; // on this connection
	struct planes planes;
	int memfd;
	uint8_t *memory;
	int64_t presented[BUFFERS]; // the request that gave each to the daemon; 0 while it is ours
	int acquired; // or -1
};

static bool describe(struct rasterd_stream *stream, const struct rasterd_stream_options *options,
	struct rasterd_error *error) {
	static const char *const formats[] = { "xrgb", "i420", "nv12" };
	static const char *const matrices[] = { NULL, "bt601", "bt709" };
	if ((unsigned)options->format > RASTERD_NV12 || (unsigned)options->matrix > RASTERD_BT709) {
		return rasterd_fail(error, RASTERD_INVALID_PARAMS, "unknown format or matrix");
	}
	if (options->width < 1 || options->height < 1 || options->width > MAX_SIDE ||
		options->height > MAX_SIDE) {
		return rasterd_fail(error, RASTERD_INVALID_PARAMS, "a frame has 1 to %d pixels a side", MAX_SIDE);
	}
	stream->planes = planes_of(options->format, (size_t)options->width, (size_t)options->height);
	snprintf(stream->name, sizeof(stream->name), "librasterd %u", ++stream->daemon->streams_opened);
	stream->present_params = json_pack("{s:s, s:s*, s:s*, s:s*}", "stream", stream->name, "layer",
		options->layer, "node", options->node, "texture", options->texture);
	json_t *params = json_pack("{s:s, s:s, s:i, s:i, s:i, s:s*, s:s}", "name", stream->name, "format",
		formats[options->format], "width", options->width, "height", options->height, "buffers", BUFFERS,
		"matrix", matrices[options->matrix], "range", options->full_range ? "full" : "limited");
	stream->open_params = rasterd_dump(params, error);
	return stream->open_params &&
		(stream->present_params || rasterd_fail(error, RASTERD_INVALID_PARAMS, "the name is not UTF-8"));
}

static bool share_memory(struct rasterd_stream *stream, struct rasterd_error *error) {
	off_t size = (off_t)stream->planes.size * BUFFERS;
	stream->memfd = memfd_create("rasterd stream", MFD_CLOEXEC | MFD_ALLOW_SEALING);
	if (stream->memfd >= 0 && ftruncate(stream->memfd, size) == 0 &&
		fcntl(stream->memfd, F_ADD_SEALS, F_SEAL_SHRINK) == 0) {
		stream->memory = mmap(NULL, (size_t)size, PROT_READ | PROT_WRITE, MAP_SHARED, stream->memfd, 0);
	}
	return stream->memory != MAP_FAILED ||
		rasterd_fail(error, RASTERD_OUT_OF_RESOURCES, "cannot share memory: %s", strerror(errno));
}

static bool introduce(struct rasterd_stream *stream, struct rasterd_error *error) {
	struct rasterd_request request = { .method = "stream.open", .params = stream->open_params };
	stream->is_open = stream->is_open || rasterd_upload(stream->daemon, &request, stream->memfd, error);
	return stream->is_open;
}

struct rasterd_stream *rasterd_stream_open(
	struct rasterd *daemon, const struct rasterd_stream_options *options, struct rasterd_error *error) {
	struct rasterd_stream *stream = malloc(sizeof(*stream));
	if (!stream) {
		rasterd_fail_memory(error);
		return NULL;
	}
	*stream = (struct rasterd_stream){ .daemon = daemon, .memfd = -1, .memory = MAP_FAILED, .acquired = -1 };
	LIST_INSERT_HEAD(&daemon->streams, stream, link);
	if (!describe(stream, options, error) || !share_memory(stream, error) || !introduce(stream, error)) {
		rasterd_stream_close(stream);
		return NULL;
	}
	return stream;
}

void rasterd_stream_close(struct rasterd_stream *stream) {
	if (!stream) {
		return;
	}
	if (stream->is_open) {
		char params[64];
		snprintf(params, sizeof(params), "{\"stream\":\"%s\"}", stream->name);
		rasterd_call(stream->daemon, "stream.close", params, NULL, NULL);
	}
	if (stream->memory != MAP_FAILED) {
		munmap(stream->memory, stream->planes.size * BUFFERS);
	}
	if (stream->memfd >= 0) {
		close(stream->memfd);
	}
	LIST_REMOVE(stream, link);
	json_decref(stream->present_params);
	free(stream->open_params);
	free(stream);
}

static bool take_free_buffer(void *context) {
	struct rasterd_stream *stream = context;
	for (int i = 0; i < BUFFERS && stream->acquired < 0; i++) {
		stream->acquired = stream->presented[i] ? -1 : i;
	}
	return stream->acquired >= 0;
}

int rasterd_stream_acquire(struct rasterd_stream *stream, struct rasterd_buffer *buffer, int timeout_ms,
	struct rasterd_error *error) {
	int status = rasterd_pump_until(stream->daemon, take_free_buffer, stream, timeout_ms, error);
	if (status <= 0) {
		return status;
	}
	const struct planes *planes = &stream->planes;
	*buffer = (struct rasterd_buffer){ .size = planes->size };
	for (int i = 0; i < 3 && planes->pitches[i]; i++) {
		buffer->planes[i] = stream->memory + planes->size * (size_t)stream->acquired + planes->offsets[i];
		buffer->pitches[i] = planes->pitches[i];
	}
	return 1;
}

int64_t rasterd_stream_present(struct rasterd_stream *stream, struct rasterd_error *error) {
	if (stream->acquired < 0) {
		return rasterd_fail(error, RASTERD_INVALID_REQUEST, "no buffer has been acquired");
	}
	if (json_object_set_new(stream->present_params, "buffer", json_integer(stream->acquired)) < 0) {
		return rasterd_fail_memory(error);
	}
	char *params = introduce(stream, error) ? rasterd_dump(json_incref(stream->present_params), error) : NULL;
	int64_t id = params ? rasterd_send(stream->daemon, "stream.present", params, error) : 0;
	free(params);
	if (id) {
		stream->presented[stream->acquired] = id;
		stream->acquired = -1;
	}
	return id;
}

static bool hear_release(struct rasterd *daemon, const char *params) {
	json_t *json = json_loads(params, 0, NULL);
	const char *name = "";
	int buffer = -1;
	json_unpack(json, "{s:s, s:i}", "stream", &name, "buffer", &buffer);
	struct rasterd_stream *stream = LIST_FIRST(&daemon->streams);
	while (stream && strcmp(stream->name, name) != 0) {
		stream = LIST_NEXT(stream, link);
	}
	if (stream && buffer >= 0 && buffer < BUFFERS) {
		stream->presented[buffer] = 0;
	}
	json_decref(json);
	return stream;
}

bool rasterd_streams_hear(void *context, const struct rasterd_letter *letter) {
	struct rasterd *daemon = context;
	if (letter->event) {
		return strcmp(letter->event, "stream.release") == 0 && hear_release(daemon, letter->json);
	}
	// A frame that was refused gets no release.
	struct rasterd_stream *stream;
	LIST_FOREACH(stream, &daemon->streams, link) {
		for (int i = 0; i < BUFFERS && letter->error; i++) {
			stream->presented[i] = stream->presented[i] == letter->id ? 0 : stream->presented[i];
		}
	}
	return false;
}

void rasterd_streams_reset(struct rasterd *daemon) {
	struct rasterd_stream *stream;
	LIST_FOREACH(stream, &daemon->streams, link) {
		stream->is_open = false;
		memset(stream->presented, 0, sizeof(stream->presented));
	}
}
