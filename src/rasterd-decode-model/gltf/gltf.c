#include "rasterd-decode-model/gltf/gltf.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/util.h"
#include "rasterd-decode-model/formats.h"

void gltf_damaged(const char *format, ...) {
	char cause[160];
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(cause, sizeof(cause), format, arguments);
	va_end(arguments);
	output_damaged("glTF", cause);
}

size_t gltf_count(const struct gltf *gltf, const char *array) {
	return json_array_size(json_object_get(gltf->root, array));
}

json_t *gltf_entry(const struct gltf *gltf, const char *array, const json_t *index) {
	json_int_t number = json_integer_value(index);
	if (!json_is_integer(index)) {
		gltf_damaged("an index into %s is missing, or is not a whole number", array);
	}
	if (number < 0 || number >= (json_int_t)gltf_count(gltf, array)) {
		gltf_damaged("it has no %s[%lld]", array, number);
	}
	return json_array_get(json_object_get(gltf->root, array), (size_t)number);
}

json_t *gltf_extension(const json_t *object, const char *name) {
	return json_object_get(json_object_get(object, "extensions"), name);
}

double gltf_number(const json_t *object, const char *key, double fallback) {
	const json_t *number = json_object_get(object, key);
	return json_is_number(number) ? json_number_value(number) : fallback;
}

bool gltf_numbers(const json_t *object, const char *key, float *numbers, size_t count) {
	const json_t *array = json_object_get(object, key);
	if (array && json_array_size(array) < count) {
		gltf_damaged("%s must have %zu numbers", key, count);
	}
	for (size_t i = 0; array && i < count; i++) {
		numbers[i] = (float)json_number_value(json_array_get(array, i));
	}
	return array;
}

const char *gltf_string(const json_t *object, const char *key) {
	return json_string_value(json_object_get(object, key)) ?: "";
}

static uint32_t take_word(struct bytes *unread) {
	uint32_t word;
	memcpy(&word, bytes_take(unread, sizeof(word), "GLB"), sizeof(word));
	return word;
}

static struct bytes take_chunk(struct bytes *unread) {
	uint32_t size = take_word(unread);
	take_word(unread);
	return (struct bytes){ bytes_take(unread, size, "GLB"), size };
}

// Returns the JSON.
static struct bytes unpack(struct gltf *gltf, struct bytes file) {
	if (file.size < 4 || memcmp(file.data, "glTF", 4) != 0) {
		return text_of(file);
	}
	struct bytes unread = file;
	take_word(&unread);
	uint32_t version = take_word(&unread);
	if (version != 2) {
		output_failure("the GLB file is of version %u; only version 2 is read", version);
	}
	if (take_word(&unread) > file.size) {
		output_truncated("GLB");
	}
	struct bytes json = take_chunk(&unread);
	if (unread.size >= 8) {
		gltf->binary_chunk = take_chunk(&unread);
	}
	return text_of(json);
}

static json_t *parse(struct bytes text) {
	json_error_t syntax;
	json_t *root =
		json_loadb((const char *)text.data, text.size, JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, &syntax);
	if (!root && json_error_code(&syntax) == json_error_premature_end_of_input) {
		output_truncated("glTF");
	}
	if (!root) {
		gltf_damaged("line %d, column %d: %s", syntax.line, syntax.column, syntax.text);
	}
	const char *version = gltf_string(json_object_get(root, "asset"), "version");
	if (!*version) {
		output_failure("not a glTF 2 file: it has no asset.version");
	}
	if (version[0] != '2') {
		output_failure("the glTF file is of version %.10s; only version 2 is read", version);
	}
	return root;
}

// Without any other, the model is still worth seeing.
static void check_extensions(const struct gltf *gltf) {
	size_t i;
	const json_t *name;
	json_array_foreach(json_object_get(gltf->root, "extensionsRequired"), i, name) {
		const char *text = json_string_value(name) ?: "";
		if (strstr(text, "_compression") && strcmp(text, "KHR_draco_mesh_compression") != 0 &&
			strcmp(text, "EXT_meshopt_compression") != 0) {
			output_failure("the glTF file needs %.60s, which is not supported", text);
		}
	}
}

void format_decode_gltf(const struct input *input) {
	struct gltf gltf = { .input = input };
	gltf.root = parse(unpack(&gltf, input->model));
	check_extensions(&gltf);
	gltf.images = fragment_allocate(gltf_count(&gltf, "images"), sizeof(json_t *));
	gltf_load_buffers(&gltf);
	if (!input->only_lists) {
		gltf_expand_views(&gltf);
		gltf_convert_nodes(&gltf);
		gltf_convert_clips(&gltf);
		return;
	}
	for (size_t i = 0; i < gltf_count(&gltf, "materials"); i++) {
		gltf_material(&gltf, json_integer((json_int_t)i));
	}
}
