#include "scene/page/picture.h"

#include <stdlib.h>

#include "base/json_read.h"
#include "scene/page/drawing.h"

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
static bool leave_blank(struct reader *reader, const struct error *cause, struct picture_file *file) {
	return reader_warn(reader, reader->import_place, "%s: not drawn: an embedded image (%s)", file->name.text,
			   cause->message) &&
		(file->picture = picture_blank(reader));
}

static bool decode(
	struct reader *reader, const struct place *place, const json_t *src, struct picture_file *file) {
	struct scene_bytes bytes;
	struct error cause;
	if (!find_bytes(reader, place, src, &bytes)) {
		return false;
	}
	if (bytes.frame) {
		file->picture = picture_from_video(reader, bytes.frame);
		return file->picture;
	}
	if (!decode_file(bytes.data, bytes.size, reader->cancel, &file->decoded, &cause)) {
		return file->outer && !error_is_out_of_memory(&cause)
			? leave_blank(reader, &cause, file)
			: reader_fail(reader, place, SCENE_ERROR_BAD_SOURCE, "cannot decode %s: %s", file->name.text,
				  cause.message);
	}
	bool ok;
	if (file->decoded.frame_count > 0) {
		file->picture = picture_from_frames(reader, place, &file->decoded);
		ok = file->picture;
	} else {
		ok = parse_drawing(reader, place, file);
	}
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
	struct picture *picture = picture_create(reader, 0);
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
