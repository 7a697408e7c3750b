#include "display/card.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <xf86drm.h>

#include "base/util.h"
#include "display/holder.h"

static ino_t node_at(const char *path) {
	struct stat status;
	return stat(path, &status) == 0 ? status.st_ino : 0;
}

static bool read_crtcs(struct card *card) {
	drmModeRes *resources = drmModeGetResources(card->fd);
	if (resources && resources->count_connectors > 0) {
		card->crtc_count = MIN(resources->count_crtcs, CARD_MAX_CRTCS);
		for (int i = 0; i < card->crtc_count; i++) {
			card->crtcs[i].id = resources->crtcs[i];
		}
	}
	drmModeFreeResources(resources);
	return card->crtc_count > 0;
}

enum verdict card_open(struct card *card, struct seat *seat, const char *path, struct error *remark) {
	*card = (struct card){ .seat = seat, .node = node_at(path), .fd = seat_open_device(seat, path) };
	snprintf(card->path, sizeof(card->path), "%s", path);
	if (card->fd == -EACCES || card->fd == -EPERM) {
		error_set(remark, "%s may not be opened by this user", path);
		return VERDICT_NO_PERMISSION;
	}
	if (card->fd < 0) {
		error_set(remark, "%s cannot be opened (%s)", path, strerror(-card->fd));
		return VERDICT_CANNOT_OPEN;
	}
	if (!read_crtcs(card)) {
		error_set(remark, "%s cannot drive a screen", path);
		return VERDICT_NO_CONNECTORS;
	}
	// Whoever opens a card that has no master becomes it, with no need for privilege.
	if (!drmIsMaster(card->fd)) {
		char holder[HOLDER_SIZE];
		holder_find(path, holder);
		error_set(remark, "%s is held by %s", path, holder);
		return VERDICT_HELD;
	}
	return VERDICT_USABLE;
}

void card_close(struct card *card) {
	sd_event_source_disable_unref(card->events);
	if (card->fd >= 0) {
		seat_close_device(card->seat, card->fd);
	}
}

bool card_is_present(const struct card *card) {
	uint64_t value;
	return node_at(card->path) == card->node && drmGetCap(card->fd, DRM_CAP_DUMB_BUFFER, &value) == 0;
}

bool card_is_used(const struct card *card) {
	for (int i = 0; i < card->crtc_count; i++) {
		if (card->crtcs[i].user) {
			return true;
		}
	}
	return false;
}

struct property card_property(const struct card *card, uint32_t object, const char *name) {
	struct property found = { 0 };
	drmModeObjectProperties *list = drmModeObjectGetProperties(card->fd, object, DRM_MODE_OBJECT_ANY);
	for (uint32_t i = 0; list && i < list->count_props && !found.id; i++) {
		drmModePropertyRes *property = drmModeGetProperty(card->fd, list->props[i]);
		if (property && strcmp(property->name, name) == 0) {
			found = (struct property){ list->props[i], list->prop_values[i] };
		}
		drmModeFreeProperty(property);
	}
	drmModeFreeObjectProperties(list);
	return found;
}

static uint32_t encoder_crtc(const struct card *card, uint32_t id) {
	drmModeEncoder *encoder = drmModeGetEncoder(card->fd, id);
	uint32_t crtc = encoder ? encoder->crtc_id : 0;
	drmModeFreeEncoder(encoder);
	return crtc;
}

static bool drives_another(
	const struct card *card, const struct crtc *crtc, const drmModeConnector *connector) {
	bool does = false;
	drmModeRes *resources = drmModeGetResources(card->fd);
	for (int i = 0; resources && i < resources->count_encoders && !does; i++) {
		uint32_t encoder = resources->encoders[i];
		does = encoder != connector->encoder_id && encoder_crtc(card, encoder) == crtc->id;
	}
	drmModeFreeResources(resources);
	return does;
}

static struct crtc *current_crtc(struct card *card, const drmModeConnector *connector) {
	uint32_t id = encoder_crtc(card, connector->encoder_id);
	for (int i = 0; i < card->crtc_count; i++) {
		if (card->crtcs[i].id == id && !card->crtcs[i].user) {
			return &card->crtcs[i];
		}
	}
	return NULL;
}

// Keeping the CRTC that already drives a connector spares most screens a blink.
struct crtc *card_choose_crtc(struct card *card, const drmModeConnector *connector) {
	struct crtc *best = current_crtc(card, connector);
	if (best) {
		return best;
	}
	uint32_t possible = drmModeConnectorGetPossibleCrtcs(card->fd, connector);
	for (int i = 0; i < card->crtc_count; i++) {
		struct crtc *crtc = &card->crtcs[i];
		if ((possible >> i & 1) && !crtc->user && (!best || drives_another(card, best, connector))) {
			best = crtc;
		}
	}
	return best;
}

void card_claim_crtc(const struct card *card, const struct crtc *crtc, const drmModeConnector *connector) {
	if (drives_another(card, crtc, connector)) {
		card_stop_crtc(card, crtc);
	}
}

int card_stop_crtc(const struct card *card, const struct crtc *crtc) {
	return drmModeSetCrtc(card->fd, crtc->id, 0, 0, 0, NULL, 0, NULL);
}

void card_stop_connector(struct card *card, const drmModeConnector *connector) {
	const struct crtc *crtc = current_crtc(card, connector);
	if (crtc) {
		card_stop_crtc(card, crtc);
	}
}
