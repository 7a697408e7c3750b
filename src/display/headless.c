#include "display/headless.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
	size_t pitch = roundup((size_t)width * (display->output.format == RASTER_RGB565 ? 2 : 4), CACHE_LINE);
	for (int i = 0; i < DISPLAY_BUFFERS; i++) {
		void *pixels = aligned_alloc(CACHE_LINE, pitch * (size_t)height);
		if (!pixels) {
			return error_set(error, "out of memory for a display of %dx%d", width, height);
		}
		display->surfaces[i] = (struct raster_surface){ pixels, width, height, .pitch = pitch };
	}
	return true;
}

struct display *headless_create(
	sd_event *loop, const struct display_settings *settings, struct error *error) {
	int width = settings->mode.width;
	int height = settings->mode.height;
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
	int millihertz = settings->mode.millihertz;
	display->output = (struct display_output){
		.backend = "headless",
		.width = width,
		.height = height,
		.refresh_ns =
			millihertz ? UINT64_C(1000000000000) / (uint64_t)millihertz : DISPLAY_DEFAULT_REFRESH_NS,
		.format = settings->format == DISPLAY_RGB565 ? RASTER_RGB565 : RASTER_XRGB8888,
	};
	snprintf(display->output.name, sizeof(display->output.name), "%s", settings->name);
	display->backlight =
		(struct backlight){ .is_pretended = strcmp(settings->backlight, "none") != 0, .level = 1 };
	if (!display_init(display, &headless_backend, loop, error) ||
		!allocate_surfaces(display, width, height, error)) {
		headless_destroy(display);
		return NULL;
	}
	return display;
}
