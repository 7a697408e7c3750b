// Windows BMP: a palette, plain or in runs; or 16, 24 or 32 bits, with or without masks.
#include <stdbool.h>

#include "base/util.h"
#include "rasterd-decode/formats.h"
#include "rasterd-decode/image/channels.h"
#include "rasterd-decode/image/picture.h"

enum { FILE_HEADER_SIZE = 14, CORE_SIZE = 12, INFO_SIZE = 40, INFO_WITH_ALPHA_SIZE = 56 };
enum { PLAIN = 0, RUNS_OF_8 = 1, RUNS_OF_4 = 2, MASKS = 3, MASKS_WITH_ALPHA = 6 };
enum { END_OF_ROW, END_OF_PICTURE, JUMP }; // what follows a run of no length

struct bmp {
	struct picture picture;
	uint32_t bits, compression;
	bool is_from_top;
	struct channels channels;
	uint32_t palette[256];
	uint8_t *canvas;
};

static uint32_t take(struct bytes *unread, size_t size) {
	return little_endian(bytes_take(unread, size, "BMP"), size);
}

static bool is_supported(const struct bmp *bmp) {
	const uint32_t bits = bmp->bits;
	if (bmp->compression == RUNS_OF_8 || bmp->compression == RUNS_OF_4) {
		return bits == (bmp->compression == RUNS_OF_8 ? 8 : 4);
	}
	if (bmp->compression == MASKS || bmp->compression == MASKS_WITH_ALPHA) {
		return bits == 16 || bits == 32;
	}
	return bmp->compression == PLAIN && (bits == 24 || (bits <= 32 && __builtin_popcount(bits) == 1));
}

// The masks are at the same place whether the header counts them or not.
static void read_masks(struct bmp *bmp, struct bytes info, uint32_t header_size) {
	bytes_take(&info, INFO_SIZE, "BMP");
	const bool has_alpha = header_size >= INFO_WITH_ALPHA_SIZE || bmp->compression == MASKS_WITH_ALPHA;
	for (int i = 0; i < 4; i++) {
		bmp->channels.masks[i] = i < 3 || has_alpha ? take(&info, 4) : 0;
	}
}

// `info` is all between the file's header and its pixels.
static void read_info(struct bmp *bmp, struct bytes info) {
	struct bytes unread = info;
	const uint32_t header_size = take(&unread, 4);
	const bool is_core = header_size == CORE_SIZE;
	bmp->picture.width = take(&unread, is_core ? 2 : 4);
	const uint32_t height = take(&unread, is_core ? 2 : 4);
	bmp->is_from_top = height > INT32_MAX;
	bmp->picture.height = bmp->is_from_top ? -height : height;
	take(&unread, 2); // planes
	bmp->bits = take(&unread, 2);
	bmp->compression = is_core ? PLAIN : take(&unread, 4);
	if (!is_supported(bmp)) {
		output_failure(
			"a BMP file of %u bits with compression %u cannot be read", bmp->bits, bmp->compression);
	}
	bmp->channels = channels_usual(bmp->bits == 16 ? 16 : 32);
	bmp->channels.masks[3] = 0;
	if (bmp->compression >= MASKS) {
		read_masks(bmp, info, header_size);
	}
	bytes_take(&info, header_size, "BMP");
	const size_t entry_size = is_core ? 3 : 4;
	for (size_t i = 0; i < LENGTH(bmp->palette) && info.size >= entry_size; i++) {
		bmp->palette[i] = take(&info, entry_size);
	}
}

static inline void put(const struct bmp *bmp, size_t x, size_t row, uint32_t value) {
	const size_t width = bmp->picture.width, height = bmp->picture.height;
	if (x < width && row < height) {
		uint8_t *rgba = bmp->canvas + ((bmp->is_from_top ? row : height - 1 - row) * width + x) * 4;
		channels_unpack(&bmp->channels, bmp->bits <= 8 ? bmp->palette[value] : value, rgba);
	}
}

static inline uint32_t value_at(const uint8_t *bytes, size_t index, uint32_t bits) {
	const size_t bit = index * bits;
	return bits >= 8 ? little_endian(bytes + bit / 8, bits / 8)
					 : bytes[bit / 8] >> (8 - bits - bit % 8) & ((1U << bits) - 1);
}

static void put_literals(
	const struct bmp *restrict bmp, size_t x, size_t row, const uint8_t *bytes, size_t count) {
	for (size_t i = 0; i < count; i++) {
		put(bmp, x + i, row, value_at(bytes, i, bmp->bits));
	}
}

static void read_rows(const struct bmp *bmp, struct bytes unread) {
	const size_t pitch = ((size_t)bmp->picture.width * bmp->bits + 31) / 32 * 4;
	for (size_t row = 0; row < bmp->picture.height; row++) {
		put_literals(bmp, 0, row, bytes_take(&unread, pitch, "BMP"), bmp->picture.width);
	}
}

static void read_runs(const struct bmp *bmp, struct bytes unread) {
	for (size_t x = 0, row = 0; row < bmp->picture.height;) {
		const uint8_t *run = bytes_take(&unread, 2, "BMP");
		if (run[0] > 0) {
			for (size_t i = 0; i < run[0] && x < bmp->picture.width; i++) {
				put(bmp, x++, row, value_at(run + 1, i % (8 / bmp->bits), bmp->bits));
			}
		} else if (run[1] == END_OF_ROW) {
			x = 0;
			row++;
		} else if (run[1] == END_OF_PICTURE) {
			return;
		} else if (run[1] == JUMP) {
			x += take(&unread, 1);
			row += take(&unread, 1);
		} else {
			const size_t size = ((size_t)run[1] * bmp->bits + 15) / 16 * 2;
			put_literals(bmp, x, row, bytes_take(&unread, size, "BMP"), run[1]);
			x += run[1];
		}
	}
}

void format_decode_bmp(const uint8_t *bytes, size_t size) {
	struct bytes unread = { bytes, size };
	const uint32_t offset = little_endian(bytes_take(&unread, FILE_HEADER_SIZE, "BMP") + 10, 4);
	const size_t info_size = MAX(offset, FILE_HEADER_SIZE) - FILE_HEADER_SIZE;
	struct bmp bmp = { .picture.frame_count = 1 };
	read_info(&bmp, (struct bytes){ bytes_take(&unread, info_size, "BMP"), info_size });
	picture_begin(&bmp.picture);
	bmp.canvas = picture_canvas(&bmp.picture);
	if (bmp.compression == RUNS_OF_8 || bmp.compression == RUNS_OF_4) {
		read_runs(&bmp, unread);
	} else {
		read_rows(&bmp, unread);
	}
	channels_mend_alpha(bmp.canvas, (size_t)bmp.picture.width * bmp.picture.height);
	picture_add_frame(&bmp.picture, bmp.canvas, 0);
}
