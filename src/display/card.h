// A graphics card that has connectors, and of which this process is DRM master.
#pragma once

#include <stdint.h>
#include <sys/queue.h>
#include <sys/types.h>
#include <xf86drmMode.h>

#include "display/seat.h"
#include "display/verdict.h"

enum { CARD_MAX_CRTCS = 32 }; // the bits of a possible_crtcs mask

struct crtc {
	uint32_t id;
	struct display *user;
};

struct card {
	LIST_ENTRY(card) link;
	struct seat *seat;
	char path[64];
	int fd;
	ino_t node; // another card may come to have the same path
	bool is_atomic;
	bool is_given_up; // and is closed once no display uses it
	bool is_probed;
	sd_event_source *events;
	struct crtc crtcs[CARD_MAX_CRTCS];
	int crtc_count;
};

struct property {
	uint32_t id; // 0 if the object has no such property
	uint64_t value;
};

// Unless the verdict is USABLE, `remark` says what is wrong. Close it in any case.
enum verdict card_open(struct card *card, struct seat *seat, const char *path, struct error *remark);
void card_close(struct card *card);
// Commits to a card that has been removed may seem to succeed.
bool card_is_present(const struct card *card);
bool card_is_used(const struct card *card);

struct property card_property(const struct card *card, uint32_t object, const char *name);

// One that no display uses and that can drive the connector, or NULL.
struct crtc *card_choose_crtc(struct card *card, const drmModeConnector *connector);
// Takes the CRTC away from any other connector.
void card_claim_crtc(const struct card *card, const struct crtc *crtc, const drmModeConnector *connector);
// Returns 0 or a negative errno.
int card_stop_crtc(const struct card *card, const struct crtc *crtc);
// Ends what the console or a splash screen left on it.
void card_stop_connector(struct card *card, const drmModeConnector *connector);
