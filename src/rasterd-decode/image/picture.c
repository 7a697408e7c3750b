#include "rasterd-decode/image/picture.h"

#include <libexif/exif-data.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "base/util.h"
#include "rasterd-decode/image/packer.h"

enum {
	UPRIGHT = 1,
	// As in browsers, for which files with no real delay were made.
	LONGEST_IGNORED_DELAY_MS = 10,
	DEFAULT_DELAY_MS = 100,
	ROWS_AT_ONCE = 16, // a cache line of a column
};

// By EXIF orientation: what takes stored pixels to their places. The flips come after the transposition.
static const struct turn {
	bool transposes, flips_x, flips_y;
} turns[] = {
	[2] = { false, true, false },
	[3] = { false, true, true },
	[4] = { false, false, true },
	[5] = { true, false, false },
	[6] = { true, true, false },
	[7] = { true, true, true },
	[8] = { true, false, true },
};

static int read_orientation(struct bytes exif) {
	// libexif wants the label that JPEG has, and that PNG and WebP files mostly lack.
	static const char label[6] = "Exif\0";
	if (exif.size < sizeof(label)) {
		return UPRIGHT;
	}
	size_t missing = memcmp(exif.data, label, sizeof(label)) == 0 ? 0 : sizeof(label);
	uint8_t *labelled = output_require(malloc(missing + exif.size));
	memcpy(mempcpy(labelled, label, missing), exif.data, exif.size);
	ExifData *data = output_require(exif_data_new_from_data(labelled, (unsigned)(missing + exif.size)));
	const ExifEntry *entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
	size_t value = entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= sizeof(ExifShort)
		? exif_get_short(entry->data, exif_data_get_byte_order(data))
		: UPRIGHT;
	exif_data_unref(data);
	free(labelled);
	return value > UPRIGHT && value < LENGTH(turns) ? (int)value : UPRIGHT;
}

bool picture_is_as_stored;

void picture_begin(struct picture *picture) {
	if (picture_is_as_stored) {
		picture->exif = picture->icc = (struct bytes){ 0 };
	}
	picture->orientation = read_orientation(picture->exif);
	bool transposes = turns[picture->orientation].transposes;
	const uint32_t width = transposes ? picture->height : picture->width;
	const uint32_t height = transposes ? picture->width : picture->height;
	picture->output = output_frames(width, height, picture->frame_count, picture->plays);
	picture->packer = picture->output.rows ? packer_create(width, height, picture->output) : NULL;
	profile_init(&picture->profile, picture->model, picture->icc);
}

uint8_t *picture_canvas(const struct picture *picture) {
	if (picture->frame_count == 1 && picture->orientation == UPRIGHT) {
		return picture->output.rgba;
	}
	return output_require(calloc((size_t)picture->width * picture->height, 4));
}

static void copy_turned(const struct picture *picture, const uint8_t *from, uint8_t *to) {
	struct turn turn = turns[picture->orientation];
	ptrdiff_t width = picture->width;
	ptrdiff_t height = picture->height;
	ptrdiff_t new_width = turn.transposes ? height : width;
	ptrdiff_t across = turn.flips_x ? -1 : 1;
	ptrdiff_t down = turn.flips_y ? -new_width : new_width;
	ptrdiff_t start = (turn.flips_x ? new_width - 1 : 0) + (turn.flips_y ? width * height - new_width : 0);
	ptrdiff_t x_step = turn.transposes ? down : across;
	ptrdiff_t y_step = turn.transposes ? across : down;
	for (ptrdiff_t top = 0; top < height; top += ROWS_AT_ONCE) {
		for (ptrdiff_t x = 0; x < width; x++) {
			for (ptrdiff_t y = top; y < MIN(top + ROWS_AT_ONCE, height); y++) {
				memcpy(to + (start + x * x_step + y * y_step) * 4, from + (y * width + x) * 4, 4);
			}
		}
	}
}

static void add_packed(struct picture *picture, const uint8_t *pixels) {
	if (picture->orientation != UPRIGHT) {
		picture->upright = picture->upright ?: picture_canvas(picture);
		copy_turned(picture, pixels, picture->upright);
	}
	packer_add_frame(picture->packer, picture->upright ?: pixels, &picture->profile);
	if (picture->frames_added + 1 == picture->frame_count) {
		output_trim();
	}
}

static void add_whole(const struct picture *picture, const uint8_t *pixels) {
	size_t count = (size_t)picture->width * picture->height;
	uint8_t *frame = picture->output.rgba + picture->frames_added * count * 4;
	if (picture->orientation != UPRIGHT) {
		copy_turned(picture, pixels, frame);
	} else if (pixels != frame) {
		memcpy(frame, pixels, count * 4);
	}
	profile_apply(&picture->profile, frame, count);
}

void picture_add_frame(struct picture *picture, const uint8_t *pixels, uint32_t delay_ms) {
	if (picture->packer) {
		add_packed(picture, pixels);
	} else {
		add_whole(picture, pixels);
	}
	picture->output.delays_ms[picture->frames_added++] =
		delay_ms > LONGEST_IGNORED_DELAY_MS ? delay_ms : DEFAULT_DELAY_MS;
}
