// Puts a file, and the files that it names, on the daemon's display.
#pragma once

#include "command/options.h"
#include "scene/file/file.h"

// Gets each source as it is uploaded, and then the params of a scene.set that the daemon has accepted.
struct showing_saver {
	scene_source_visitor *add;
	bool (*commit)(void *context, const json_t *params, struct error *error);
	void *context;
};

struct showing {
	const struct options *options;
	struct scene_file file;
	struct rasterd *daemon;
	const struct showing_saver *saver; // the caller may set one
};

// Reads the file, and connects. After a failure there is nothing to finish.
bool showing_init(struct showing *showing, const struct options *options, struct error *error);
void showing_finish(struct showing *showing);

// Returns once it is shown.
bool showing_send(struct showing *showing, struct error *error);
