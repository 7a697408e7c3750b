#include "protocol/methods/params.h"

#include <math.h>
#include <string.h>

#include "protocol/methods/methods.h"

static bool fail_missing(struct request *request, struct call *call, const char *key) {
	return request_fail(
		request, call, fault_create(FAULT_MISSING_PROPERTY, key, "%s needs this", call->method->name));
}

bool param_name(struct request *request, struct call *call, const char *key, const char **name) {
	const json_t *json = json_object_get(call->params, key);
	if (!json) {
		return fail_missing(request, call, key);
	}
	*name = json_string_value(json);
	return (*name && **name && json_string_length(json) <= SCENE_MAX_NAME_LENGTH) ||
		request_fail(request, call,
			fault_create(
				FAULT_INVALID_VALUE, key, "expected a string of 1 to %d bytes", SCENE_MAX_NAME_LENGTH));
}

bool param_integer(
	struct request *request, struct call *call, const char *key, int low, int high, int *number) {
	const json_t *json = json_object_get(call->params, key);
	if (!json) {
		return *number >= low || fail_missing(request, call, key);
	}
	double value = json_number_value(json);
	if (!json_is_number(json) || value < low || value > high || value != floor(value)) {
		return request_fail(request, call,
			fault_create(FAULT_INVALID_VALUE, key, "expected a whole number from %d to %d", low, high));
	}
	*number = (int)value;
	return true;
}

bool param_choice(
	struct request *request, struct call *call, const char *key, const char *const *words, int *index) {
	const json_t *json = json_object_get(call->params, key);
	if (!json) {
		return *index >= 0 || fail_missing(request, call, key);
	}
	struct error text = { "expected one of" };
	for (int i = 0; words[i]; i++) {
		if (json_is_string(json) && strcmp(json_string_value(json), words[i]) == 0) {
			*index = i;
			return true;
		}
		error_set(&text, "%s%s %s", text.message, i ? "," : "", words[i]);
	}
	return request_fail(request, call, fault_create(FAULT_INVALID_VALUE, key, "%s", text.message));
}
