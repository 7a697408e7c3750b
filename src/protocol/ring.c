#include "protocol/ring.h"

#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/planes.h"

static struct planes layout_planes(const struct raster_video *layout) {
	static const enum rasterd_format formats[] = { [RASTER_VIDEO_XRGB] = RASTERD_XRGB,
		[RASTER_VIDEO_I420] = RASTERD_I420,
		[RASTER_VIDEO_NV12] = RASTERD_NV12 };
	return planes_of(formats[layout->format], (size_t)layout->width, (size_t)layout->height);
}

uint64_t ring_buffer_size(const struct raster_video *layout) {
	return layout_planes(layout).size;
}

static void ring_destroy(void *object) {
	struct ring *ring = object;
	memory_unmap(ring->memory, ring->buffer_size * (size_t)ring->buffer_count);
	if (ring->released_fd >= 0) {
		close(ring->released_fd);
	}
	free(ring);
}

struct ring *ring_create(const struct raster_video *layout, int buffer_count, int memfd) {
	struct ring *ring = malloc(sizeof(*ring));
	if (!ring) {
		return NULL;
	}
	size_t buffer_size = (size_t)ring_buffer_size(layout);
	*ring = (struct ring){
		.shared.destroy = ring_destroy,
		.layout = *layout,
		.buffer_count = buffer_count,
		.buffer_size = buffer_size,
		.memory = memory_map(memfd, buffer_size * (size_t)buffer_count, MAP_SHARED),
		.released_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
	};
	if (!ring->memory || ring->released_fd < 0) {
		ring_destroy(ring);
		return NULL;
	}
	return ring;
}

static void give_back(void *object) {
	struct ring_frame *frame = object;
	if (frame->is_owed) {
		frame->ring->releases[frame->buffer]++;
		eventfd_write(frame->ring->released_fd, 1);
	}
	shared_unref(frame->ring);
	free(frame);
}

struct ring_frame *ring_borrow(struct ring *ring, int buffer) {
	struct ring_frame *frame = malloc(sizeof(*frame));
	if (!frame) {
		return NULL;
	}
	*frame = (struct ring_frame){ .frame = { .shared.destroy = give_back, .video = ring->layout },
		.ring = shared_ref(ring),
		.buffer = buffer };
	struct raster_video *video = &frame->frame.video;
	struct planes planes = layout_planes(video);
	for (int i = 0; i < 3 && planes.pitches[i]; i++) {
		video->planes[i] = ring->memory + planes.size * (size_t)buffer + planes.offsets[i];
		video->pitches[i] = planes.pitches[i];
	}
	return frame;
}
