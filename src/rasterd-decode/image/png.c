// libpng knows no animation, so each frame of an APNG file is wrapped as a still file of its own.
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "rasterd-decode/formats.h"
#include "rasterd-decode/image/patch.h"
#include "rasterd-decode/image/png_reader.h"

enum { SIGNATURE_SIZE = 8, HEADER_SIZE = 13, FRAME_CONTROL_SIZE = 26, SEQUENCE_SIZE = 4 };

struct chunk {
	const uint8_t *name;
	struct bytes body;
};

// What is the same for all frames. Absent chunks have no data.
struct outline {
	struct bytes header, palette, transparency, animation, exif;
	uint32_t frame_count;
};

static bool chunk_is(struct chunk chunk, const char *name) {
	return memcmp(chunk.name, name, 4) == 0;
}

static struct chunk chunk_take(struct bytes *unread) {
	const uint8_t *start = bytes_take(unread, 8, "PNG");
	size_t size = png_get_uint_32(start);
	struct chunk chunk = { start + 4, { bytes_take(unread, size, "PNG"), size } };
	bytes_take(unread, 4, "PNG"); // the checksum
	return chunk;
}

static void chunk_write(FILE *file, const char *name, struct bytes body) {
	uint8_t size[4];
	uint8_t checksum[4];
	png_save_uint_32(size, (uint32_t)body.size);
	png_save_uint_32(checksum, (uint32_t)crc32_z(crc32_z(0, (const Bytef *)name, 4), body.data, body.size));
	fwrite(size, 1, 4, file);
	fwrite(name, 1, 4, file);
	fwrite(body.data, 1, body.size, file);
	fwrite(checksum, 1, 4, file);
}

static struct outline read_outline(struct bytes unread) {
	struct outline outline = { .header = chunk_take(&unread).body };
	for (struct chunk chunk = chunk_take(&unread); !chunk_is(chunk, "IEND"); chunk = chunk_take(&unread)) {
		if (chunk_is(chunk, "PLTE")) {
			outline.palette = chunk.body;
		} else if (chunk_is(chunk, "tRNS")) {
			outline.transparency = chunk.body;
		} else if (chunk_is(chunk, "acTL") && chunk.body.size == 8) {
			outline.animation = chunk.body;
		} else if (chunk_is(chunk, "eXIf")) {
			outline.exif = chunk.body;
		}
		outline.frame_count += chunk_is(chunk, "fcTL");
	}
	return outline;
}

// `unread` starts after the frame's control chunk. The caller frees the result.
static struct bytes wrap_frame(
	const struct outline *outline, const struct patch *patch, struct bytes unread) {
	char *bytes = NULL;
	size_t size = 0;
	FILE *file = output_require(open_memstream(&bytes, &size));
	fputs("\x89PNG\r\n\x1a\n", file);
	uint8_t header[HEADER_SIZE];
	memcpy(header, outline->header.data, sizeof(header));
	png_save_uint_32(header, patch->width);
	png_save_uint_32(header + 4, patch->height);
	chunk_write(file, "IHDR", (struct bytes){ header, sizeof(header) });
	if (outline->palette.data) {
		chunk_write(file, "PLTE", outline->palette);
	}
	if (outline->transparency.data) {
		chunk_write(file, "tRNS", outline->transparency);
	}
	for (struct chunk chunk = chunk_take(&unread); !chunk_is(chunk, "fcTL") && !chunk_is(chunk, "IEND");
		 chunk = chunk_take(&unread)) {
		if (chunk_is(chunk, "fdAT") || chunk_is(chunk, "IDAT")) {
			bytes_take(&chunk.body, chunk_is(chunk, "fdAT") ? SEQUENCE_SIZE : 0, "PNG");
			chunk_write(file, "IDAT", chunk.body);
		}
	}
	chunk_write(file, "IEND", (struct bytes){ header, 0 });
	fclose(file);
	return (struct bytes){ output_require(bytes), size };
}

static struct patch read_frame_control(struct bytes body, const struct picture *picture) {
	const uint8_t *fields = bytes_take(&body, FRAME_CONTROL_SIZE, "PNG");
	uint32_t delay_units_per_second = png_get_uint_16(fields + 22) ?: 100;
	struct patch patch = {
		.width = png_get_uint_32(fields + 4),
		.height = png_get_uint_32(fields + 8),
		.x = png_get_uint_32(fields + 12),
		.y = png_get_uint_32(fields + 16),
		.delay_ms =
			(png_get_uint_16(fields + 20) * 1000U + delay_units_per_second / 2) / delay_units_per_second,
		.disposal = fields[24],
		.blends = fields[25],
	};
	if (patch.width > picture->width || patch.height > picture->height || patch.disposal > DISPOSAL_UNDO) {
		output_damaged("PNG", "a frame's control chunk is invalid");
	}
	return patch;
}

static void decode_frames(const struct outline *outline, struct bytes unread, struct picture *picture) {
	uint8_t *canvas = picture_canvas(picture);
	uint8_t *rgba = output_require(calloc((size_t)picture->width * picture->height, 4));
	while (picture->frames_added < picture->frame_count) {
		struct chunk chunk = chunk_take(&unread);
		if (!chunk_is(chunk, "fcTL")) {
			continue;
		}
		struct patch patch = read_frame_control(chunk.body, picture);
		struct bytes still = wrap_frame(outline, &patch, unread);
		struct png_reader reader;
		png_reader_open(&reader, still);
		png_reader_read(&reader, rgba);
		free((void *)still.data);
		patch.rgba = rgba;
		patch_add_frame(&patch, picture, canvas);
	}
	free(rgba);
}

static struct bytes find_icc(const struct png_reader *reader) {
	png_charp name;
	int compression;
	png_bytep data = NULL;
	png_uint_32 size = 0;
	png_get_iCCP(reader->png, reader->info, &name, &compression, &data, &size);
	return (struct bytes){ data, size };
}

void format_decode_png(const uint8_t *bytes, size_t size) {
	struct png_reader reader;
	png_reader_open(&reader, (struct bytes){ bytes, size });
	struct bytes chunks = { bytes + SIGNATURE_SIZE, size - SIGNATURE_SIZE };
	struct outline outline = read_outline(chunks);
	bool is_animated =
		outline.animation.data && outline.frame_count > 0 && outline.header.size == HEADER_SIZE;
	struct picture picture = {
		.width = png_get_image_width(reader.png, reader.info),
		.height = png_get_image_height(reader.png, reader.info),
		.frame_count = is_animated ? outline.frame_count : 1,
		.plays = is_animated ? png_get_uint_32(outline.animation.data + 4) : 1,
		.model = png_get_color_type(reader.png, reader.info) & PNG_COLOR_MASK_COLOR ? MODEL_RGB : MODEL_GRAY,
		.exif = outline.exif,
		.icc = find_icc(&reader),
	};
	picture_begin(&picture);
	if (is_animated) {
		decode_frames(&outline, chunks, &picture);
		return;
	}
	uint8_t *canvas = picture_canvas(&picture);
	png_reader_read(&reader, canvas);
	picture_add_frame(&picture, canvas, 0);
}
