#include "scene/resource/texture.h"

#include <stdlib.h>
#include <string.h>

#include "scene/page/edit.h"
#include "scene/resource/mesh_array.h"

#define UNCHOSEN UINT32_MAX
#define SETTING(member) FIELD(struct texture_settings, member)
#define CHOICE(member) read_choice, SETTING(member), .initial.index = UNCHOSEN

enum { MAX_MIPMAPS = 14 };

_Static_assert(RASTER_MAX_TEXTURE_SIZE >> MAX_MIPMAPS == 1, "the smallest level has one pixel");

// Kept so that an update can change a filter or a wrap alone.
struct mipmaps {
	struct shared shared;
	int count;
	uint8_t *levels[MAX_MIPMAPS];
};

static const char *const wrap_names[] = { "repeat", "clamp", "mirror", NULL };

// Reads one to three whole numbers. Those left out are the least that they may be.
static bool read_whole_numbers(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	const size_t count = json_array_size(json);
	int numbers[3] = { (int)property->min, (int)property->min, (int)property->min };
	if (!reader_expect(reader, place, json, count >= 1 && count <= 3, "an array of 1, 2 or 3 numbers")) {
		return false;
	}
	for (size_t i = 0; i < count; i++) {
		if (!read_count(reader, PLACE_INDEX(place, i), json_array_get(json, i), property, value)) {
			return false;
		}
		numbers[i] = (int)value->index;
	}
	memcpy(value, numbers, sizeof(numbers));
	return true;
}

static const struct property part_properties[] = {
	{ .name = "src", .takes = TAKES_STRING },
	{ .name = "pixels", .max = UINT8_MAX, .takes = TAKES_NUMBERS | TAKES_OBJECT, .table = &span_table },
	{ "size", read_whole_numbers, SETTING(size), .min = 1, .max = RASTER_MAX_TEXTURE_SIZE,
		.takes = TAKES_NUMBERS },
	{ "format", read_choice, SETTING(format),
		CHOICES("rgba", "rgb", "luminance", "luminance_alpha", "alpha", "intensity") },
	{ "at", read_whole_numbers, .max = RASTER_MAX_TEXTURE_SIZE, .takes = TAKES_NUMBERS },
};
static const struct property_table part_table = { "a part of a texture", PROPERTIES(part_properties) };

static const struct property texture_properties[] = {
	{ "node", read_element, SETTING(node) },
	{ .name = "mipmaps", .takes = TAKES_ARRAY },
	{ "filter", CHOICE(filter), CHOICES("trilinear", "linear", "nearest") },
	{ "min_filter", CHOICE(min_filter),
		CHOICES("linear_mipmap_linear", "linear", "nearest", "nearest_mipmap_nearest",
			"linear_mipmap_nearest", "nearest_mipmap_linear") },
	{ "mag_filter", CHOICE(mag_filter), CHOICES("linear", "nearest") },
	{ "wrap", read_choice, SETTING(wrap), .choices = wrap_names },
	{ "wrap_u", CHOICE(wraps[0]), .choices = wrap_names },
	{ "wrap_v", CHOICE(wraps[1]), .choices = wrap_names },
	{ "wrap_w", CHOICE(wraps[2]), .choices = wrap_names },
};
const struct property_table texture_table = { "a texture", PROPERTIES(texture_properties),
	.base = &part_table };

static const struct property image_properties[] = { { .name = "src", .flags = PROPERTY_REQUIRED } };
static const struct property_table image_table = { "a level", PROPERTIES(image_properties) };

static uint32_t chosen_or(uint32_t choice, uint32_t otherwise) {
	return choice == UNCHOSEN ? otherwise : choice;
}

struct raster_texture_data texture_data(const struct texture *texture, const int size[3]) {
	const struct texture_settings *settings = &texture->settings;
	// Making levels for every frame of a film would take longer than drawing it.
	const enum raster_filter filter = chosen_or(
		settings->filter, texture->source == SOURCE_VIDEO ? RASTER_FILTER_LINEAR : RASTER_FILTER_TRILINEAR);
	struct raster_texture_data data = {
		.width = size[0],
		.height = size[1],
		.depth = size[2],
		.filter = chosen_or(settings->min_filter, filter),
		.mag_filter = RASTER_MAG_LINEAR + chosen_or(settings->mag_filter, filter == RASTER_FILTER_NEAREST),
	};
	for (int i = 0; i < 3; i++) {
		data.wrap[i] = chosen_or(settings->wraps[i], settings->wrap);
	}
	return data;
}

static void mipmaps_destroy(void *object) {
	struct mipmaps *mipmaps = object;
	for (int i = 0; i < mipmaps->count; i++) {
		free(mipmaps->levels[i]);
	}
	free(mipmaps);
}

static void texture_destroy(void *object) {
	struct texture *texture = object;
	shared_unref(texture->mipmaps);
	raster_texture_destroy(texture->raster);
	free(texture);
}

static bool read_level(
	struct reader *reader, const struct place *place, json_t *json, struct texture *texture) {
	struct mipmaps *mipmaps = texture->mipmaps;
	int size[3];
	for (int i = 0; i < 3; i++) {
		size[i] = MAX(texture->settings.size[i] >> (mipmaps->count + 1), 1);
	}
	struct texels texels = { .size = { size[0], size[1], size[2] } };
	bool ok = texture->source == SOURCE_PIXELS
		? texels_read(reader, place, json, texture->settings.format, &texels)
		: properties_read(reader, place, json, &image_table, NULL) &&
			texels_decode(reader, PLACE_KEY(place, "src"), json_object_get(json, "src"), &texels);
	ok = ok &&
		(memcmp(size, texels.size, sizeof(size)) == 0 ||
			reader_invalid(reader, place, "must be %dx%d pixels, not %dx%d", size[0], size[1], texels.size[0],
				texels.size[1]));
	uint8_t *level = ok ? malloc(texels_bytes(size)) : NULL;
	if (level) {
		mipmaps->levels[mipmaps->count++] = memcpy(level, texels.rgba, texels_bytes(size));
	}
	texels_finish(&texels);
	return ok && (level || reader_out_of_memory(reader));
}

static bool read_mipmaps(
	struct reader *reader, const struct place *place, const json_t *json, struct texture *texture) {
	const int *size = texture->settings.size;
	const size_t most = 31 - __builtin_clz(size[0] | size[1] | size[2]);
	if (!reader_expect(reader, place, json, json_is_array(json), "an array of levels")) {
		return false;
	}
	if (json_array_size(json) > most) {
		return reader_invalid(
			reader, place, "has %zu levels, but a texture of this size has %zu", json_array_size(json), most);
	}
	texture->mipmaps = reader_allocate(reader, sizeof(*texture->mipmaps), mipmaps_destroy);
	bool ok = texture->mipmaps;
	for (size_t i = 0; ok && i < json_array_size(json); i++) {
		ok = read_level(reader, PLACE_INDEX(place, i), json_array_get(json, i), texture);
	}
	return ok;
}

static bool check_size(struct reader *reader, const struct place *place, const int size[3]) {
	if (size[0] == 0) {
		return property_missing(reader, place, "a texture with \"pixels\"", "size");
	}
	return size[2] == 1 || MAX(MAX(size[0], size[1]), size[2]) <= RASTER_MAX_VOLUME_SIZE ||
		reader_too_many(
			reader, PLACE_KEY(place, "size"), "a 3D texture", RASTER_MAX_VOLUME_SIZE, "pixels a side");
}

// Reads the `src` or the `pixels`. With neither, they are clear.
static bool read_texels(struct reader *reader, const struct place *place, const json_t *json,
	const struct texture_settings *settings, struct texels *texels) {
	const json_t *src = member_of(json, "src");
	json_t *pixels = member_of(json, "pixels");
	if (src) {
		return properties_refuse(
				   reader, place, json, "cannot be used with \"src\"", KEYS("pixels", "size", "format")) &&
			texels_decode(reader, PLACE_KEY(place, "src"), src, texels);
	}
	memcpy(texels->size, settings->size, sizeof(texels->size));
	return check_size(reader, place, texels->size) &&
		(pixels ? texels_read(reader, PLACE_KEY(place, "pixels"), pixels, settings->format, texels)
				: reader_charge(reader, place, texels_bytes(texels->size)));
}

static bool build(struct reader *reader, const struct place *place, const json_t *json,
	struct texture *texture, const struct texels *texels) {
	const json_t *levels = member_of(json, "mipmaps");
	memcpy(texture->settings.size, texels->size, sizeof(texels->size));
	if (levels && !read_mipmaps(reader, PLACE_KEY(place, "mipmaps"), levels, texture)) {
		return false;
	}
	struct raster_texture_data data = texture_data(texture, texels->size);
	data.rgba = texels->rgba;
	if (texture->mipmaps) {
		data.levels = (const uint8_t *const *)texture->mipmaps->levels;
		data.level_count = texture->mipmaps->count;
	}
	texture->raster = raster_texture_create(&data);
	return texture->raster || reader_out_of_memory(reader);
}

static bool keep_texels(struct reader *reader, const struct place *place, const json_t *json,
	struct texture *texture, const struct texture *base, struct texels *texels) {
	memcpy(texels->size, base->settings.size, sizeof(texels->size));
	texture->mipmaps = json_object_get(json, "mipmaps") ? NULL : shared_ref(base->mipmaps);
	uint8_t *rgba = texels_make_room(reader, place, texels);
	if (rgba) {
		raster_texture_read(base->raster, rgba);
	}
	return rgba;
}

static bool take_node(struct reader *reader, const struct place *place, const json_t *json,
	struct texture *texture, const struct texture *base) {
	int *size = texture->settings.size;
	if (base && base->source != SOURCE_NODE && !member_of(json, "size")) {
		size[0] = size[1] = size[2] = 0;
	}
	texture->source = SOURCE_NODE;
	if (!properties_refuse(reader, place, json, "cannot be used with \"node\"",
			KEYS("src", "pixels", "format", "mipmaps"))) {
		return false;
	}
	return (size[2] <= 1 && MAX(size[0], size[1]) <= RASTER_MAX_SURFACE_SIZE) ||
		reader_invalid(reader, PLACE_KEY(place, "size"),
			"must be a width and a height of at most %d for a node", RASTER_MAX_SURFACE_SIZE);
}

static bool read_whole_texture(struct reader *reader, const struct place *place, json_t *json,
	struct texture *texture, const struct texture *base) {
	if (!properties_update(reader, place, json, &texture_table, &texture->settings)) {
		return false;
	}
	if (texture->settings.node) {
		return take_node(reader, place, json, texture, base);
	}
	const bool has_src = member_of(json, "src");
	const bool is_kept = !has_src && !member_of(json, "pixels") && !member_of(json, "size");
	if (is_kept && json_object_get(json, "src")) {
		return reader_invalid(reader, PLACE_KEY(place, "src"), "has no default, so it cannot be null");
	}
	if (is_kept && (!base || base->source == SOURCE_NODE)) {
		return property_missing(reader, place, texture_table.noun, "src");
	}
	struct texels texels = { 0 };
	bool ok = is_kept ? keep_texels(reader, place, json, texture, base, &texels)
					  : read_texels(reader, place, json, &texture->settings, &texels);
	texture->source = is_kept ? base->source
		: texels.is_video     ? SOURCE_VIDEO
		: has_src             ? SOURCE_IMAGE
							  : SOURCE_PIXELS;
	ok = ok && build(reader, place, json, texture, &texels);
	texels_finish(&texels);
	return ok;
}

static bool check_inside(struct reader *reader, const struct place *place, const int at[3], const int size[3],
	const int whole[3]) {
	static const char *const extents[] = { "wide", "high", "deep" };
	for (int i = 0; i < 3; i++) {
		if (at[i] + size[i] > whole[i]) {
			return reader_invalid(reader, place, "the part reaches pixel %d, but the texture is only %d %s",
				at[i] + size[i], whole[i], extents[i]);
		}
	}
	return true;
}

static bool read_part(struct reader *reader, const struct place *place, json_t *json, struct texture *texture,
	const struct texture *base) {
	const struct place *here = PLACE_KEY(place, "at");
	if (!base || base->source == SOURCE_NODE) {
		return reader_invalid(
			reader, here, base ? "cannot be used with \"node\"" : "is only for resource.update");
	}
	struct texture_settings part = { .format = base->settings.format };
	if (!properties_update(reader, place, json, &part_table, &part)) {
		return false;
	}
	if (!member_of(json, "src") && !member_of(json, "pixels")) {
		return property_missing(reader, place, part_table.noun, "pixels");
	}
	int at[3];
	for (int i = 0; i < 3; i++) {
		at[i] = (int)json_number_value(json_array_get(json_object_get(json, "at"), i));
	}
	struct texels texels = { 0 };
	const int *size = texels.size;
	bool ok = read_texels(reader, place, json, &part, &texels) &&
		check_inside(reader, here, at, size, base->settings.size);
	if (ok) {
		texture->source = base->source;
		texture->raster = raster_texture_replace(base->raster,
			&(struct raster_texels){ at[0], at[1], at[2], size[0], size[1], size[2], texels.rgba });
	}
	texels_finish(&texels);
	return ok && (texture->raster || reader_out_of_memory(reader));
}

void *texture_read(struct reader *reader, const struct place *place, json_t *json, void *base) {
	struct texture *texture = reader_allocate(reader, sizeof(*texture), texture_destroy);
	const struct texture *old = base;
	if (!texture) {
		return NULL;
	}
	if (old) {
		texture->settings = old->settings;
	} else {
		properties_reset(&texture_table, &texture->settings);
	}
	if (!(member_of(json, "at") ? read_part : read_whole_texture)(reader, place, json, texture, old)) {
		texture_destroy(texture);
		return NULL;
	}
	return texture;
}
