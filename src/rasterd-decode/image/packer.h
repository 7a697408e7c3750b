// Packs the frames of a long animation. A row that has not changed is shared with the frame before, and one
// with few colours takes a byte for each pixel. Any row can still be read by itself.
#pragma once

#include "raster/page/video.h"
#include "rasterd-decode/image/profile.h"
#include "rasterd-decode/output.h"

struct packer *packer_create(uint32_t width, uint32_t height, struct output_frames output);
// `rgba` is upright, and the profile has yet to be applied to it.
void packer_add_frame(struct packer *packer, const uint8_t *rgba, const struct profile *profile);
