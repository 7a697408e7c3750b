// Turns image files into pixels or nodes, in a sandboxed process, since parsers of outside files crash and
// bloat.
#pragma once

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

struct decoded_attachment {
	const void *bytes;
	size_t size;
};

// A file of any kind that an image node shows: frames of pixels, or a drawing.
struct decoded_file {
	int width, height; // of each frame, from 1 to RASTER_MAX_TEXTURE_SIZE
	size_t frame_count; // 0 for a drawing
	// Whole frames, upright and in sRGB: rows from the top with no gaps, alpha not premultiplied.
	const uint8_t *rgba;
	const uint32_t *delays_ms; // for each frame; none is 0
	uint32_t plays; // 0 is forever
	// JSON that nothing has checked, and that need not end in a zero byte:
	// {"size": [width, height], "children": [2D nodes], "skipped": [a phrase for each feature that is not
	// drawn]} Each `src` in it is the decimal index of an attachment, which is an image file.
	const char *drawing;
	size_t drawing_size;
	struct decoded_attachment *attachments;
	size_t attachment_count;

	// A long animation is packed. Only its first frame is then in `rgba`, which is also the plane of these.
	const struct raster_packed_row *rows; // of all frames in turn, or NULL
	bool is_opaque; // known only if it is packed

	void *mapping; // holds what the pointers above point to
	size_t mapping_size;
};

// Blocks until done, or soon after *cancel (optional) is set. Any thread may call it.
bool decode_file(const void *bytes, size_t size, const atomic_bool *cancel, struct decoded_file *file,
	struct error *error);
// The same, but with no regard for a colour profile or an orientation, as glTF asks of its textures.
bool decode_as_stored(const void *bytes, size_t size, const atomic_bool *cancel, struct decoded_file *file,
	struct error *error);
void decoded_file_finish(struct decoded_file *file);
