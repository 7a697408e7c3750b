#include "scene/page/drawing.h"

#include <stdlib.h>

#include "scene/edit/build.h"

static void drawing_destroy(void *object) {
	struct drawing *drawing = object;
	names_finish(&drawing->names);
	free(drawing);
}

struct drawing *drawing_create(struct reader *reader) {
	return reader_allocate(reader, sizeof(struct drawing), drawing_destroy);
}

struct drawing *drawing_import(struct reader *reader, json_t *document) {
	struct drawing *drawing = drawing_create(reader);
	if (!drawing) {
		return NULL;
	}
	const struct scope outer = reader->scope;
	reader->scope = (struct scope){ .born = &drawing->names };
	bool ok = build_drawing(&(struct edit){ .reader = reader }, document, drawing);
	reader->scope = outer;
	if (!ok) {
		drawing_destroy(drawing);
		return NULL;
	}
	names_settle(&drawing->names);
	return drawing;
}
