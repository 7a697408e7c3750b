#include "scene/page/picture_frames.h"

#include <stdlib.h>

#include "scene/video.h"

static void picture_destroy(void *object) {
	struct picture *picture = object;
	for (size_t i = 0; i < picture->frame_count; i++) {
		raster_image_destroy(picture->frames[i].image);
	}
	shared_unref(picture->drawing);
	shared_unref(picture->video);
	shared_unref(picture->unpacked);
	decoded_file_finish(&picture->packed);
	free(picture);
}

struct picture *picture_create(struct reader *reader, size_t frame_count) {
	return reader_allocate(
		reader, sizeof(struct picture) + frame_count * sizeof(struct picture_frame), picture_destroy);
}

static bool add_frame(
	struct reader *reader, struct picture *picture, struct raster_image *image, uint32_t delay_ms) {
	if (!image) {
		return reader_out_of_memory(reader);
	}
	const uint64_t start_ns = picture->frame_count > 0 ? picture->frames[picture->frame_count - 1].end_ns : 0;
	picture->frames[picture->frame_count++] =
		(struct picture_frame){ image, start_ns + delay_ms * UINT64_C(1000000) };
	return reader_proceed(reader);
}

static struct raster_image *create_image(
	const struct decoded_file *decoded, size_t index, bool stays_packed) {
	const int width = decoded->width, height = decoded->height;
	if (!decoded->rows) {
		return raster_image_create(width, height, decoded->rgba + index * width * height * 4);
	}
	const struct raster_video frame = { RASTER_VIDEO_PACKED, width, height, .planes[0] = decoded->rgba,
		.rows = decoded->rows + index * height, .has_alpha = !decoded->is_opaque };
	return stays_packed ? raster_image_from_video(&frame) : raster_image_copy_video(&frame);
}

static struct picture *create_frames(
	struct reader *reader, const struct place *place, const struct decoded_file *decoded, bool stays_packed) {
	const uint64_t size = stays_packed
		? decoded->mapping_size
		: (uint64_t)decoded->width * decoded->height * 4 * decoded->frame_count;
	struct picture *picture =
		reader_charge(reader, place, size) ? picture_create(reader, decoded->frame_count) : NULL;
	if (!picture) {
		return NULL;
	}
	picture->size[0] = (float)decoded->width;
	picture->size[1] = (float)decoded->height;
	picture->plays = decoded->plays;
	for (size_t i = 0; i < decoded->frame_count; i++) {
		if (!add_frame(reader, picture, create_image(decoded, i, stays_packed), decoded->delays_ms[i])) {
			shared_unref(picture);
			return NULL;
		}
	}
	return picture;
}

struct picture *picture_from_frames(
	struct reader *reader, const struct place *place, struct decoded_file *decoded) {
	struct picture *picture = create_frames(reader, place, decoded, decoded->rows);
	if (picture && decoded->rows) {
		picture->packed = *decoded;
		*decoded = (struct decoded_file){ 0 };
	}
	return picture;
}

struct picture *picture_from_video(struct reader *reader, struct video_frame *frame) {
	struct picture *picture = picture_create(reader, 1);
	if (!picture || !add_frame(reader, picture, raster_image_from_video(&frame->video), 0)) {
		shared_unref(picture);
		return NULL;
	}
	picture->size[0] = (float)frame->video.width;
	picture->size[1] = (float)frame->video.height;
	picture->video = shared_ref(frame);
	return picture;
}

struct picture *picture_blank(struct reader *reader) {
	const struct decoded_file blank = { .width = 1,
		.height = 1,
		.frame_count = 1,
		.rgba = (const uint8_t[4]){ 0 },
		.delays_ms = (const uint32_t[]){ 1 } };
	return create_frames(reader, NULL, &blank, false);
}

struct picture *picture_for_tiling(
	struct reader *reader, const struct place *place, struct picture *picture) {
	if (!picture->packed.rows) {
		return picture;
	}
	if (!picture->unpacked) {
		picture->unpacked = create_frames(reader, place, &picture->packed, false);
	}
	struct picture *unpacked = shared_ref(picture->unpacked);
	shared_unref(picture);
	return unpacked;
}
