// One decoder for each file format. Each fills the fragment, or at least names its files.
#pragma once

#include "rasterd-decode-model/input.h"

void format_decode_gltf(const struct input *input);
void format_decode_obj(const struct input *input);
void format_decode_stl(const struct input *input);
void format_decode_ply(const struct input *input);
