// The meshes, textures and materials of a model file.
#pragma once

#include "scene/reading/reader.h"

// Checks that the decoder's document keeps to itself, and reads its resources into the reader's scope.
// The reader's resolver is the file's.
bool model_library_read(struct reader *reader, json_t *document);
