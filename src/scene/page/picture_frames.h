// Makes pictures of pixels.
#pragma once

#include "decode/decode.h"
#include "scene/page/content.h"
#include "scene/reading/reader.h"

// These return NULL with the reader's error set.

// With room for so many frames, and none yet.
struct picture *picture_create(struct reader *reader, size_t frame_count);
// Takes over what a packed file holds, which it then leaves zeroed.
struct picture *picture_from_frames(
	struct reader *reader, const struct place *place, struct decoded_file *decoded);
struct picture *picture_from_video(struct reader *reader, struct video_frame *frame);
// One clear pixel.
struct picture *picture_blank(struct reader *reader);
// The same picture in a form that can be repeated, as packed frames cannot. It takes over the reference.
struct picture *picture_for_tiling(struct reader *reader, const struct place *place, struct picture *picture);
