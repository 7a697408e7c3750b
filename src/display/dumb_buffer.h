// A framebuffer that the CPU writes and the card scans out.
#pragma once

#include "base/error.h"
#include "raster/raster.h"

// Zeroed is empty.
struct dumb_buffer {
	uint32_t handle, framebuffer;
	uint64_t size;
	struct raster_surface surface;
};

// It starts black. Finish it even after a failure.
bool dumb_buffer_init(struct dumb_buffer *buffer, int fd, int width, int height, enum raster_format format,
	struct error *error);
void dumb_buffer_finish(struct dumb_buffer *buffer, int fd);
const char *dumb_buffer_format_name(enum raster_format format);
