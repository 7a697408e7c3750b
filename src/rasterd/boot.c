#include "rasterd/boot.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/log.h"
#include "base/text.h"
#include "boot/saved.h"
#include "protocol/sources.h"
#include "rasterd/config/values.h"
#include "scene/scene.h"

enum { MAX_ATTEMPTS = 3 };

struct boot {
	struct scene *scene;
	const struct options *options;
	json_t *layers; // has each that is set as a key
	struct error *fault; // the first
	bool has_tried_main;
};

// The file has a byte for each start since the last that got as far as a frame.
static bool locate_attempts(char path[PATH_MAX]) {
	const char *folders = getenv("RUNTIME_DIRECTORY");
	return folders &&
		snprintf(path, PATH_MAX, "%.*s/boot-attempts", (int)strcspn(folders, ":"), folders) < PATH_MAX;
}

static off_t count_attempt(void) {
	char path[PATH_MAX];
	int fd = locate_attempts(path) ? open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600) : -1;
	if (fd < 0) {
		return 1;
	}
	off_t count = write(fd, "\n", 1) == 1 ? lseek(fd, 0, SEEK_CUR) : 1;
	close(fd);
	return count;
}

void boot_confirm(void) {
	char path[PATH_MAX];
	if (locate_attempts(path)) {
		unlink(path);
	}
}

static void note_failure(struct boot *boot, const struct error *error) {
	if (!*boot->fault->message) {
		*boot->fault = *error;
	} else {
		log_error("cannot show a boot scene: %s", error->message);
	}
}

static const char *layer_of(const json_t *settings) {
	return json_string_value(json_object_get(settings, "layer")) ?: "main";
}

static bool set_file(
	struct boot *boot, const struct scene_file *file, struct sources sources, struct error *error) {
	struct scene_resolver resolver = sources_resolver(&sources);
	if (!scene_file_set(file, boot->scene, &resolver, error)) {
		return false;
	}
	json_object_set_new(boot->layers, layer_of(file->settings), json_true());
	return true;
}

static void load_saved(struct boot *boot, const char *path) {
	struct blob_set blobs = { 0 };
	struct error error;
	json_t *params = saved_read(path, &blobs, &error);
	struct scene_file file = {
		.path = path, .document = json_object_get(params, "scene"), .settings = params
	};
	if (!params ||
		!set_file(
			boot, &file, (struct sources){ .blobs = &blobs, .assets = boot->options->assets }, &error)) {
		note_failure(boot, &error);
	}
	json_decref(params);
	blob_set_finish(&blobs);
}

static bool read_and_set(
	struct boot *boot, const char *path, const char *assets, json_t *settings, struct error *error) {
	struct scene_file file;
	if (!scene_file_read(&file, path, error)) {
		return false;
	}
	file.settings = settings;
	bool ok = set_file(boot, &file, (struct sources){ .assets = assets }, error);
	scene_file_finish(&file);
	return ok;
}

static void load_configured(struct boot *boot, const char *path, const char *assets, json_t *settings) {
	struct error error;
	if (!json_object_get(boot->layers, layer_of(settings)) &&
		!read_and_set(boot, path, assets, settings, &error)) {
		note_failure(boot, &error);
	}
}

static void load_for_output(struct boot *boot, const struct output_options *output) {
	json_t *settings = json_pack("{s:s, s:s}", "layer", output->display.name, "output", output->display.name);
	char *folder = path_beside(output->scene, ".");
	if (settings && folder) {
		load_configured(boot, output->scene, folder, settings);
	} else {
		note_failure(boot, &(struct error){ "out of memory" });
	}
	free(folder);
	json_decref(settings);
}

// Layers of equal order are painted in the order of their first use, so this comes before the others.
static void load_main(struct boot *boot) {
	if (boot->options->scene && !boot->has_tried_main) {
		load_configured(boot, boot->options->scene, boot->options->assets, NULL);
	}
	boot->has_tried_main = true;
}

static void visit_saved(void *boot, const char *path) {
	if (strcmp(basename(path), SAVED_MAIN) != 0) {
		load_main(boot);
	}
	load_saved(boot, path);
}

static void load_all(struct boot *boot) {
	const struct options *options = boot->options;
	struct error error;
	if (options->state && !saved_visit(options->state, visit_saved, boot, &error)) {
		note_failure(boot, &error);
	}
	load_main(boot);
	for (size_t i = 0; i < options->output_count; i++) {
		if (options->outputs[i].scene) {
			load_for_output(boot, &options->outputs[i]);
		}
	}
}

// The colour alone tells that the daemon runs, if there is no font.
static void show_fault(struct scene *scene, const char *message) {
	json_t *document = json_pack("{s:s, s:[{s:s, s:[i, i], s:[i, i], s:i, s:s, s:s+}]}", "background",
		"#203040", "children", "type", "text", "position", 16, 16, "size", 448, 448, "font_size", 18, "fill",
		"white", "text", "rasterd cannot show its boot scene.\n\n", message);
	struct scene_error refusal;
	if (document && !scene_set(scene, document, NULL, &refusal)) {
		json_object_del(document, "children");
		scene_set(scene, document, NULL, &refusal);
	}
	json_decref(document);
}

bool boot_load(struct scene *scene, const struct options *options, struct error *fault) {
	struct boot boot = { scene, options, json_object(), fault, false };
	*fault->message = '\0';
	if (count_attempt() > MAX_ATTEMPTS) {
		error_set(fault, "the daemon died %d times in a row before it had drawn it", MAX_ATTEMPTS);
	} else {
		load_all(&boot);
	}
	json_decref(boot.layers);
	text_clean(fault->message);
	if (*fault->message && scene_totals(scene).layers == 0) {
		show_fault(scene, fault->message);
	}
	return !*fault->message;
}
