#include "protocol/protocol.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/worker.h"
#include "protocol/events.h"
#include "protocol/methods/output_methods.h"
#include "protocol/reply.h"
#include "protocol/session.h"

enum { USUAL_BLOCK_SIZE = 4 << 20 };

// The C library keeps freed memory only for blocks no larger than one that it has already seen freed. Without
// this, each packed update would come in pages fresh from the kernel.
static void teach_allocator(void) {
	void *volatile block = malloc(USUAL_BLOCK_SIZE);
	free(block);
}

struct protocol *protocol_create(sd_event *loop, const struct protocol_options *options) {
	struct protocol *protocol = malloc(sizeof(*protocol));
	json_t *endings = json_array();
	sd_id128_t run;
	if (!protocol || !endings || sd_id128_randomize(&run) < 0) {
		free(protocol);
		json_decref(endings);
		return NULL;
	}
	*protocol = (struct protocol){ .loop = loop, .options = *options, .endings = endings };
	sd_id128_to_string(run, protocol->run);
	teach_allocator();
	STAILQ_INIT(&protocol->picture_queue);
	return protocol;
}

void protocol_destroy(struct protocol *protocol) {
	if (!protocol) {
		return;
	}
	struct session *session;
	LIST_FOREACH(session, &protocol->sessions, link) {
		session->cancel = true;
	}
	while (!LIST_EMPTY(&protocol->sessions)) {
		session_destroy(LIST_FIRST(&protocol->sessions));
	}
	worker_destroy(protocol->spare_worker);
	json_decref(protocol->endings);
	free(protocol);
}

void protocol_add_client(struct protocol *protocol, int fd) {
	size_t limit = protocol->options.max_clients;
	bool full = protocol->session_count >= limit;
	if (!full && session_create(protocol, fd)) {
		return;
	}
	reply_refuse_client(fd,
		full ? fault_create(FAULT_LIMIT_EXCEEDED, "", "the daemon serves at most %zu clients", limit)
			 : fault_out_of_memory());
	close(fd);
}

void protocol_broadcast(struct protocol *protocol, enum event_kind kind, json_t *params) {
	struct session *session;
	LIST_FOREACH(session, &protocol->sessions, link) {
		if (session->events & 1U << kind) {
			reply_send_event(session, event_name(kind), params);
		}
	}
	json_decref(params);
}

bool protocol_is_subscribed_to(const struct protocol *protocol, enum event_kind kind) {
	const struct session *session;
	LIST_FOREACH(session, &protocol->sessions, link) {
		if (session->events & 1U << kind) {
			return true;
		}
	}
	return false;
}

void protocol_animation_ended(struct protocol *protocol, const struct frame_ending *ending) {
	enum event_kind kind = ending->property ? EVENT_ANIMATION : EVENT_EXPIRY;
	if (!protocol_is_subscribed_to(protocol, kind)) {
		return;
	}
	json_t *params = json_pack("{s:s, s:s?, s:o}", "layer", ending->layer, "id", ending->id,
		ending->property ? "property" : "expired",
		ending->property ? json_string(ending->property) : json_boolean(!ending->is_undone));
	if (json_array_append_new(protocol->endings, params) < 0) {
		protocol_broadcast(protocol, kind, NULL); // counts as missed
	}
}

void protocol_frame_shown(struct protocol *protocol, const struct shown_frame *frame) {
	for (size_t i = 0; i < json_array_size(protocol->endings); i++) {
		json_t *params = json_incref(json_array_get(protocol->endings, i));
		protocol_broadcast(
			protocol, json_object_get(params, "property") ? EVENT_ANIMATION : EVENT_EXPIRY, params);
	}
	json_array_clear(protocol->endings);
	if (protocol_is_subscribed_to(protocol, EVENT_FRAME)) {
		protocol_broadcast(protocol, EVENT_FRAME, describe_frame(frame));
	}
	if (!protocol->newest.number || protocol->newest.revision != frame->revision) {
		protocol->newest = *frame;
	}
	struct session *session;
	LIST_FOREACH(session, &protocol->sessions, link) {
		if (session->state == SESSION_AWAITING_FRAME && session->outcome.revision <= frame->revision) {
			session->outcome.frame = *frame;
			session_resume(session, SESSION_SHOWN);
		}
	}
}

void protocol_frame_failed(struct protocol *protocol, const char *reason) {
	struct session *session;
	LIST_FOREACH(session, &protocol->sessions, link) {
		if (session->state == SESSION_AWAITING_FRAME) {
			session->outcome.not_shown = reason;
			session_resume(session, SESSION_SHOWN);
		}
	}
}

void protocol_picture_taken(struct protocol *protocol, struct raster_surface picture) {
	struct session *session = STAILQ_FIRST(&protocol->picture_queue);
	STAILQ_REMOVE_HEAD(&protocol->picture_queue, picture_link);
	session->outcome.picture = picture;
	session_resume(session, SESSION_DEVELOPING);
	if (!STAILQ_EMPTY(&protocol->picture_queue)) {
		output_take_picture(STAILQ_FIRST(&protocol->picture_queue));
	}
}

void protocol_lend_frame(struct protocol *protocol, struct frame *frame, uint64_t ticket) {
	protocol->frame = frame;
	struct session *session;
	LIST_FOREACH(session, &protocol->sessions, link) {
		if (session->state == SESSION_AWAITING_LOAN && session->loan_ticket <= ticket) {
			session_act(session);
			connection_yield(session->connection);
		}
	}
	protocol->frame = NULL;
}
