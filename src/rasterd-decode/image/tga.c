// Truevision TGA: mapped, true-colour or grey, plain or in runs.
#include <stdbool.h>
#include <string.h>

#include "decode/format.h"
#include "rasterd-decode/formats.h"
#include "rasterd-decode/image/channels.h"
#include "rasterd-decode/image/picture.h"

enum { MAPPED = 1, TRUE_COLOR = 2, GRAY = 3, IN_RUNS = 8 };
enum { ALPHA_BITS = 0xf, FROM_RIGHT = 0x10, FROM_TOP = 0x20 };
enum { REPEATS = 0x80 };

struct tga {
	struct bytes unread;
	unsigned kind, bits, descriptor;
	const uint8_t *map;
	uint32_t map_first, map_length, map_bits;
};

static size_t size_of(unsigned bits) {
	return (bits + 7) / 8;
}

static inline void unpack(const struct tga *tga, const uint8_t *bytes, unsigned bits, uint8_t rgba[4]) {
	struct channels channels = channels_usual(bits);
	if (bits <= 16 && !(tga->descriptor & ALPHA_BITS)) {
		channels.masks[3] = 0;
	}
	channels_unpack(&channels, little_endian(bytes, size_of(bits)), rgba);
}

static inline void read_pixel(struct tga *tga, uint8_t rgba[4]) {
	const uint8_t *bytes = bytes_take(&tga->unread, size_of(tga->bits), "TGA");
	if (tga->kind == GRAY) {
		memset(rgba, bytes[0], 3);
		rgba[3] = tga->bits == 16 ? bytes[1] : UINT8_MAX;
	} else if (tga->kind == TRUE_COLOR) {
		unpack(tga, bytes, tga->bits, rgba);
	} else {
		const uint32_t index = little_endian(bytes, size_of(tga->bits)) - tga->map_first;
		if (index >= tga->map_length) {
			output_damaged("TGA", "a pixel is not in its colour map");
		}
		unpack(tga, tga->map + index * size_of(tga->map_bits), tga->map_bits, rgba);
	}
}

// A run may go on into the next row.
static void read_pixels(struct tga *tga, bool is_in_runs, const struct picture *picture, uint8_t *canvas) {
	uint8_t rgba[4] = { 0 };
	unsigned left = 0;
	bool repeats = false;
	for (size_t row = 0; row < picture->height; row++) {
		const size_t y = tga->descriptor & FROM_TOP ? row : picture->height - 1 - row;
		for (size_t column = 0; column < picture->width; column++, left--) {
			if (left == 0) {
				const unsigned packet = is_in_runs ? *bytes_take(&tga->unread, 1, "TGA") : 0;
				left = packet % REPEATS + 1;
				repeats = packet >= REPEATS;
				read_pixel(tga, rgba);
			} else if (!repeats) {
				read_pixel(tga, rgba);
			}
			const size_t x = tga->descriptor & FROM_RIGHT ? picture->width - 1 - column : column;
			memcpy(canvas + (y * picture->width + x) * 4, rgba, 4);
		}
	}
}

// file_format_of() has checked the header.
void format_decode_tga(const uint8_t *bytes, size_t size) {
	struct tga tga = { .unread = { bytes, size },
		.kind = bytes[2] % IN_RUNS,
		.map_first = little_endian(bytes + 3, 2),
		.map_length = little_endian(bytes + 5, 2),
		.map_bits = bytes[7],
		.bits = bytes[16],
		.descriptor = bytes[17] };
	bytes_take(&tga.unread, TGA_HEADER_SIZE + bytes[0], "TGA");
	tga.map = bytes_take(&tga.unread, tga.map_length * size_of(tga.map_bits), "TGA");
	struct picture picture = {
		.width = little_endian(bytes + 12, 2), .height = little_endian(bytes + 14, 2), .frame_count = 1
	};
	picture_begin(&picture);
	uint8_t *canvas = picture_canvas(&picture);
	read_pixels(&tga, bytes[2] >= IN_RUNS, &picture, canvas);
	channels_mend_alpha(canvas, (size_t)picture.width * picture.height);
	picture_add_frame(&picture, canvas, 0);
}
