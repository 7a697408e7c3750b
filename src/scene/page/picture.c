#include "scene/page/picture.h"

#include <stdlib.h>

#include "base/json_read.h"
#include "decode/decode.h"
#include "scene/page/drawing.h"
#include "scene/video.h"

enum { MAX_NESTING = 4 };

struct picture_file {
	struct picture_file *outer; // the drawing that it is attached to, or NULL
	struct phrase name; // of the outermost file
	struct picture *picture; // for all who can share one
	// Only a drawing keeps these.
	const struct layer *layer; // that `picture` was made for
	struct decoded_file decoded;
	json_t *document;
	json_t *attached; // indices into the reader's pictures, by `src`
};

static const struct property drawing_properties[] = {
	{ "size", read_floats, FIELD(struct picture, size), .max = FLT_MAX,
		.flags = PROPERTY_REQUIRED | PROPERTY_ABOVE_MIN },
	{ .name = "children" },
	{ .name = "skipped" },
};
static const struct property_table drawing_table = { "a drawing", PROPERTIES(drawing_properties) };

static const struct decoded_file blank = { .width = 1,
	.height = 1,
	.frame_count = 1,
	.rgba = (const uint8_t[4]){ 0 },
	.delays_ms = (const uint32_t[]){ 1 } };

static struct picture_file *file_at(const struct reader *reader, size_t index) {
	return ((struct picture_file **)reader->pictures.items)[index];
}

void pictures_finish(struct reader *reader) {
	for (size_t i = 0; i < reader->pictures.count; i++) {
		struct picture_file *file = file_at(reader, i);
		shared_unref(file->picture);
		if (file->document) {
			decoded_file_finish(&file->decoded);
		}
		json_decref(file->document);
		json_decref(file->attached);
		free(file);
	}
	array_finish(&reader->pictures);
	json_decref(reader->picture_names);
}

static void picture_destroy(void *object) {
	struct picture *picture = object;
	for (size_t i = 0; i < picture->frame_count; i++) {
		raster_image_destroy(picture->frames[i].image);
	}
	shared_unref(picture->drawing);
	shared_unref(picture->video);
	free(picture);
}

static bool copy_frames(struct reader *reader, const struct place *place, const struct decoded_file *decoded,
	struct picture_file *file) {
	size_t frame_size = (size_t)decoded->width * decoded->height * 4;
	if (!reader_charge(reader, place, (uint64_t)frame_size * decoded->frame_count)) {
		return false;
	}
	struct picture *picture = file->picture = reader_allocate(
		reader, sizeof(*picture) + decoded->frame_count * sizeof(*picture->frames), picture_destroy);
	if (!picture) {
		return false;
	}
	picture->size[0] = (float)decoded->width;
	picture->size[1] = (float)decoded->height;
	picture->plays = decoded->plays;
	uint64_t end_ns = 0;
	for (size_t i = 0; i < decoded->frame_count && reader_proceed(reader); i++) {
		struct raster_image *image =
			raster_image_create(decoded->width, decoded->height, decoded->rgba + i * frame_size);
		if (!image) {
			return reader_out_of_memory(reader);
		}
		end_ns += decoded->delays_ms[i] * UINT64_C(1000000);
		picture->frames[picture->frame_count++] = (struct picture_frame){ image, end_ns };
	}
	return picture->frame_count == decoded->frame_count;
}

static struct picture *show_video(struct reader *reader, const struct raster_video *video) {
	struct picture *picture =
		reader_allocate(reader, sizeof(*picture) + sizeof(*picture->frames), picture_destroy);
	if (!picture) {
		return NULL;
	}
	picture->size[0] = (float)video->width;
	picture->size[1] = (float)video->height;
	picture->frames[picture->frame_count++].image = raster_image_from_video(video);
	if (picture->frames[0].image) {
		return picture;
	}
	shared_unref(picture);
	(void)reader_out_of_memory(reader);
	return NULL;
}

static bool parse_drawing(struct reader *reader, const struct place *place, struct picture_file *file) {
	json_error_t cause;
	file->document = json_read(
		file->decoded.drawing, file->decoded.drawing_size, JSON_REJECT_DUPLICATES, reader->cancel, &cause);
	if (!file->document) {
		return reader_fail(
			reader, place, SCENE_ERROR_BAD_SOURCE, "cannot import %s: %s", file->name.text, cause.text);
	}
	const json_t *skipped = json_object_get(file->document, "skipped");
	for (size_t i = 0; i < json_array_size(skipped); i++) {
		const char *feature = json_string_value(json_array_get(skipped, i));
		if (feature &&
			!reader_warn(reader, file->outer ? reader->import_place : place, "%s: not drawn: %s",
				file->name.text, feature)) {
			return false;
		}
	}
	return true;
}

static bool find_bytes(
	struct reader *reader, const struct place *place, const json_t *src, struct scene_bytes *bytes) {
	const struct picture_file *outer = reader->importing;
	if (!outer) {
		return reader_open(reader, place, src, bytes);
	}
	int nesting = 0;
	for (const struct picture_file *file = outer; file; file = file->outer) {
		nesting++;
	}
	if (nesting > MAX_NESTING) {
		return reader_too_many(reader, place, "an SVG file", MAX_NESTING, "levels of files inside it");
	}
	char *end;
	unsigned long index = strtoul(json_string_value(src), &end, 10);
	if (*end || index >= outer->decoded.attachment_count) {
		return reader_invalid(reader, place, "no attachment %s", quote(json_string_value(src)).text);
	}
	const struct decoded_attachment *attachment = &outer->decoded.attachments[index];
	*bytes = (struct scene_bytes){ .data = attachment->bytes, .size = attachment->size };
	return true;
}

// A drawing is worth showing without a broken image in it.
static bool leave_blank(
	struct reader *reader, const struct place *place, const struct error *cause, struct picture_file *file) {
	return reader_warn(reader, reader->import_place, "%s: not drawn: an embedded image (%s)", file->name.text,
			   cause->message) &&
		copy_frames(reader, place, &blank, file);
}

static bool decode(
	struct reader *reader, const struct place *place, const json_t *src, struct picture_file *file) {
	struct scene_bytes bytes;
	struct error cause;
	if (!find_bytes(reader, place, src, &bytes)) {
		return false;
	}
	if (bytes.frame) {
		file->picture = show_video(reader, &bytes.frame->video);
		return file->picture && (file->picture->video = shared_ref(bytes.frame));
	}
	if (!decode_file(bytes.data, bytes.size, reader->cancel, &file->decoded, &cause)) {
		return file->outer && !error_is_out_of_memory(&cause)
			? leave_blank(reader, place, &cause, file)
			: reader_fail(reader, place, SCENE_ERROR_BAD_SOURCE, "cannot decode %s: %s", file->name.text,
				  cause.message);
	}
	bool ok = file->decoded.frame_count > 0 ? copy_frames(reader, place, &file->decoded, file)
											: parse_drawing(reader, place, file);
	if (!file->document) {
		decoded_file_finish(&file->decoded);
	}
	return ok;
}

static struct picture_file *find_file(struct reader *reader, const struct place *place, const json_t *src) {
	struct picture_file *outer = reader->importing;
	json_t **names = outer ? &outer->attached : &reader->picture_names;
	if (!reader_expect_source(reader, place, src)) {
		return NULL;
	}
	const char *name = json_string_value(src);
	const json_t *known = json_object_get(*names, name);
	if (known) {
		return file_at(reader, json_integer_value(known));
	}
	*names = *names ? *names : json_object();
	struct picture_file *file = malloc(sizeof(*file));
	if (!reader_add_pointer(reader, &reader->pictures, file)) {
		free(file);
		return NULL;
	}
	*file = (struct picture_file){ .outer = outer, .name = outer ? outer->name : quote(name) };
	bool ok =
		reader_define(reader, *names, name, reader->pictures.count - 1) && decode(reader, place, src, file);
	return ok ? file : NULL;
}

static bool read_drawing(struct reader *reader, struct picture_file *file, struct picture *picture) {
	return properties_read(reader, NULL, file->document, &drawing_table, picture) &&
		(picture->drawing = drawing_import(reader, file->document));
}

static struct picture *import(struct reader *reader, const struct place *place, struct picture_file *file) {
	reader->importing = file;
	reader->import_place = file->outer ? reader->import_place : place;
	struct picture *picture = reader_allocate(reader, sizeof(*picture), picture_destroy);
	bool ok = picture && read_drawing(reader, file, picture);
	reader->importing = file->outer;
	if (ok) {
		return picture;
	}
	shared_unref(picture);
	if (!file->outer) {
		reader_blame_file(reader, place, &file->name);
	}
	return NULL;
}

struct picture *picture_blank(struct reader *reader) {
	struct picture_file file = { 0 };
	if (copy_frames(reader, NULL, &blank, &file)) {
		return file.picture;
	}
	shared_unref(file.picture);
	return NULL;
}

struct picture *picture_read(
	struct reader *reader, const struct place *place, const json_t *src, bool with_parts) {
	struct picture_file *file = find_file(reader, place, src);
	if (!file) {
		return NULL;
	}
	if (file->document && with_parts) {
		struct picture *picture = import(reader, place, file);
		if (picture) {
			picture->drawing->has_parts = true;
		}
		return picture;
	}
	if (file->document && file->layer != reader->layer) {
		shared_unref(file->picture);
		file->layer = reader->layer;
		file->picture = import(reader, place, file);
	}
	return shared_ref(file->picture);
}
