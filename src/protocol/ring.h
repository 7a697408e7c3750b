// Buffers of video in memory that is shared with a client, and the frames that borrow them.
#pragma once

#include "scene/video.h"

enum { RING_MAX_BUFFERS = 16 };

// It lasts as long as any of its frames, so a picture outlives the connection that brought it.
struct ring {
	struct shared shared;
	struct raster_video layout; // with no planes
	int buffer_count;
	size_t buffer_size;
	const uint8_t *memory;
	int released_fd; // an eventfd, readable when there is something in `releases`
	atomic_uint releases[RING_MAX_BUFFERS];
};

struct ring_frame {
	struct video_frame frame;
	struct ring *ring;
	int buffer;
	atomic_bool is_owed; // the client is to hear of its release
};

// Of a frame with packed rows.
uint64_t ring_buffer_size(const struct raster_video *layout);

// `memfd` stays the caller's. It holds all the buffers, and cannot shrink. Both return NULL if they run out.
struct ring *ring_create(const struct raster_video *layout, int buffer_count, int memfd);
struct ring_frame *ring_borrow(struct ring *ring, int buffer);
