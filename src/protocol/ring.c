#include "protocol/ring.h"

#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <unistd.h>

static size_t plane_pitch(const struct raster_video *layout, int plane) {
	size_t width = (size_t)layout->width;
	size_t half = (width + 1) / 2;
	const size_t pitches[][3] = {
		[RASTER_VIDEO_XRGB] = { 4 * width },
		[RASTER_VIDEO_I420] = { width, half, half },
		[RASTER_VIDEO_NV12] = { width, 2 * half },
	};
	return pitches[layout->format][plane];
}

static size_t plane_size(const struct raster_video *layout, int plane) {
	return plane_pitch(layout, plane) * (size_t)(plane ? (layout->height + 1) / 2 : layout->height);
}

uint64_t ring_buffer_size(const struct raster_video *layout) {
	return (uint64_t)plane_size(layout, 0) + plane_size(layout, 1) + plane_size(layout, 2);
}

static void ring_destroy(void *object) {
	struct ring *ring = object;
	if (ring->memory != MAP_FAILED) {
		munmap((void *)ring->memory, ring->buffer_size * (size_t)ring->buffer_count);
	}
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
		.memory = mmap(NULL, buffer_size * (size_t)buffer_count, PROT_READ, MAP_SHARED, memfd, 0),
		.released_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
	};
	if (ring->memory == MAP_FAILED || ring->released_fd < 0) {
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
	*frame = (struct ring_frame){
		.frame = { .shared.destroy = give_back, .video = ring->layout }, .ring = shared_ref(ring), .buffer = buffer
	};
	struct raster_video *video = &frame->frame.video;
	const uint8_t *next = ring->memory + ring->buffer_size * (size_t)buffer;
	for (int plane = 0; plane < 3 && plane_pitch(video, plane); plane++) {
		video->planes[plane] = next;
		video->pitches[plane] = plane_pitch(video, plane);
		next += plane_size(video, plane);
	}
	return frame;
}
