#include "scene/resource/texels.h"

#include <stdlib.h>

#include "scene/resource/mesh_array.h"
#include "scene/video.h"

enum { FULL = -1 };

// Which of a pixel's bytes each channel takes.
static const struct {
	size_t size;
	int channels[4];
} formats[] = {
	[FORMAT_RGBA] = { 4, { 0, 1, 2, 3 } },
	[FORMAT_RGB] = { 3, { 0, 1, 2, FULL } },
	[FORMAT_LUMINANCE] = { 1, { 0, 0, 0, FULL } },
	[FORMAT_LUMINANCE_ALPHA] = { 2, { 0, 0, 0, 1 } },
	[FORMAT_ALPHA] = { 1, { FULL, FULL, FULL, 0 } },
	[FORMAT_INTENSITY] = { 1, { 0, 0, 0, 0 } },
};

uint8_t *texels_make_room(struct reader *reader, const struct place *place, struct texels *texels) {
	const uint64_t size = texels_bytes(texels->size);
	if (reader_charge(reader, place, size) && !(texels->converted = malloc(size))) {
		(void)reader_out_of_memory(reader);
	}
	texels->rgba = texels->converted;
	return texels->converted;
}

static bool take_frame(struct reader *reader, const struct place *place, const struct raster_video *video,
	struct texels *texels) {
	*texels = (struct texels){ .size = { video->width, video->height, 1 }, .is_video = true };
	uint8_t *rgba = texels_make_room(reader, place, texels);
	if (rgba) {
		raster_video_to_rgba(video, rgba);
	}
	return rgba;
}

bool texels_decode(
	struct reader *reader, const struct place *place, const json_t *src, struct texels *texels) {
	struct scene_bytes bytes;
	if (!reader_open(reader, place, src, &bytes)) {
		return false;
	}
	if (bytes.frame) {
		return take_frame(reader, place, &bytes.frame->video, texels);
	}
	const struct phrase name = quote(json_string_value(src));
	struct decoded_file image;
	struct error cause;
	if (!(bytes.is_as_stored ? decode_as_stored : decode_file)(
			bytes.data, bytes.size, reader->cancel, &image, &cause)) {
		return reader_fail(
			reader, place, SCENE_ERROR_BAD_SOURCE, "cannot decode %s: %s", name.text, cause.message);
	}
	*texels = (struct texels){ .size = { image.width, image.height, 1 }, .rgba = image.rgba, .image = image };
	if (image.frame_count == 0) {
		return reader_fail(reader, place, SCENE_ERROR_BAD_SOURCE,
			"%s is a drawing; a texture is a PNG, JPEG, WebP, GIF, BMP or TGA file", name.text);
	}
	return reader_charge(reader, place, texels_bytes(texels->size));
}

static bool read_list(struct reader *reader, const struct place *place, const json_t *json, uint8_t *bytes) {
	static const struct property byte = { .max = UINT8_MAX };
	for (size_t i = 0; i < json_array_size(json); i++) {
		union value value;
		if (!read_count(reader, PLACE_INDEX(place, i), json_array_get(json, i), &byte, &value)) {
			return false;
		}
		bytes[i] = value.index;
	}
	return true;
}

// From the end, so that the two may begin at the same place.
static void widen(const uint8_t *bytes, enum pixel_format format, size_t count, uint8_t *rgba) {
	for (size_t i = count; i-- > 0;) {
		for (int j = 4; j-- > 0;) {
			const int channel = formats[format].channels[j];
			rgba[4 * i + j] = channel == FULL ? UINT8_MAX : bytes[i * formats[format].size + channel];
		}
	}
}

bool texels_read(struct reader *reader, const struct place *place, json_t *json, enum pixel_format format,
	struct texels *texels) {
	const bool is_list = json_is_array(json);
	struct scene_bytes bytes = { .size = json_array_size(json) };
	if (!is_list &&
		(!reader_expect(
			 reader, place, json, json_is_object(json), "an array of numbers or an object with \"src\"") ||
			!range_open(reader, place, json, &bytes))) {
		return false;
	}
	const size_t count = texels_bytes(texels->size) / 4;
	if (bytes.size != count * formats[format].size) {
		return reader_invalid(reader, place, "has %zu bytes, but %zu pixels of %zu take %zu", bytes.size,
			count, formats[format].size, count * formats[format].size);
	}
	if (!is_list && format == FORMAT_RGBA) {
		texels->rgba = bytes.data;
		return reader_charge(reader, place, bytes.size);
	}
	uint8_t *rgba = texels_make_room(reader, place, texels);
	if (!rgba || (is_list && !read_list(reader, place, json, rgba))) {
		return false;
	}
	widen(is_list ? rgba : bytes.data, format, count, rgba);
	return true;
}

void texels_finish(struct texels *texels) {
	free(texels->converted);
	decoded_file_finish(&texels->image);
}
