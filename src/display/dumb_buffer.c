#include "display/dumb_buffer.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <xf86drmMode.h>

enum { COLOR_BITS = 24, PIXEL_BITS = 32 };

bool dumb_buffer_init(struct dumb_buffer *buffer, int fd, int width, int height, struct error *error) {
	uint32_t pitch;
	if (drmModeCreateDumbBuffer(fd, width, height, PIXEL_BITS, 0, &buffer->handle, &pitch, &buffer->size) <
		0) {
		return error_set(error, "cannot allocate a %dx%d buffer: %s", width, height, strerror(errno));
	}
	if (drmModeAddFB(fd, width, height, COLOR_BITS, PIXEL_BITS, pitch, buffer->handle, &buffer->framebuffer) <
		0) {
		return error_set(error, "cannot scan out %dx%d in XRGB8888: %s", width, height, strerror(errno));
	}
	uint64_t offset;
	void *pixels = MAP_FAILED;
	if (drmModeMapDumbBuffer(fd, buffer->handle, &offset) == 0) {
		pixels = mmap(NULL, buffer->size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, (off_t)offset);
	}
	if (pixels == MAP_FAILED) {
		return error_set(error, "cannot map a buffer: %s", strerror(errno));
	}
	// Not every driver clears video memory, and what it held before is someone else's picture.
	memset(pixels, 0, (size_t)pitch * (size_t)height);
	buffer->surface = (struct raster_surface){ pixels, width, height, .pitch = pitch };
	return true;
}

void dumb_buffer_finish(struct dumb_buffer *buffer, int fd) {
	if (buffer->surface.pixels) {
		munmap(buffer->surface.pixels, buffer->size);
	}
	if (buffer->framebuffer) {
		drmModeRmFB(fd, buffer->framebuffer);
	}
	if (buffer->handle) {
		drmModeDestroyDumbBuffer(fd, buffer->handle);
	}
}
