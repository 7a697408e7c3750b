#include "protocol/methods/queries.h"

#include "frame/frame.h"
#include "frame/page/box.h"
#include "protocol/session.h"
#include "scene/query/query.h"

json_t *query_node(struct session *session, struct call *call) {
	struct protocol *protocol = session->protocol;
	struct scene_error error;
	const struct box_finder boxes = { box_find, frame_painting(protocol->frame) };
	return scene_get_node(protocol->options.scene, call->params, boxes, &error)
		?: call_fail(call, fault_from_scene(&error));
}

bool query_text_size(struct session *session, struct call *call, const struct scene_resolver *resolver) {
	(void)resolver;
	struct scene_error error;
	call->answer = scene_measure_text(session->protocol->options.scene, call->params, &error);
	return call->answer || request_fail(&session->request, call, fault_from_scene(&error));
}

json_t *query_layers(struct session *session, struct call *call) {
	return scene_list_layers(session->protocol->options.scene) ?: call_fail(call, fault_out_of_memory());
}
