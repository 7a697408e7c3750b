// What an editor or a build wants to know of scene files.
#include <stdio.h>

#include "base/log.h"
#include "base/text.h"
#include "command/print.h"
#include "rasterctl-local/commands.h"
#include "scene/file/file.h"
#include "scene/scene.h"

static bool check_file(const char *path, struct error *error) {
	struct scene *scene = scene_create();
	bool ok = scene ? scene_file_load(scene, path, error) : error_set(error, "cannot create a scene: %m");
	scene_destroy(scene);
	return ok;
}

static void print_verdict(char *path, struct error *mistake) {
	text_clean(path);
	if (mistake) {
		text_clean(mistake->message);
	}
	json_t *verdict = json_pack(
		"{s:s, s:b, s:s*}", "file", path, "valid", !mistake, "error", mistake ? mistake->message : NULL);
	print_json(verdict);
	json_decref(verdict);
}

// The last mistake is the command's own error, so each file has one line.
bool command_check(const struct options *options, struct error *error) {
	bool ok = true;
	for (int i = 0; i < options->word_count; i++) {
		struct error mistake;
		bool is_valid = check_file(options->words[i], &mistake);
		if (options->given & OPTION_JSON) {
			print_verdict(options->words[i], is_valid ? NULL : &mistake);
		}
		if (is_valid) {
			continue;
		}
		if (!ok) {
			log_error("%s", error->message);
		}
		*error = mistake;
		ok = false;
	}
	return ok;
}
