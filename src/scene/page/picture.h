// Decodes the files of images and paints, once for each `src` in a transaction.
#pragma once

#include "scene/page/picture_frames.h"

// Returns a reference. A drawing `with_parts` is a copy of its own, which updates may change.
struct picture *picture_read(
	struct reader *reader, const struct place *place, const json_t *src, bool with_parts);

// Frees what the reader has decoded.
void pictures_finish(struct reader *reader);
