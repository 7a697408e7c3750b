// EXT_meshopt_compression, which gltfpack writes and assimp does not read.
#include <meshoptimizer.h>
#include <stdlib.h>
#include <string.h>

#include "rasterd-decode-model/gltf/gltf.h"

enum { MAX_STRIDE = 256 };

// The library asserts, rather than fails, on a count or a stride that does not suit.
static bool decode(const char *mode, void *output, size_t count, size_t stride, struct bytes input) {
	if (strcmp(mode, "ATTRIBUTES") == 0) {
		return stride > 0 && stride % 4 == 0 && stride <= MAX_STRIDE &&
			meshopt_decodeVertexBuffer(output, count, stride, input.data, input.size) == 0;
	}
	if (stride != 2 && stride != 4) {
		return false;
	}
	if (strcmp(mode, "TRIANGLES") == 0) {
		return count % 3 == 0 &&
			meshopt_decodeIndexBuffer(output, count, stride, input.data, input.size) == 0;
	}
	return meshopt_decodeIndexSequence(output, count, stride, input.data, input.size) == 0;
}

static bool unfilter(const char *filter, void *output, size_t count, size_t stride) {
	if (strcmp(filter, "OCTAHEDRAL") == 0 && (stride == 4 || stride == 8)) {
		meshopt_decodeFilterOct(output, count, stride);
	} else if (strcmp(filter, "QUATERNION") == 0 && stride == 8) {
		meshopt_decodeFilterQuat(output, count, stride);
	} else if (strcmp(filter, "EXPONENTIAL") == 0 && stride % 4 == 0) {
		meshopt_decodeFilterExp(output, count, stride);
	} else {
		return !*filter || strcmp(filter, "NONE") == 0;
	}
	return true;
}

// Such a view lies in a buffer that has a length but no data, unless the file brings a fallback.
void gltf_expand_views(struct gltf *gltf) {
	bool *is_hollow = fragment_allocate(gltf_count(gltf, "buffers"), sizeof(*is_hollow));
	size_t i;
	const json_t *view;
	json_array_foreach(json_object_get(gltf->root, "bufferViews"), i, view) {
		const json_t *packed = gltf_extension(view, "EXT_meshopt_compression");
		if (!packed) {
			continue;
		}
		const json_t *index = json_object_get(view, "buffer");
		size_t size = gltf_size(gltf_entry(gltf, "buffers", index), "byteLength");
		json_int_t number = json_integer_value(index);
		if (!gltf->buffers[number].data) {
			gltf->buffers[number] = (struct bytes){ fragment_allocate(size, 1), size };
			is_hollow[number] = true;
		}
		struct bytes room = gltf_bytes(gltf, view);
		size_t count = gltf_size(packed, "count");
		size_t stride = gltf_size(packed, "byteStride");
		if (is_hollow[number] &&
			!((uint64_t)count * stride <= room.size &&
				decode(gltf_string(packed, "mode"), (void *)room.data, count, stride,
					gltf_bytes(gltf, packed)) &&
				unfilter(gltf_string(packed, "filter"), (void *)room.data, count, stride))) {
			gltf_damaged("bufferViews[%zu] cannot be decompressed", i);
		}
	}
	free(is_hollow);
}
