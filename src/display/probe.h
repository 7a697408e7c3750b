// Looks at the cards without changing what they show, and needs no daemon.
#pragma once

#include "display/settings.h"

enum probe_kind {
	PROBE_FACT, // a card and its driver, or a connector and its modes
	PROBE_HELD, // a card has a DRM master, which is as it should be if that is the daemon
	PROBE_PROBLEM, // with what to do about it
};

typedef void probe_handler(void *context, enum probe_kind kind, const char *line);

// Permissions are the caller's. `config` may be NULL.
void displays_probe(const struct displays_config *config, probe_handler *handler, void *context);
