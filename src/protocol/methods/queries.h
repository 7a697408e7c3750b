// The methods that ask about the scene.
#pragma once

#include "protocol/methods/methods.h"

json_t *query_node(struct session *session, struct call *call);
bool query_text_size(struct session *session, struct call *call, const struct scene_resolver *resolver);
json_t *query_layers(struct session *session, struct call *call);
