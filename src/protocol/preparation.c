#include "protocol/preparation.h"

#include "base/memory.h"
#include "protocol/jobs.h"
#include "protocol/methods/methods.h"
#include "protocol/methods/streams.h"
#include "protocol/sources.h"

static struct call *find_operation(struct request *request, unsigned operation) {
	struct call *call = request->calls;
	while (!call->method->changes_scene || operation-- > 0) {
		call++;
	}
	return call;
}

static void prepare_calls(struct session *session) {
	struct sources sources = { &session->blobs, session->protocol->options.assets, &session->cancel,
		&session->request };
	struct scene_resolver resolver = sources_resolver(&sources);
	struct request *request = &session->request;
	for (struct call *call = request->calls; call < request->calls + request->count; call++) {
		if (call->method->prepare && !call->answer && !call->method->prepare(session, call, &resolver)) {
			return;
		}
	}
	struct scene_error error;
	if (session->transaction &&
		!scene_transaction_prepare(session->transaction, &resolver, &session->cancel, &error)) {
		struct call *call = find_operation(request, error.operation);
		request_fail(
			request, call, call->update ? stream_present_fault(call, &error) : fault_from_scene(&error));
	}
}

// Whether all that it does is to remove things, or to replace whole scenes.
static bool brings_relief(const struct request *request) {
	const unsigned reliefs =
		1U << SCENE_SET | 1U << SCENE_NODE_REMOVE | 1U << SCENE_RESOURCE_DROP | 1U << SCENE_LAYER_REMOVE;
	for (const struct call *call = request->calls; call < request->calls + request->count; call++) {
		if (call->method->changes_scene && !(reliefs >> call->method->operation & 1)) {
			return false;
		}
	}
	return true;
}

static void prepare(void *context) {
	struct session *session = context;
	enum memory_use before =
		memory_use_for(brings_relief(&session->request) ? MEMORY_RELIEF : MEMORY_REQUEST);
	prepare_calls(session);
	memory_use_for(before);
}

void preparation_gather(struct session *session) {
	struct request *request = &session->request;
	for (size_t i = 0; i < request->count && !request->failed; i++) {
		struct call *call = &request->calls[i];
		if (!call->method->changes_scene) {
			continue;
		}
		if (!session->transaction) {
			session->transaction = scene_transaction_create(session->protocol->options.scene);
		}
		if (session->transaction) {
			scene_transaction_set_owner(session->transaction, (uintptr_t)session);
		}
		if (session->transaction && call->method->add) {
			call->method->add(session, call);
		} else if (!session->transaction ||
			!scene_transaction_add(session->transaction, call->method->operation, call->params)) {
			request_fail(request, call, fault_out_of_memory());
		}
	}
}

void preparation_start(struct session *session) {
	bool quick = !session->request.has_slow_call && scene_transaction_is_quick(session->transaction);
	if (!jobs_run(session, prepare, quick)) {
		request_fail(&session->request, session->request.calls, fault_out_of_memory());
	} else if (!quick) {
		patience_begin(session);
	}
}

void preparation_drop(struct session *session) {
	if (session->transaction) {
		scene_transaction_destroy(session->transaction);
		session->transaction = NULL;
	}
}
