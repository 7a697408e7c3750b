#include "scene/texture.h"

#include <stdlib.h>
#include <string.h>

#include "decode/decode.h"

// Kept, being far smaller than its pixels, so that an update can change the filter or the wrap alone.
struct image_file {
	struct shared shared;
	struct phrase name;
	size_t size;
	char bytes[];
};

static const struct property texture_properties[] = {
	{ .name = "src", .flags = PROPERTY_REQUIRED },
	{ "filter", read_choice, FIELD(struct texture, filter), CHOICES("trilinear", "linear", "nearest") },
	{ "wrap", read_choice, FIELD(struct texture, wrap), CHOICES("repeat", "clamp", "mirror") },
};
const struct property_table texture_table = { "a texture", PROPERTIES(texture_properties) };

static void texture_destroy(void *object) {
	struct texture *texture = object;
	shared_unref(texture->file);
	if (texture->raster) {
		raster_texture_destroy(texture->raster);
	}
	free(texture);
}

static bool decode(struct reader *reader, const struct place *place, const struct scene_bytes *bytes,
	const struct phrase *name, struct texture *texture) {
	struct decoded_file image;
	struct error cause;
	if (!decode_file(bytes->data, bytes->size, reader->cancel, &image, &cause)) {
		return reader_fail(
			reader, place, SCENE_ERROR_BAD_SOURCE, "cannot decode %s: %s", name->text, cause.message);
	}
	if (image.frame_count == 0) {
		(void)reader_fail(reader, place, SCENE_ERROR_BAD_SOURCE,
			"%s is a drawing; a texture is a PNG, JPEG, WebP or GIF file", name->text);
	} else if (reader_charge(reader, place, (uint64_t)image.width * image.height * 4)) {
		texture->raster = raster_texture_create(&(struct raster_texture_data){
			.width = image.width,
			.height = image.height,
			.rgba = image.rgba,
			.filter = texture->filter,
			.wrap = { texture->wrap, texture->wrap },
		});
		if (!texture->raster) {
			(void)reader_out_of_memory(reader);
		}
	}
	decoded_file_finish(&image);
	return texture->raster;
}

static bool load_source(
	struct reader *reader, const struct place *place, const json_t *src, struct texture *texture) {
	struct scene_bytes bytes;
	if (!reader_open(reader, place, src, &bytes)) {
		return false;
	}
	struct phrase name = quote(json_string_value(src));
	if (!decode(reader, place, &bytes, &name, texture) || !reader_charge(reader, place, bytes.size)) {
		return false;
	}
	texture->file = malloc(sizeof(*texture->file) + bytes.size);
	if (!texture->file) {
		return reader_out_of_memory(reader);
	}
	*texture->file = (struct image_file){ .shared.destroy = free, .name = name, .size = bytes.size };
	memcpy(texture->file->bytes, bytes.data, bytes.size);
	return true;
}

static bool fill(struct reader *reader, const struct place *place, json_t *json, struct texture *base,
	struct texture *texture) {
	const struct place *src_place = PLACE_KEY(place, "src");
	const json_t *src = json_object_get(json, "src");
	if (!base) {
		return properties_read(reader, place, json, &texture_table, texture) &&
			load_source(reader, src_place, src, texture);
	}
	texture->filter = base->filter;
	texture->wrap = base->wrap;
	if (!properties_update(reader, place, json, &texture_table, texture)) {
		return false;
	}
	if (src) {
		return load_source(reader, src_place, src, texture);
	}
	texture->file = shared_ref(base->file);
	struct scene_bytes bytes = { .data = base->file->bytes, .size = base->file->size };
	return decode(reader, src_place, &bytes, &base->file->name, texture);
}

void *texture_read(struct reader *reader, const struct place *place, json_t *json, void *base) {
	struct texture *texture = malloc(sizeof(*texture));
	if (!texture) {
		(void)reader_out_of_memory(reader);
		return NULL;
	}
	*texture = (struct texture){ .shared.destroy = texture_destroy };
	if (!fill(reader, place, json, base, texture)) {
		texture_destroy(texture);
		return NULL;
	}
	return texture;
}
