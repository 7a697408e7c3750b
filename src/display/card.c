#include "display/card.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <xf86drm.h>

#include "base/util.h"
#include "display/backend.h"

// From the least hopeful to the most. The advice given is for the card that came nearest to working.
enum verdict {
	NO_CARD,
	CANNOT_OPEN,
	NO_OUTPUTS,
	NOT_CONNECTED,
	NO_MODE,
	NO_CRTC,
	NO_PERMISSION,
	HELD,
	USABLE
};

static const char load_driver[] = "load the kernel's driver for the graphics card";

static const struct {
	const char *reason, *advice;
} explanations[] = {
	[NO_CARD] = { "there is no /dev/dri/card*", load_driver },
	[CANNOT_OPEN] = { "cannot be opened", load_driver },
	[NO_OUTPUTS] = { "cannot drive a screen", load_driver },
	[NOT_CONNECTED] = { "has no screen connected", "connect a screen and switch it on" },
	[NO_MODE] = { "has a screen with no usable mode",
		"name a mode with video= on the kernel's command line" },
	[NO_CRTC] = { "has no free CRTC for its screen", "disconnect the other screens" },
	[NO_PERMISSION] = { "may not be opened by this user", "join the group \"video\" and log in again" },
	[HELD] = { "is held by another program",
		"stop the desktop, splash screen or rasterd that is DRM master" },
};

// A mode from video= on the kernel's command line beats the screen's own wish. 0 is unusable.
static int rank_mode(const drmModeModeInfo *mode) {
	if (MAX(mode->hdisplay, mode->vdisplay) > RASTER_MAX_SURFACE_SIZE) {
		return 0;
	}
	if (mode->type & DRM_MODE_TYPE_USERDEF) {
		return 3;
	}
	return mode->type & DRM_MODE_TYPE_PREFERRED ? 2 : 1;
}

static bool choose_mode(struct card *card, const drmModeConnector *connector) {
	int best = 0;
	for (int i = 0; i < connector->count_modes; i++) {
		int rank = rank_mode(&connector->modes[i]);
		if (rank > best) {
			best = rank;
			card->mode = connector->modes[i];
		}
	}
	return best > 0;
}

static uint32_t encoder_crtc(int fd, uint32_t id) {
	drmModeEncoder *encoder = drmModeGetEncoder(fd, id);
	uint32_t crtc = encoder ? encoder->crtc_id : 0;
	drmModeFreeEncoder(encoder);
	return crtc;
}

static bool crtc_is_free(int fd, const drmModeRes *resources, uint32_t crtc) {
	for (int i = 0; i < resources->count_encoders; i++) {
		if (encoder_crtc(fd, resources->encoders[i]) == crtc) {
			return false;
		}
	}
	return true;
}

// Keeping the CRTC that already drives the connector spares most screens a blink.
static bool choose_crtc(struct card *card, const drmModeRes *resources, const drmModeConnector *connector) {
	uint32_t current = encoder_crtc(card->fd, connector->encoder_id);
	uint32_t possible = drmModeConnectorGetPossibleCrtcs(card->fd, connector);
	for (int i = 0; i < resources->count_crtcs; i++) {
		uint32_t crtc = resources->crtcs[i];
		if (current ? crtc == current : (possible >> i & 1) && crtc_is_free(card->fd, resources, crtc)) {
			card->crtc = crtc;
			card->crtc_index = i;
			return true;
		}
	}
	return false;
}

static enum verdict try_connector(
	struct card *card, const drmModeRes *resources, const drmModeConnector *connector) {
	if (!connector || connector->connection != DRM_MODE_CONNECTED) {
		return NOT_CONNECTED;
	}
	if (!choose_mode(card, connector)) {
		return NO_MODE;
	}
	if (!choose_crtc(card, resources, connector)) {
		return NO_CRTC;
	}
	const char *type = drmModeGetConnectorTypeName(connector->connector_type);
	snprintf(card->connector_name, sizeof(card->connector_name), "%s-%u", type ? type : "Unknown",
		connector->connector_type_id);
	card->connector = connector->connector_id;
	return USABLE;
}

static enum verdict try_resources(struct card *card, const drmModeRes *resources) {
	if (!resources || resources->count_connectors == 0) {
		return NO_OUTPUTS;
	}
	// Whoever opens a card that has no master becomes it, with no need for privilege.
	if (!drmIsMaster(card->fd)) {
		return HELD;
	}
	enum verdict best = NOT_CONNECTED;
	for (int i = 0; i < resources->count_connectors && best != USABLE; i++) {
		drmModeConnector *connector = drmModeGetConnector(card->fd, resources->connectors[i]);
		enum verdict verdict = try_connector(card, resources, connector);
		drmModeFreeConnector(connector);
		best = MAX(best, verdict);
	}
	return best;
}

static enum verdict try_card(struct card *card, const char *path) {
	snprintf(card->path, sizeof(card->path), "%s", path);
	card->fd = open(path, O_RDWR | O_CLOEXEC | O_NONBLOCK);
	if (card->fd < 0) {
		return errno == EACCES || errno == EPERM ? NO_PERMISSION : CANNOT_OPEN;
	}
	drmModeRes *resources = drmModeGetResources(card->fd);
	enum verdict verdict = try_resources(card, resources);
	drmModeFreeResources(resources);
	if (verdict != USABLE) {
		card_close(card);
	}
	return verdict;
}

static void note_verdict(struct error *tried, const char *path, enum verdict verdict) {
	const char *cause = strerror(errno);
	error_set(
		tried, "%s%s%s %s", tried->message, *tried->message ? ", " : "", path, explanations[verdict].reason);
	if (verdict == CANNOT_OPEN) {
		error_set(tried, "%s (%s)", tried->message, cause);
	}
}

bool card_find(struct card *card, struct error *error) {
	card->fd = -1;
	glob_t paths = { 0 };
	glob("/dev/dri/card*", 0, NULL, &paths);
	struct error tried = { "" };
	enum verdict best = NO_CARD;
	for (size_t i = 0; i < paths.gl_pathc; i++) {
		enum verdict verdict = try_card(card, paths.gl_pathv[i]);
		best = MAX(best, verdict);
		if (verdict == USABLE) {
			break;
		}
		note_verdict(&tried, paths.gl_pathv[i], verdict);
	}
	globfree(&paths);
	return best == USABLE ||
		error_set(error, "no usable display: %s; %s",
			best == NO_CARD ? explanations[best].reason : tried.message, explanations[best].advice);
}

void card_close(struct card *card) {
	if (card->fd >= 0) {
		close(card->fd);
		card->fd = -1;
	}
}

uint64_t card_refresh_ns(const struct card *card) {
	const drmModeModeInfo *mode = &card->mode;
	uint64_t period = mode->clock ? (uint64_t)mode->htotal * mode->vtotal * 1000000 / mode->clock : 0;
	if (mode->flags & DRM_MODE_FLAG_INTERLACE) {
		period /= 2;
	}
	if (mode->flags & DRM_MODE_FLAG_DBLSCAN) {
		period *= 2;
	}
	// Drivers for panels on SPI or USB make their timings up: believe only 10 to 1000 Hz.
	return period >= 1000000 && period <= 100000000 ? period : DISPLAY_DEFAULT_REFRESH_NS;
}
