// The methods and the event that concern the outputs.
#pragma once

#include "protocol/request.h"

struct session;

// These two are about the call's `output`, which is optional. The second is a method's `receive`.
bool output_is_missing(const struct session *session, const struct call *call);
bool output_check_name(struct session *session, struct call *call);

// Asks for the screenshot of the session's request.
void output_take_picture(const struct session *session);

json_t *output_list(const struct session *session, const struct call *call);
bool output_check_blank(struct request *request, struct call *call);
json_t *output_blank(struct session *session, struct call *call);
json_t *output_wake(struct session *session, struct call *call);
bool output_check_backlight(struct request *request, struct call *call);
json_t *output_backlight(struct session *session, struct call *call);
