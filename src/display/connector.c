#include "display/connector.h"

#include <stdio.h>

#include "base/util.h"
#include "display/modes.h"

static struct connector describe(
	struct card *card, const drmModeConnector *info, const struct displays_config *config) {
	struct connector connector = { card, info, .is_connected = info->connection == DRM_MODE_CONNECTED };
	snprintf(connector.name, sizeof(connector.name), "%s-%u",
		drmModeGetConnectorTypeName(info->connector_type) ?: "Unknown", info->connector_type_id);
	connector.settings = display_settings_find(config, connector.name);
	enum display_use use = connector.settings->use;
	connector.is_wanted = use == DISPLAY_FORCED_ON || (use == DISPLAY_IF_CONNECTED && connector.is_connected);
	connector.mode = mode_choose(info, &connector.settings->mode);
	return connector;
}

void connectors_visit(struct card *card, const struct displays_config *config, struct verdicts *verdicts,
	connector_visitor *visit, void *context) {
	bool any_connected = false;
	bool any_wanted = false;
	drmModeRes *resources = drmModeGetResources(card->fd);
	for (int i = 0; resources && i < resources->count_connectors; i++) {
		drmModeConnector *info = (card->is_probed ? drmModeGetConnectorCurrent : drmModeGetConnector)(
			card->fd, resources->connectors[i]);
		if (info) {
			struct connector connector = describe(card, info, config);
			any_connected |= connector.is_connected;
			any_wanted |= connector.is_wanted;
			visit(context, &connector);
		}
		drmModeFreeConnector(info);
	}
	drmModeFreeResources(resources);
	card->is_probed = true;
	if (!any_connected && !any_wanted) {
		verdicts_add(verdicts, VERDICT_NOT_CONNECTED, "%s has no screen connected", card->path);
	} else if (!any_wanted) {
		verdicts_add(verdicts, VERDICT_TURNED_OFF, "%s has only screens that are turned off", card->path);
	}
}

static uint64_t property_value(const struct connector *connector, const char *name) {
	return card_property(connector->card, connector->info->connector_id, name).value;
}

bool connector_link_is_bad(const struct connector *connector) {
	return property_value(connector, "link-status") == DRM_MODE_LINK_STATUS_BAD;
}

bool connector_is_built_in(const struct connector *connector) {
	uint32_t type = connector->info->connector_type;
	return type == DRM_MODE_CONNECTOR_LVDS || type == DRM_MODE_CONNECTOR_eDP ||
		type == DRM_MODE_CONNECTOR_DSI || type == DRM_MODE_CONNECTOR_DPI || type == DRM_MODE_CONNECTOR_SPI;
}

enum raster_rotation connector_panel_rotation(const struct connector *connector) {
	// Normal, Upside Down, Left Side Up and Right Side Up. The picture's top goes to the side that is up.
	static const enum raster_rotation rotations[] = { RASTER_ROTATE_0, RASTER_ROTATE_180, RASTER_ROTATE_270,
		RASTER_ROTATE_90 };
	uint64_t orientation = property_value(connector, "panel orientation");
	return orientation < LENGTH(rotations) ? rotations[orientation] : RASTER_ROTATE_0;
}
