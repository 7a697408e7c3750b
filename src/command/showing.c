#include "command/showing.h"

#include "command/remote.h"

bool showing_init(struct showing *showing, const struct options *options, struct error *error) {
	*showing = (struct showing){ .options = options };
	if (!scene_file_read(&showing->file, options->file, error)) {
		return false;
	}
	showing->daemon = remote_connect(options, error);
	if (!showing->daemon) {
		scene_file_finish(&showing->file);
	}
	return showing->daemon;
}

void showing_finish(struct showing *showing) {
	rasterd_disconnect(showing->daemon);
	scene_file_finish(&showing->file);
}

static json_t *number_if_given(const struct options *options, enum option_flag flag, double number) {
	return options->given & flag ? json_real(number) : NULL;
}

// Those that a boot scene has too.
static json_t *make_params(const struct showing *showing) {
	const struct options *options = showing->options;
	// clang-format off
	return json_pack("{s:O, s:s*, s:s*, s:o*, s:o*}",
		"scene", showing->file.document,
		"layer", options->layer ?: options->output,
		"output", options->output,
		"order", number_if_given(options, OPTION_ORDER, options->order),
		"expires", number_if_given(options, OPTION_EXPIRES, options->expires));
	// clang-format on
}

static json_t *set_and_wait(const struct showing *showing, json_t *params, struct error *error) {
	const struct options *options = showing->options;
	json_t *all = json_pack("{s:b, s:o*}", "wait", true, "crossfade",
		number_if_given(options, OPTION_CROSSFADE, options->crossfade));
	if (json_object_update(all, params) < 0) {
		json_decref(all);
		all = NULL;
	}
	struct rasterd_error failure;
	json_t *result = remote_send(showing->daemon, "scene.set", all, &failure);
	if (!result) {
		scene_file_blame(&showing->file, failure.path, failure.message, error);
	}
	return result;
}

// Each file is read once, so what is saved is what the daemon accepted.
static bool take_source(void *context, const struct scene_source *source, struct error *error) {
	const struct showing *showing = context;
	return remote_upload_source(showing->daemon, source, error) &&
		(!showing->saver || showing->saver->add(showing->saver->context, source, error));
}

bool showing_send(struct showing *showing, struct error *error) {
	if (!scene_file_visit_sources(&showing->file, take_source, showing, error)) {
		return false;
	}
	json_t *params = make_params(showing);
	json_t *result = set_and_wait(showing, params, error);
	bool ok = result && (!showing->saver || showing->saver->commit(showing->saver->context, params, error));
	const char *reason = json_string_value(json_object_get(result, "reason"));
	if (ok && reason) {
		ok = error_set(error, "%s: the daemon took the scene%s but cannot show it: %s", showing->file.path,
			showing->saver ? ", and it is saved," : "", reason);
	}
	if (ok) {
		scene_file_log_warnings(&showing->file, json_object_get(result, "warnings"));
	}
	json_decref(result);
	json_decref(params);
	return ok;
}
