// Gathers the calls of a request into one transaction, and does all that may fail before its commit.
#pragma once

#include "protocol/session.h"

// Makes the session's transaction, if any call changes the scene.
void preparation_gather(struct session *session);
// It may still be running on the session's worker when this returns. If it fails, so does the request.
void preparation_start(struct session *session);
// Destroys the transaction, if there is one.
void preparation_drop(struct session *session);
