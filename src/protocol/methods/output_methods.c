#include "protocol/methods/output_methods.h"

#include <string.h>

#include "protocol/events.h"
#include "protocol/methods/params.h"
#include "protocol/methods/status.h"
#include "protocol/session.h"
#include "scene/reading/wording.h"

static const char *named_output(const struct call *call) {
	return json_string_value(json_object_get(call->params, "output"));
}

bool output_is_missing(const struct session *session, const struct call *call) {
	const char *name = named_output(call);
	if (!name) {
		return false;
	}
	const struct screen_status status = status_of_screen(session->protocol);
	for (size_t i = 0; i < status.output_count; i++) {
		if (strcasecmp(status.outputs[i].name, name) == 0) {
			return false;
		}
	}
	return true;
}

bool output_check_name(struct session *session, struct call *call) {
	const json_t *json = json_object_get(call->params, "output");
	const char *name;
	if (json && !json_is_null(json) && !param_name(&session->request, call, "output", &name)) {
		return false;
	}
	if (!output_is_missing(session, call)) {
		return true;
	}
	const struct screen_status status = status_of_screen(session->protocol);
	struct error known = { "there is no display" };
	for (size_t i = 0; i < status.output_count; i++) {
		error_set(&known, "%s %s", i == 0 ? "the outputs are" : known.message, status.outputs[i].name);
	}
	return request_fail(&session->request, call,
		fault_create(
			FAULT_NOT_FOUND, "output", "no output %s; %s", quote(named_output(call)).text, known.message));
}

void output_take_picture(const struct session *session) {
	const struct protocol_screen *screen = &session->protocol->options.screen;
	screen->take_picture(screen->context, named_output(session->request.screenshot));
}

static json_t *describe_all(const struct screen_status *status) {
	return json_pack("{s:o, s:b}", "outputs", describe_outputs(status), "blanked", status->is_blanked);
}

json_t *output_list(const struct session *session, const struct call *call) {
	(void)call;
	const struct screen_status status = status_of_screen(session->protocol);
	return describe_all(&status);
}

void protocol_outputs_changed(struct protocol *protocol) {
	const struct screen_status status = status_of_screen(protocol);
	json_t *params = describe_all(&status);
	if (json_object_set_new(params, "output", describe_output(status.output)) < 0) {
		json_decref(params);
		params = NULL;
	}
	protocol_broadcast(protocol, EVENT_OUTPUT, params);
	protocol->newest = (struct shown_frame){ 0 };
	if (status.not_shown) {
		protocol_frame_failed(protocol, status.not_shown);
	}
}

static bool read_power(struct request *request, struct call *call, enum screen_power *power) {
	enum { BY_POWER, BY_BLACK, AS_CONFIGURED };
	int way = AS_CONFIGURED;
	const bool ok = param_choice(request, call, "by", (const char *const[]){ "power", "black", NULL }, &way);
	*power = way == BY_POWER ? SCREEN_OFF : way == BY_BLACK ? SCREEN_BLACK : SCREEN_BLANK_AS_CONFIGURED;
	return ok;
}

static json_t *set_power(const struct session *session, enum screen_power power) {
	const struct protocol_screen *screen = &session->protocol->options.screen;
	screen->set_power(screen->context, power);
	return output_list(session, NULL);
}

bool output_check_blank(struct request *request, struct call *call) {
	enum screen_power power;
	return read_power(request, call, &power);
}

json_t *output_blank(struct session *session, struct call *call) {
	enum screen_power power;
	return read_power(&session->request, call, &power) ? set_power(session, power) : NULL;
}

json_t *output_wake(struct session *session, struct call *call) {
	(void)call;
	if (status_of_screen(session->protocol).is_blanked) {
		session->protocol->newest = (struct shown_frame){ 0 };
	}
	json_t *answer = set_power(session, SCREEN_AWAKE);
	// A change in the same batch will be shown after all.
	session->outcome.not_shown = status_of_screen(session->protocol).not_shown;
	return answer;
}

bool output_check_backlight(struct request *request, struct call *call) {
	return param_integer(request, call, "brightness", 0, 100, &(int){ -1 });
}

json_t *output_backlight(struct session *session, struct call *call) {
	const struct protocol_screen *screen = &session->protocol->options.screen;
	const int percent = (int)json_number_value(json_object_get(call->params, "brightness"));
	struct error error;
	if (!screen->set_brightness(screen->context, named_output(call), percent, &error)) {
		return call_fail(call, fault_create(FAULT_NOT_FOUND, "", "%s", error.message));
	}
	return output_list(session, call);
}
