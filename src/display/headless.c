// Two buffers in ordinary memory, and a timer in place of a vblank.
#include <stdlib.h>

#include "base/util.h"
#include "display/backend.h"

enum { CACHE_LINE = 64 };

static void headless_present(struct display *display, int buffer, const struct display_damage *damage) {
	(void)buffer, (void)damage;
	display_flip_at_next_tick(display);
}

static void headless_destroy(struct display *display) {
	for (int i = 0; i < DISPLAY_BUFFERS; i++) {
		free(display->surfaces[i].pixels);
	}
	display_finish(display);
	free(display);
}

static const struct display_backend headless_backend = {
	.present = headless_present,
	.destroy = headless_destroy,
};

static bool allocate_surfaces(struct display *display, int width, int height, struct error *error) {
	size_t pitch = roundup((size_t)width * sizeof(uint32_t), CACHE_LINE);
	for (int i = 0; i < DISPLAY_BUFFERS; i++) {
		void *pixels = aligned_alloc(CACHE_LINE, pitch * (size_t)height);
		if (!pixels) {
			return error_set(error, "out of memory for a display of %dx%d", width, height);
		}
		display->surfaces[i] = (struct raster_surface){ pixels, width, height, .pitch = pitch };
	}
	return true;
}

struct display *display_create_headless(
	sd_event *loop, int width, int height, const struct display_listener *listener, struct error *error) {
	if (MIN(width, height) < 1 || MAX(width, height) > RASTER_MAX_SURFACE_SIZE) {
		error_set(error, "a display cannot be %dx%d: each side must be from 1 to %d", width, height,
			RASTER_MAX_SURFACE_SIZE);
		return NULL;
	}
	struct display *display = calloc(1, sizeof(*display));
	if (!display) {
		error_set(error, "out of memory");
		return NULL;
	}
	display->output = (struct display_output){ "headless", "headless", width, height,
		.refresh_ns = DISPLAY_DEFAULT_REFRESH_NS };
	if (!display_init(display, &headless_backend, loop, listener, error) ||
		!allocate_surfaces(display, width, height, error)) {
		headless_destroy(display);
		return NULL;
	}
	return display;
}
