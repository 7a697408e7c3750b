#include "display/scanout.h"

#include <string.h>

#include "base/log.h"
#include "display/modes.h"

static void free_buffers(struct scanout *scanout) {
	for (int i = 0; i < DISPLAY_BUFFERS; i++) {
		dumb_buffer_finish(&scanout->buffers[i], scanout->route.card->fd);
	}
}

static bool try_format(struct scanout *scanout, enum raster_format format, struct error *error) {
	struct route *route = &scanout->route;
	int width = route->mode.hdisplay;
	int height = route->mode.vdisplay;
	free_buffers(scanout);
	scanout->format = format;
	for (int i = 0; i < DISPLAY_BUFFERS; i++) {
		if (!dumb_buffer_init(&scanout->buffers[i], route->card->fd, width, height, format, error)) {
			return false;
		}
	}
	int result = route_start(route, scanout->buffers[0].framebuffer);
	return result == 0 || error_set(error, "cannot set the mode %dx%d: %s", width, height, strerror(-result));
}

// Keeps the first reason for failing in `why`.
static bool try_mode(
	struct scanout *scanout, const drmModeModeInfo *mode, enum display_format wanted, struct error *why) {
	struct error later;
	scanout->route.mode = *mode;
	return (wanted != DISPLAY_RGB565 && try_format(scanout, RASTER_XRGB8888, *why->message ? &later : why)) ||
		(wanted != DISPLAY_XRGB8888 && try_format(scanout, RASTER_RGB565, *why->message ? &later : why));
}

static bool try_modes(struct scanout *scanout, const struct connector *connector, enum display_format wanted,
	struct error *why) {
	if (try_mode(scanout, &connector->mode, wanted, why)) {
		return true;
	}
	drmModeModeInfo own = mode_choose(connector->info, &(struct display_mode){ 0 });
	const drmModeModeInfo *mode =
		mode_timings_equal(&own, &connector->mode) ? mode_fall_back(connector->info, &own) : &own;
	while (mode && !try_mode(scanout, mode, wanted, why)) {
		mode = mode_fall_back(connector->info, mode);
	}
	return mode;
}

// Any picture is better than none, so even what the settings ask for gives way.
static bool light(struct scanout *scanout, const struct connector *connector, struct error *why) {
	enum display_format wanted = connector->settings->format;
	if (wanted == DISPLAY_RGB565) {
		return try_mode(scanout, &connector->mode, wanted, why) ||
			try_modes(scanout, connector, DISPLAY_ANY_FORMAT, why);
	}
	return try_modes(scanout, connector, wanted, why) ||
		(wanted == DISPLAY_XRGB8888 && try_modes(scanout, connector, DISPLAY_RGB565, why));
}

bool scanout_init(
	struct scanout *scanout, const struct connector *connector, struct crtc *crtc, struct error *error) {
	struct card *card = connector->card;
	card_claim_crtc(card, crtc, connector->info);
	*scanout = (struct scanout){
		.route = { card, crtc, .connector = connector->info->connector_id },
		.before = drmModeGetCrtc(card->fd, crtc->id),
	};
	*error->message = '\0';
	if (!light(scanout, connector, error)) {
		return false;
	}
	if (*error->message) {
		const drmModeModeInfo *mode = &scanout->route.mode;
		log_warning("%s falls back to %dx%d in %s: %s", connector->name, mode->hdisplay, mode->vdisplay,
			dumb_buffer_format_name(scanout->format), error->message);
	}
	return true;
}

void scanout_hand_back(struct scanout *scanout) {
	drmModeCrtc *before = scanout->before;
	if (before && before->mode_valid && before->buffer_id) {
		drmModeSetCrtc(scanout->route.card->fd, before->crtc_id, before->buffer_id, before->x, before->y,
			&scanout->route.connector, 1, &before->mode);
	}
}

void scanout_finish(struct scanout *scanout) {
	drmModeFreeCrtc(scanout->before);
	free_buffers(scanout);
}
