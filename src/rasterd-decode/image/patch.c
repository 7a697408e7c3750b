#include "rasterd-decode/image/patch.h"

#include <stdlib.h>
#include <string.h>

#include "base/util.h"

static void blend_pixel(uint8_t *under, const uint8_t *over) {
	unsigned over_share = over[3] * 255U;
	unsigned under_share = under[3] * (255U - over[3]);
	unsigned total = over_share + under_share;
	for (int i = 0; i < 3; i++) {
		under[i] = (uint8_t)((over[i] * over_share + under[i] * under_share + total / 2) / total);
	}
	under[3] = (uint8_t)((total + 127) / 255);
}

static void paint_row(uint8_t *under, const uint8_t *over, size_t size, bool blends) {
	for (size_t i = 0; i < size; i += 4) {
		if (!blends || over[i + 3] == 0xff) {
			memcpy(under + i, over + i, 4);
		} else if (over[i + 3] > 0) {
			blend_pixel(under + i, over + i);
		}
	}
}

void patch_add_frame(const struct patch *patch, struct picture *picture, uint8_t *canvas) {
	uint32_t left = MIN(patch->x, picture->width);
	uint32_t top = MIN(patch->y, picture->height);
	size_t row_size = (size_t)MIN(patch->width, picture->width - left) * 4;
	size_t height = MIN(patch->height, picture->height - top);
	size_t pitch = (size_t)picture->width * 4;
	size_t corner = top * pitch + (size_t)left * 4;

	bool is_last = picture->frames_added + 1 == picture->frame_count;
	enum disposal disposal = is_last ? DISPOSAL_KEEP : patch->disposal;
	uint8_t *afterwards = disposal == DISPOSAL_KEEP ? NULL : output_require(calloc(height + 1, row_size + 1));
	for (size_t y = 0; y < height; y++) {
		uint8_t *row = canvas + corner + y * pitch;
		if (disposal == DISPOSAL_UNDO) {
			memcpy(afterwards + y * row_size, row, row_size);
		}
		paint_row(row, patch->rgba + y * patch->width * 4, row_size, patch->blends);
	}
	picture_add_frame(picture, canvas, patch->delay_ms);
	for (size_t y = 0; afterwards && y < height; y++) {
		memcpy(canvas + corner + y * pitch, afterwards + y * row_size, row_size);
	}
	free(afterwards);
}
