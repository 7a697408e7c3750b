#include "display/dumb_buffer.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <xf86drmMode.h>

static const struct {
	const char *name;
	uint8_t color_bits, pixel_bits;
} formats[] = {
	[RASTER_XRGB8888] = { "XRGB8888", 24, 32 },
	[RASTER_RGB565] = { "RGB565", 16, 16 },
};

const char *dumb_buffer_format_name(enum raster_format format) {
	return formats[format].name;
}

bool dumb_buffer_init(struct dumb_buffer *buffer, int fd, int width, int height, enum raster_format format,
	struct error *error) {
	const char *name = formats[format].name;
	uint8_t bits = formats[format].pixel_bits;
	uint32_t pitch;
	if (drmModeCreateDumbBuffer(fd, width, height, bits, 0, &buffer->handle, &pitch, &buffer->size) < 0) {
		return error_set(error, "cannot allocate %dx%d in %s: %s", width, height, name, strerror(errno));
	}
	if (drmModeAddFB(fd, width, height, formats[format].color_bits, bits, pitch, buffer->handle,
			&buffer->framebuffer) < 0) {
		return error_set(error, "cannot scan out %dx%d in %s: %s", width, height, name, strerror(errno));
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
	*buffer = (struct dumb_buffer){ 0 };
}
