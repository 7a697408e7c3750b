// A scene file is refused with a cause and a line, or is drawn. Each file that it names holds the input.
#include "scene/scene.h"

#include <string.h>

#include "frame/frame.h"
#include "fuzz.h"
#include "scene/file/file_text.h"

enum { WIDTH = 72, HEIGHT = 40 };

static struct scene *scene;
static struct frame *frame;

static bool open_input(void *context, const char *src, struct scene_bytes *bytes, struct error *error) {
	const struct array *text = context;
	*bytes = (struct scene_bytes){ .data = text->items, .size = text->count };
	return true;
}

static void close_input(void *context, struct scene_bytes *bytes) {
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
	struct error error;
	scene = scene_create();
	frame = scene ? frame_create(scene, &error) : NULL;
	REQUIRE(frame);
	return 0;
}

static void draw(void) {
	static uint32_t pixels[HEIGHT][WIDTH];
	frame_update(frame, 0);
	for (uint64_t turn = 0; turn < 2; turn++) {
		struct frame_job job = { .time_ns = turn * 1300000000,
			.surface = { pixels, WIDTH, HEIGHT, sizeof(*pixels), false },
			.age = turn ? 1 : FRAME_AGE_UNKNOWN };
		frame_draw(frame, &job);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
	struct array text = { .items = calloc(size + 1, 1), .count = size, .capacity = size + 1 };
	memcpy(text.items, data, size);
	struct scene_error error = { 0 };
	json_t *document = file_text_clean(&text) ? file_text_parse(&text, "input", &error.text) : NULL;
	struct scene_resolver resolver = { .open = open_input, .close = close_input, .context = &text };
	if (document && scene_set(scene, document, &resolver, &error)) {
		draw();
	} else if (document) {
		REQUIRE(error.text.message[0] && file_text_line(&text, error.path) >= 1);
	}
	json_decref(document);
	array_finish(&text);
	return 0;
}
