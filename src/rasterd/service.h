// What the service manager hears: readiness, reloads, the status line and the watchdog.
#pragma once

#include "protocol/protocol.h"

struct screen;

// Whether anyone is listening.
bool service_is_managed(void);
// Says why the daemon is about to exit.
void service_report_failure(const struct error *error);

// Says that the daemon is ready. Returns NULL with `error` set.
struct service *service_create(
	sd_event *loop, struct screen *screen, const struct protocol *protocol, struct error *error);
// Says that it is stopping. Takes NULL.
void service_destroy(struct service *service);

void service_begin_reload(void);
void service_end_reload(struct service *service);
