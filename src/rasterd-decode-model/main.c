// Decodes one model for rasterd or rasterctl. decode/wire.h says how they talk.
#include <stdlib.h>
#include <unistd.h>

#include "decode/format.h"
#include "decode/sandbox.h"
#include "decode/wire.h"
#include "rasterd-decode-model/formats.h"
#include "rasterd-decode-model/fragment.h"

static void (*const decoders[])(const struct input *input) = {
	[MODEL_GLTF] = format_decode_gltf,
	[MODEL_OBJ] = format_decode_obj,
	[MODEL_STL] = format_decode_stl,
	[MODEL_PLY] = format_decode_ply,
};

int main(int argc, char **argv) {
	struct bytes bytes;
	bytes.data = output_map_input(argc, argv, &bytes.size);
	struct input input = input_read(bytes);
	struct error error;
	if (!sandbox_enter((size_t)DECODE_MAX_OUTPUT * 6, &error)) {
		output_failure("%s", error.message);
	}
	if (input.model.size == 0) {
		output_failure("the file is empty");
	}
	// The header of a binary STL file may begin with anything.
	if (stl_binary_size(input.model.data, input.model.size) != input.model.size) {
		input.model = text_of(input.model);
	}
	enum model_format format = model_format_of(input.model.data, input.model.size, input.name);
	if (format == MODEL_UNKNOWN) {
		output_failure("not a glTF, GLB, OBJ, STL or PLY file");
	}
	fragment_begin();
	decoders[format](&input);
	if (!input.only_lists && json_object_size(fragment.meshes) == 0) {
		output_failure("the model has nothing to draw");
	}
	fragment_send();
}
