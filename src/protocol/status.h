// The methods that tell of the daemon itself.
#pragma once

#include "protocol/session.h"
#include "scene/resolver.h"

struct screen_status status_of_screen(const struct protocol *protocol);

json_t *status_info(const struct session *session, const struct call *call);
json_t *status_outputs(const struct session *session, const struct call *call);
json_t *status_stats(const struct session *session, const struct call *call);
bool status_schema(struct session *session, struct call *call, const struct scene_resolver *resolver);
