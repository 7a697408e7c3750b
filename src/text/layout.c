#include "text/layout.h"

#include <stdlib.h>
#include <string.h>

#include "text/arrange.h"
#include "text/fonts.h"
#include "text/runs.h"
#include "text/shape.h"

static void layout_destroy(void *object) {
	struct text_layout *layout = object;
	array_finish(&layout->runs);
	array_finish(&layout->stamps);
	faces_release(&layout->faces);
	path_finish(&layout->square);
	free(layout);
}

static bool check_text(const struct text_request *request, struct error *error) {
	size_t size = 0;
	for (size_t i = 0; i < request->span_count; i++) {
		size += strlen(request->spans[i].text);
		if (size > TEXT_MAX_LENGTH) {
			return error_set(error, "the text is longer than %d bytes", TEXT_MAX_LENGTH);
		}
		if (!g_utf8_validate(request->spans[i].text, -1, NULL)) {
			return error_set(error, "the text is not valid UTF-8");
		}
	}
	return true;
}

static bool lay_out(struct text_layout *layout, struct text_fonts *fonts, const struct text_request *request,
	struct error *error) {
	struct shaping shaping = { .fonts = fonts, .error = error };
	struct lines lines = { 0 };
	bool is_done = shape_spans(&shaping, request->spans, request->span_count) &&
		lines_fill(&lines, &shaping, request) &&
		(arrange_lines(layout, &lines, &shaping, request) || error_set(error, "out of memory"));
	layout->faces = shaping.faces;
	array_finish(&shaping.clusters);
	array_finish(&shaping.glyphs);
	array_finish(&lines.items);
	return is_done;
}

struct text_layout *text_layout_create(
	struct text_fonts *fonts, const struct text_request *request, struct error *error) {
	if (!check_text(request, error)) {
		return NULL;
	}
	struct text_layout *layout = calloc(1, sizeof(*layout));
	if (!layout) {
		error_set(error, "out of memory");
		return NULL;
	}
	layout->shared.destroy = layout_destroy;
	if (request->span_count > 0 && !lay_out(layout, fonts ? fonts : fonts_of_system(), request, error)) {
		layout_destroy(layout);
		return NULL;
	}
	layout->ink = BOUNDS_EMPTY;
	for (size_t i = 0; i < layout->runs.count; i++) {
		layout->ink = bounds_union(layout->ink, ((struct run *)layout->runs.items)[i].ink);
	}
	return layout;
}

void text_layout_destroy(struct text_layout *layout) {
	shared_unref(layout);
}

struct bounds text_layout_box(const struct text_layout *layout) {
	return layout->box;
}

struct bounds text_layout_ink(const struct text_layout *layout) {
	return layout->ink;
}

float text_layout_run(const struct text_layout *layout) {
	return layout->run;
}

void text_layout_trace(const struct text_layout *layout, struct path *path) {
	const struct stamp *stamps = layout->stamps.items;
	for (size_t i = 0; i < layout->runs.count; i++) {
		const struct run *run = (struct run *)layout->runs.items + i;
		if (run->kind == RUN_STRIPE) {
			path_add_rect(path, run->ink, (float[4]){ 0 });
		}
		for (uint32_t j = 0; run->kind == RUN_OUTLINES && j < run->stamp_count; j++) {
			const struct stamp *stamp = &stamps[run->first_stamp + j];
			struct matrix matrix = stamp_matrix(stamp, run);
			path_append(path, &stamp->glyph->path, &matrix);
		}
	}
}
