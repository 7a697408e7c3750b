#pragma once

#include <stdint.h>

enum {
	SCENE_MAX_LAYERS = 256,
	SCENE_MAX_NAME_LENGTH = 255, // in bytes: ids, and the names of layers and resources
	SCENE_MAX_NODES = 1 << 22, // in one layer, like the next three
	SCENE_MAX_DEPTH = 256,
	SCENE_MAX_VIEWS = 256,
	SCENE_MAX_RESOURCES = 1 << 20, // of each kind
	// These two count all that `use`, `mask` and imported drawings bring in, wherever they bring it.
	SCENE_MAX_ELEMENTS = 1 << 20,
	SCENE_MAX_ELEMENT_DEPTH = 80,
	SCENE_MAX_PAGE_SIZE = 1 << 22,
	SCENE_MAX_POINTS = 1 << 22, // in one list
	SCENE_MAX_BOUND_PROPERTIES = 16, // in one binding
	SCENE_MAX_SECONDS = 1000000000,
	SCENE_MAX_FILE_SIZE = INT32_MAX,
};

// Of the mesh arrays, points, pixels and fonts that one transaction brings.
#define SCENE_MAX_DATA_SIZE (UINT64_C(4) << 30)
