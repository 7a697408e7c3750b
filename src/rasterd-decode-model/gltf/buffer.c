// Buffers, their views, and accessors.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/util.h"
#include "decode/uri.h"
#include "rasterd-decode-model/gltf/gltf.h"

const char *gltf_resolve_uri(const char *uri, struct bytes *bytes) {
	char *text = output_require(strdup(uri));
	size_t size;
	if (uri_decode_data(text, &size)) {
		*bytes = (struct bytes){ (const uint8_t *)text, size };
		return NULL;
	}
	text[uri_decode_percents(text)] = '\0';
	return text;
}

void gltf_load_buffers(struct gltf *gltf) {
	gltf->buffers = fragment_allocate(gltf_count(gltf, "buffers"), sizeof(*gltf->buffers));
	size_t i;
	const json_t *buffer;
	json_array_foreach(json_object_get(gltf->root, "buffers"), i, buffer) {
		const char *uri = gltf_string(buffer, "uri");
		struct bytes *bytes = &gltf->buffers[i];
		*bytes = i == 0 ? gltf->binary_chunk : *bytes;
		const char *name = *uri ? gltf_resolve_uri(uri, bytes) : NULL;
		double length = gltf_number(buffer, "byteLength", 0);
		if ((name ? input_find(gltf->input, name, false, bytes) : !!bytes->data) &&
			length > (double)bytes->size) {
			output_failure("the buffer \"%.80s\" is truncated: it has %zu bytes of %.0f", name ?: "inside it",
				bytes->size, length);
		}
	}
	fragment_await_needs();
}

size_t gltf_size(const json_t *object, const char *key) {
	double number = gltf_number(object, key, 0);
	if (number < 0 || number > INT32_MAX) {
		gltf_damaged("%s is %.10g", key, number);
	}
	return (size_t)number;
}

struct bytes gltf_bytes(const struct gltf *gltf, const json_t *view) {
	const json_t *number = json_object_get(view, "buffer");
	gltf_entry(gltf, "buffers", number);
	struct bytes buffer = gltf->buffers[json_integer_value(number)];
	size_t offset = gltf_size(view, "byteOffset");
	size_t length = gltf_size(view, "byteLength");
	if (!buffer.data || offset + length > buffer.size) {
		gltf_damaged("a view reaches past the end of buffers[%lld]", json_integer_value(number));
	}
	return (struct bytes){ buffer.data + offset, length };
}

#define LOAD(type, bytes) (*(type *)memcpy(&(type){ 0 }, bytes, sizeof(type)))

static double load(const uint8_t *bytes, enum gltf_type type, bool is_normalised) {
	switch (type) {
	case GLTF_INT8:
		return is_normalised ? fmax(LOAD(int8_t, bytes) / 127.0, -1) : LOAD(int8_t, bytes);
	case GLTF_UINT8:
		return *bytes / (is_normalised ? 255.0 : 1);
	case GLTF_INT16:
		return is_normalised ? fmax(LOAD(int16_t, bytes) / 32767.0, -1) : LOAD(int16_t, bytes);
	case GLTF_UINT16:
		return LOAD(uint16_t, bytes) / (is_normalised ? 65535.0 : 1);
	case GLTF_UINT32:
		return LOAD(uint32_t, bytes);
	case GLTF_FLOAT32:
		return LOAD(float, bytes);
	}
	gltf_damaged("%d is not a componentType", type);
}

struct elements {
	const uint8_t *bytes;
	size_t stride, component_size;
	enum gltf_type type;
};

// `source` has the view and the offset, and `format` the type.
static struct elements locate(
	const struct gltf *gltf, const json_t *source, const json_t *format, size_t count, size_t width) {
	const json_t *index = json_object_get(source, "bufferView");
	struct bytes view = gltf_bytes(gltf, gltf_entry(gltf, "bufferViews", index));
	struct elements elements = { .type = gltf_size(format, "componentType") };
	elements.component_size = elements.type <= GLTF_UINT8 ? 1 : elements.type <= GLTF_UINT16 ? 2 : 4;
	size_t size = elements.component_size * width;
	elements.stride = gltf_size(gltf_entry(gltf, "bufferViews", index), "byteStride") ?: size;
	size_t offset = gltf_size(source, "byteOffset");
	if (count > 0 && offset + (uint64_t)(count - 1) * elements.stride + size > view.size) {
		gltf_damaged("an accessor reaches past bufferViews[%lld]", json_integer_value(index));
	}
	elements.bytes = view.data + offset;
	return elements;
}

static void load_element(
	const struct elements *elements, size_t index, bool is_normalised, size_t width, float *values) {
	const uint8_t *bytes = elements->bytes + index * elements->stride;
	for (size_t i = 0; i < width; i++) {
		values[i] = (float)load(bytes + i * elements->component_size, elements->type, is_normalised);
	}
}

static size_t width_of(const json_t *accessor) {
	const char *type = gltf_string(accessor, "type");
	if (strncmp(type, "VEC", 3) == 0 && type[3] >= '2' && type[3] <= '4') {
		return type[3] - '0';
	}
	return strcmp(type, "MAT4") == 0 ? 16 : strcmp(type, "SCALAR") == 0;
}

static void apply_sparse(
	const struct gltf *gltf, const json_t *accessor, bool is_normalised, struct floats floats) {
	const json_t *sparse = json_object_get(accessor, "sparse");
	const json_t *where = json_object_get(sparse, "indices");
	size_t count = gltf_size(sparse, "count");
	struct elements indices = locate(gltf, where, where, count, 1);
	struct elements values = locate(gltf, json_object_get(sparse, "values"), accessor, count, floats.width);
	for (size_t i = 0; i < count; i++) {
		double index = load(indices.bytes + i * indices.stride, indices.type, false);
		if (!(index >= 0 && index < (double)floats.count)) {
			gltf_damaged("a sparse accessor replaces element %.0f of only %zu", index, floats.count);
		}
		load_element(&values, i, is_normalised, floats.width, floats.values + (size_t)index * floats.width);
	}
}

struct floats gltf_accessor(const struct gltf *gltf, const json_t *index, size_t least, size_t most) {
	const json_t *accessor = gltf_entry(gltf, "accessors", index);
	struct floats floats = { .count = gltf_size(accessor, "count"), .width = width_of(accessor) };
	if (floats.width < least || floats.width > most) {
		gltf_damaged("accessors[%lld] has the wrong type for its use", json_integer_value(index));
	}
	bool is_normalised = json_is_true(json_object_get(accessor, "normalized"));
	bool has_view = json_object_get(accessor, "bufferView");
	struct elements elements =
		has_view ? locate(gltf, accessor, accessor, floats.count, floats.width) : (struct elements){ 0 };
	floats.values = fragment_allocate(floats.count, floats.width * sizeof(float));
	for (size_t i = 0; has_view && i < floats.count; i++) {
		load_element(&elements, i, is_normalised, floats.width, floats.values + i * floats.width);
	}
	if (json_object_get(accessor, "sparse")) {
		apply_sparse(gltf, accessor, is_normalised, floats);
	}
	return floats;
}

json_t *gltf_range(struct floats floats) {
	for (size_t i = 0; i < floats.count * floats.width; i++) {
		floats.values[i] = isfinite(floats.values[i]) ? floats.values[i] : 0;
	}
	json_t *range = fragment_range(floats.values, floats.count * floats.width);
	free(floats.values);
	return range;
}
