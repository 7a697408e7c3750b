// Turns a model file into meshes, textures, materials and parts, in a sandboxed process.
//
// The result is a drawing whose JSON, which nothing has checked, has these members:
//     needs      {name: whether it is optional}; if there are any, decode again with those files
//     warnings   [text]
//     images     {src: the index of an attachment, or null for a file that is named as the model names it}
//     meshes, textures, materials, children   as in a scene
//     deformers  {mesh: {joints, weights, targets: [{positions, normals}]}}, of ranges of floats
//     parts      [{id, mesh, skin, weights, weights_of}], one for each node; a `part` is an index into these,
//                and `weights_of` is the one whose weights morph the mesh
//     skins      [{joints: [part], matrices}]
//     clips      [{name, tracks: [{part, property, interpolation, times, keyframes}]}]
#pragma once

#include "decode/decode.h"

// Of every range of numbers. It stands for attachment 0.
#define DECODE_NUMBERS_SRC "\tnumbers"

struct decode_input {
	const char *name;
	const void *bytes;
	size_t size;
	bool is_missing;
};

// The first input is the model. With `only_lists`, the result need have no more than `needs` and `images`,
// which may then name files that are not used. Blocks like decode_file().
bool decode_model(const struct decode_input *inputs, size_t count, bool only_lists, const atomic_bool *cancel,
	struct decoded_file *file, struct error *error);
