#include "rasterd-decode-model/fragment.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/util.h"
#include "decode/model.h"

// Leaves room in an id for the model's own, and for a number.
enum { MAX_NAME_LENGTH = 120 };

struct fragment fragment;

static json_t *document;
static json_t *nodes; // of each part
static json_t *name_counts; // how often each name of a part has been asked for
static json_t *shared_names; // by the text of what they name
static struct array numbers; // the bytes of attachment 0
static struct array attachments;

static void *allocate_json(size_t size) {
	return output_require(malloc(size));
}

static json_t *add_member(const char *key, json_t *value) {
	fragment_set(document, key, value);
	return value;
}

void fragment_begin(void) {
	json_set_alloc_funcs(allocate_json, free);
	document = json_object();
	nodes = json_array();
	name_counts = json_object();
	shared_names = json_object();
	fragment.meshes = add_member("meshes", json_object());
	fragment.textures = add_member("textures", json_object());
	fragment.materials = add_member("materials", json_object());
	fragment.deformers = add_member("deformers", json_object());
	fragment.needs = add_member("needs", json_object());
	fragment.images = add_member("images", json_object());
	fragment.parts = add_member("parts", json_array());
	fragment.skins = add_member("skins", json_array());
	fragment.clips = add_member("clips", json_array());
	fragment.warnings = add_member("warnings", json_array());
	output_require(array_push(&attachments, sizeof(struct decoded_attachment)));
}

void fragment_send(void) {
	const char *json = output_require(json_dumps(document, JSON_COMPACT | JSON_REAL_PRECISION(9)));
	*(struct decoded_attachment *)attachments.items =
		(struct decoded_attachment){ numbers.items ? numbers.items : "", numbers.count };
	output_drawing(json, strlen(json), attachments.items, attachments.count);
	_exit(EXIT_SUCCESS);
}

void fragment_await_needs(void) {
	if (json_object_size(fragment.needs) > 0) {
		fragment_send();
	}
}

void fragment_set(json_t *object, const char *key, json_t *value) {
	json_object_set_new(object, key, value);
}

void fragment_append(json_t *array, json_t *value) {
	json_array_append_new(array, value);
}

json_t *fragment_add(json_t *table, json_t *value) {
	json_t *name = json_sprintf("%zu", json_object_size(table));
	fragment_set(table, json_string_value(name), value);
	return name;
}

json_t *fragment_share(json_t *table, json_t *value) {
	char *key = output_require(json_dumps(value, JSON_COMPACT));
	if (!json_object_get(shared_names, key)) {
		fragment_set(shared_names, key, fragment_add(table, value));
	}
	json_t *name = json_incref(json_object_get(shared_names, key));
	free(key);
	return name;
}

json_t *fragment_string(const char *text) {
	json_t *string = json_string(text);
	if (string) {
		return string;
	}
	struct array utf8 = { 0 };
	for (const uint8_t *at = (const uint8_t *)text; *at; at++) {
		const uint8_t pair[] = { 0xc0 | *at >> 6, 0x80 | (*at & 0x3f) };
		fragment_write(&utf8, *at < 0x80 ? at : pair, *at < 0x80 ? 1 : 2);
	}
	string = json_stringn(utf8.items, utf8.count);
	array_finish(&utf8);
	return string;
}

json_t *fragment_numbers(const float *values, size_t count) {
	json_t *array = json_array();
	for (size_t i = 0; i < count; i++) {
		fragment_append(array, json_real(isfinite(values[i]) ? values[i] : 0));
	}
	return array;
}

void fragment_warn(const char *format, ...) {
	char text[256];
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	fragment_append(fragment.warnings, fragment_string(text));
}

json_t *fragment_range(const void *values, size_t count) {
	json_int_t offset = (json_int_t)numbers.count;
	fragment_write(&numbers, values, count * sizeof(float));
	return json_pack("{ss sI sI}", "src", DECODE_NUMBERS_SRC, "offset", offset, "length",
		(json_int_t)numbers.count - offset);
}

json_t *fragment_embed_image(struct bytes bytes, json_t *src) {
	*(struct decoded_attachment *)output_require(array_push(&attachments,
		sizeof(struct decoded_attachment))) = (struct decoded_attachment){ bytes.data, bytes.size };
	fragment_set(fragment.images, json_string_value(src), json_integer((json_int_t)attachments.count - 1));
	return src;
}

json_t *fragment_link_image(const char *name) {
	json_t *src = fragment_string(name);
	fragment_set(fragment.images, json_string_value(src), json_null());
	return src;
}

static json_t *unique_name(const char *wish) {
	json_t *whole = fragment_string(wish);
	const char *text = json_string_value(whole);
	int length = (int)strnlen(text, MAX_NAME_LENGTH);
	while ((text[length] & 0xc0) == 0x80) {
		length--;
	}
	json_t *name = json_stringn(text, length);
	json_t *count = json_object_get(name_counts, json_string_value(name));
	while (json_object_get(name_counts, json_string_value(name))) {
		json_integer_set(count, json_integer_value(count) + 1);
		json_decref(name);
		name = json_sprintf("%.*s#%d", length, text, (int)json_integer_value(count));
	}
	json_decref(whole);
	fragment_set(name_counts, json_string_value(name), json_integer(1));
	return name;
}

size_t fragment_part(const char *name, const char *fallback, json_int_t parent) {
	json_t *id = unique_name(name && *name ? name : fallback);
	json_t *node = json_pack("{ss so}", "type", "group", "id", id);
	json_t *owner = parent == NO_PARENT ? document : fragment_node(parent);
	if (!json_object_get(owner, "children")) {
		fragment_set(owner, "children", json_array());
	}
	fragment_append(json_object_get(owner, "children"), node);
	json_array_append(nodes, node);
	fragment_append(fragment.parts, json_pack("{sO}", "id", id));
	return json_array_size(nodes) - 1;
}

json_t *fragment_node(size_t part) {
	return json_array_get(nodes, part);
}

void fragment_show(size_t part, const json_t *surfaces, json_t *instances, json_t *rigging) {
	const char *name = json_string_value(json_object_get(fragment_node(part), "id"));
	size_t count = json_array_size(surfaces);
	for (size_t i = 0; i < count; i++) {
		char piece[MAX_NAME_LENGTH * 2];
		snprintf(piece, sizeof(piece), "%s/%zu", name, i);
		size_t shown = count == 1 ? part : fragment_part(piece, "", (json_int_t)part);
		json_t *node = fragment_node(shown);
		fragment_set(node, "type", json_string("mesh"));
		json_object_update(node, json_array_get(surfaces, i));
		json_object_set(node, "instances", instances);
		json_object_update(json_array_get(fragment.parts, shown), rigging);
		json_object_set(json_array_get(fragment.parts, shown), "mesh", json_object_get(node, "mesh"));
	}
}

void *fragment_allocate(size_t count, size_t size) {
	return output_require(calloc(MAX(count, 1), size));
}

void fragment_write(struct array *bytes, const void *data, size_t size) {
	output_require(array_reserve(bytes, bytes->count + size + 1, 1) ? bytes->items : NULL);
	memcpy((char *)bytes->items + bytes->count, data ? data : "", size);
	bytes->count += size;
}

float srgb_encode(float linear) {
	return linear <= 0.0031308F ? fmaxf(linear, 0) * 12.92F
								: fminf(1.055F * powf(linear, 1 / 2.4F) - 0.055F, 1);
}

float srgb_decode(float encoded) {
	return encoded <= 0.04045F ? encoded / 12.92F : powf((encoded + 0.055F) / 1.055F, 2.4F);
}
