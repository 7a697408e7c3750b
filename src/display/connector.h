// One of a card's sockets as it is now, and what the configuration wants of it.
#pragma once

#include "display/card.h"
#include "display/settings.h"
#include "raster/raster.h"

struct connector {
	struct card *card;
	const drmModeConnector *info;
	char name[DISPLAY_NAME_SIZE];
	const struct display_settings *settings;
	bool is_connected;
	bool is_wanted; // connected or forced on, and not turned off
	drmModeModeInfo mode; // the first choice
};

typedef void connector_visitor(void *context, const struct connector *connector);

// Asks the screens themselves, which may block, only if the card is not marked as probed. If no connector is
// wanted, adds the reason to `verdicts`.
void connectors_visit(struct card *card, const struct displays_config *config, struct verdicts *verdicts,
	connector_visitor *visit, void *context);

bool connector_link_is_bad(const struct connector *connector);
bool connector_is_built_in(const struct connector *connector);
enum raster_rotation connector_panel_rotation(const struct connector *connector);
