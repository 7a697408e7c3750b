// What goes out to a client.
#pragma once

#include "protocol/session.h"

// Answers the session's request, and logs the failures that have no id to be answered by.
void reply_send(struct session *session);
// Tells a client that gets no session why, if that can be done without waiting. Takes over `fault`.
void reply_refuse_client(int fd, json_t *fault);

// Sends an event that is never missed, since the client asked for it. Takes over `params`.
void reply_notify(struct session *session, const char *name, json_t *params);
// Borrows `params`. Counts the event as missed if they are NULL, or the client is too far behind.
void reply_send_event(struct session *session, const char *name, json_t *params);
// Reports missed events, once there is room.
void reply_send_overflow(struct session *session);
