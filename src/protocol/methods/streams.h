// stream.open, stream.present and stream.close, and the event that hands a buffer back.
#pragma once

#include "protocol/session.h"

bool stream_open_receive(struct session *session, struct call *call);
json_t *stream_open(struct session *session, struct call *call);

// Rewrites the call's params as an update whose `src` names the frame.
bool stream_present_add(struct session *session, struct call *call);
// Puts an error of that update in the terms of the call.
json_t *stream_present_fault(const struct call *call, const struct scene_error *error);
json_t *stream_present(struct session *session, struct call *call);

bool stream_close_receive(struct session *session, struct call *call);
json_t *stream_close(struct session *session, struct call *call);

// The frame that one of the request's calls presents under this `src`, or NULL.
struct video_frame *streams_find_frame(const struct request *request, const char *src);
