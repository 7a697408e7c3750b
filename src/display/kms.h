// A real screen: two dumb buffers, flipped on one of a card's CRTCs.
#pragma once

#include "display/connector.h"
#include "display/display.h"

// Hands the card's flip events to its displays.
bool kms_watch_card(struct card *card, sd_event *loop, struct error *error);

// Falls back to a smaller format or mode if it must, and logs why. Returns NULL with `error` set.
struct display *kms_create(
	sd_event *loop, const struct connector *connector, struct crtc *crtc, struct error *error);
// What has happened to the connector that calls for a new display, or NULL.
const char *kms_outdated_by(const struct display *display, const struct connector *connector);
