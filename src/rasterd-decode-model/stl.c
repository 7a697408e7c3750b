// STL, as text or binary.
#include <string.h>

#include "decode/format.h"
#include "rasterd-decode-model/formats.h"
#include "rasterd-decode-model/fragment.h"
#include "rasterd-decode-model/plain.h"

// Most are machined parts, whose chamfers turn by 45 degrees.
static const struct plain_format stl = { "STL", .crease_angle = 40, .has_facet_normals = true };

// assimp takes only lower case, and does not mind if the end is missing.
static struct bytes check_text(struct bytes text) {
	struct array tidied = { 0 };
	bool is_inside = false;
	while (text.size > 0) {
		struct bytes line = text_take_line(&text);
		size_t start = tidied.count;
		fragment_write(&tidied, line.data, line.size);
		fragment_write(&tidied, "\n", 1);
		char *copy = (char *)tidied.items + start;
		bool is_start = strncasecmp(copy, "solid", 5) == 0;
		for (size_t i = 0; i < (is_start ? 5 : line.size); i++) {
			copy[i] += copy[i] >= 'A' && copy[i] <= 'Z' ? 'a' - 'A' : 0;
		}
		is_inside = line.size > 0
			? !memmem(copy, line.size, "endsolid", 8) && !memmem(copy, line.size, "endfacet", 8)
			: is_inside;
	}
	if (is_inside) {
		output_truncated(stl.name);
	}
	return (struct bytes){ tidied.items, tidied.count };
}

void format_decode_stl(const struct input *input) {
	if (input->only_lists) {
		return;
	}
	struct bytes bytes = input->model;
	uint64_t binary_size = stl_binary_size(bytes.data, bytes.size);
	if (binary_size != bytes.size && !memchr(bytes.data, 0, bytes.size)) {
		bytes = check_text(text_of(bytes));
	} else if (binary_size > bytes.size) {
		output_truncated(stl.name);
	} else {
		bytes.size = (size_t)binary_size;
	}
	plain_convert(&stl, importer_read(stl.name, bytes, NULL, NULL));
}
