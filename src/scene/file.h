// Scene files, and the files that they name.
#pragma once

#include <jansson.h>

#include "base/error.h"
#include "scene/resolver.h"

struct scene;

// Reads JSON that may have a byte-order mark, comments and trailing commas.
// Returns NULL with an error such as `demo.json:3:14: duplicate object key near '"id"'`.
json_t *scene_file_read(const char *path, struct error *error);

// Opens each `src` relative to the scene file at `path`, which is borrowed, with the process's own rights.
struct scene_resolver scene_file_resolver(const char *path);

// Reads the file and the files it names into the layer "main". The error starts with `path`.
bool scene_file_load(struct scene *scene, const char *path, struct error *error);

// Returns a new object with each distinct `src` of a scene document as a key, and the first place that names
// it as the value: {"wood.png": "textures.wood.src"}. Malformed parts are skipped. NULL when out of memory.
json_t *scene_list_sources(json_t *document);
