#include "protocol/fault.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/memory.h"
#include "base/text.h"
#include "rasterd.h"

static const struct {
	enum rasterd_code code;
	const char *reason;
} faults[] = {
	[FAULT_PARSE_ERROR] = { RASTERD_PARSE_ERROR, "parse_error" },
	[FAULT_INVALID_REQUEST] = { RASTERD_INVALID_REQUEST, "invalid_request" },
	[FAULT_METHOD_NOT_FOUND] = { RASTERD_METHOD_NOT_FOUND, "method_not_found" },
	[FAULT_UNKNOWN_PROPERTY] = { RASTERD_INVALID_PARAMS, "unknown_property" },
	[FAULT_MISSING_PROPERTY] = { RASTERD_INVALID_PARAMS, "missing_property" },
	[FAULT_DUPLICATE_KEY] = { RASTERD_INVALID_PARAMS, "duplicate_key" },
	[FAULT_INVALID_VALUE] = { RASTERD_INVALID_PARAMS, "invalid_value" },
	[FAULT_NOT_FOUND] = { RASTERD_INVALID_PARAMS, "not_found" },
	[FAULT_ABORTED] = { RASTERD_ABORTED, "aborted" },
	[FAULT_SUPERSEDED] = { RASTERD_ABORTED, "superseded" },
	[FAULT_LIMIT_EXCEEDED] = { RASTERD_LIMIT_EXCEEDED, "limit_exceeded" },
	[FAULT_OUT_OF_MEMORY] = { RASTERD_OUT_OF_RESOURCES, "out_of_memory" },
};

static json_t *error_object(
	enum rasterd_code code, const char *reason, const char *path, const char *message) {
	return json_pack(
		"{s:i, s:s, s:{s:s, s:s}}", "code", code, "message", message, "data", "path", path, "reason", reason);
}

json_t *fault_create(enum fault fault, const char *path, const char *format, ...) {
	char place[256], cause[512], message[sizeof(place) + sizeof(cause) + 2];
	snprintf(place, sizeof(place), "%s", path);
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(cause, sizeof(cause), format, arguments);
	va_end(arguments);
	// Both may quote the client, and may have been cut short inside a character.
	text_clean(place);
	text_clean(cause);
	snprintf(message, sizeof(message), "%s%s%s", place, *place ? ": " : "", cause);
	return error_object(faults[fault].code, faults[fault].reason, place, message);
}

static json_t *blame_memory(const char *path, const char *cause) {
	char message[sizeof(struct error) + 100];
	snprintf(message, sizeof(message), "%s; the daemon may use %llu MiB in all (max_memory)", cause,
		(unsigned long long)(memory_limit() >> 20));
	return error_object(faults[FAULT_OUT_OF_MEMORY].code, faults[FAULT_OUT_OF_MEMORY].reason, path, message);
}

json_t *fault_from_scene(const struct scene_error *error) {
	if (error->code == SCENE_ERROR_OUT_OF_MEMORY) {
		return blame_memory(error->path, error->text.message);
	}
	enum rasterd_code code =
		error->code == SCENE_ERROR_LIMIT_EXCEEDED ? RASTERD_LIMIT_EXCEEDED : RASTERD_INVALID_PARAMS;
	return error_object(code, scene_error_name(error->code), error->path, error->text.message);
}

json_t *fault_out_of_memory(void) {
	return blame_memory("", "out of memory");
}

const char *fault_message(const json_t *fault) {
	return fault ? json_string_value(json_object_get(fault, "message")) : "out of memory";
}
