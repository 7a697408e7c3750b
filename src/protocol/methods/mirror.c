#include "protocol/methods/mirror.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "base/util.h"
#include "protocol/session.h"

enum { PIXEL_SIZE = 4 };

static const char *tile_row(const struct raster_surface *picture, struct raster_rect tile, int row) {
	return (const char *)picture->pixels + (size_t)(tile.y + row) * picture->pitch +
		(size_t)tile.x * PIXEL_SIZE;
}

static bool differs(const struct raster_surface *a, const struct raster_surface *b, struct raster_rect tile) {
	bool is_same = a->width == b->width && a->height == b->height;
	for (int row = 0; is_same && row < tile.height; row++) {
		is_same =
			memcmp(tile_row(a, tile, row), tile_row(b, tile, row), (size_t)tile.width * PIXEL_SIZE) == 0;
	}
	return !is_same;
}

// Lists the tiles that changed, and packs them together.
static bool gather(const struct raster_surface *picture, const struct raster_surface *old, json_t *numbers,
	struct array *bytes) {
	if (!array_reserve(bytes, picture->pitch * (size_t)picture->height, 1)) {
		return false;
	}
	for (int number = 0; number < tile_count(picture->width, picture->height); number++) {
		const struct raster_rect tile = tile_rect(picture->width, picture->height, number);
		if (!differs(picture, old, tile)) {
			continue;
		}
		if (json_array_append_new(numbers, json_integer(number)) < 0) {
			return false;
		}
		for (int row = 0; row < tile.height; row++) {
			memcpy((char *)bytes->items + bytes->count, tile_row(picture, tile, row),
				(size_t)tile.width * PIXEL_SIZE);
			bytes->count += (size_t)tile.width * PIXEL_SIZE;
		}
	}
	return true;
}

void mirror_develop(void *context) {
	struct session *session = context;
	const struct raster_surface picture = session->outcome.picture;
	json_t *numbers = json_array();
	struct array bytes = { 0 };
	bool ok = gather(&picture, &session->mirrored, numbers, &bytes);
	uLongf size = compressBound(bytes.count);
	void *packed = ok ? malloc(size) : NULL;
	ok = packed && compress2(packed, &size, bytes.items, bytes.count, Z_BEST_SPEED) == Z_OK;
	array_finish(&bytes);
	json_t *answer = json_pack("{s:i, s:i, s:o, s:I}", "width", picture.width, "height", picture.height,
		"tiles", numbers, "size", (json_int_t)size);
	session->request.screenshot->answer = answer;
	if (!ok || !answer) {
		free(packed);
		free(picture.pixels);
		session->outcome.picture.pixels = NULL;
		return;
	}
	free(session->mirrored.pixels);
	session->mirrored = picture;
	session->outcome.picture = (struct raster_surface){ packed, .height = 1, .pitch = size };
}
