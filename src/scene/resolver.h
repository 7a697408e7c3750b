// How a `src` becomes bytes. The caller decides what a scene may name.
#pragma once

#include <stddef.h>

#include "base/error.h"

struct scene_bytes {
	const void *data; // any alignment
	size_t size;
	struct video_frame *frame; // instead of the bytes, or NULL
	void *owner; // for the resolver's own use
	bool is_as_stored; // a model's texture, whose colour profile and orientation do not count
};

// Called inside scene_transaction_prepare(), on its thread: once for each distinct `src`, unless models
// name it too, and all are closed before it returns.
struct scene_resolver {
	// The error gives the cause alone; it is shown after `textures.wood.src: cannot read "wood.png": `.
	bool (*open)(void *context, const char *src, struct scene_bytes *bytes, struct error *error);
	void (*close)(void *context, struct scene_bytes *bytes);
	void *context;
	// Optional. Gives a `src` the case of a file that it matches, for models made where case does not matter.
	void (*respell)(void *context, char *src);
};

// What `respell` does for the files under a folder.
void respell_in_folder(const char *folder, char *src);
// The same for one step of a path, which is so long.
void respell_step(const char *folder, char *step, size_t length);
