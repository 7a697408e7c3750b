// What a `src` may name: a blob, else a regular file under the asset folder, and nothing else.
#pragma once

#include <stdatomic.h>

#include "protocol/blob.h"
#include "scene/resolver.h"

struct request;

struct sources {
	const struct blob_set *blobs; // optional
	const char *assets;
	const atomic_bool *cancel; // optional
	const struct request *request; // optional; for the frames of video that it presents
};

// Borrows `sources`.
struct scene_resolver sources_resolver(struct sources *sources);
