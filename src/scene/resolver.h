// How a `src` becomes bytes. The caller decides what a scene may name.
#pragma once

#include <stddef.h>

#include "base/error.h"

struct scene_bytes {
	const void *data; // any alignment
	size_t size;
	struct video_frame *frame; // instead of the bytes, or NULL
	void *owner; // for the resolver's own use
};

// Called inside scene_transaction_prepare(), on its thread: once for each distinct `src`, and all are
// closed before it returns.
struct scene_resolver {
	// The error gives the cause alone; it is shown after `textures.wood.src: cannot read "wood.png": `.
	bool (*open)(void *context, const char *src, struct scene_bytes *bytes, struct error *error);
	void (*close)(void *context, struct scene_bytes *bytes);
	void *context;
};
