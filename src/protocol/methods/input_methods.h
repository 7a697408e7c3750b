// The steps of `pick`, `node.locate` and `input.inject`.
#pragma once

#include "protocol/session.h"

bool pick_check(struct request *request, struct call *call);
void pick_post(struct session *session, struct call *call);

bool locate_check(struct request *request, struct call *call);
void locate_post(struct session *session, struct call *call);
json_t *locate_act(struct session *session, struct call *call);

bool inject_check(struct request *request, struct call *call);
void inject_post(struct session *session, struct call *call);
