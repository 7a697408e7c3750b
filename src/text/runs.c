#include "text/runs.h"

#include <math.h>
#include <string.h>

struct matrix run_matrix(const struct run *run) {
	struct matrix scaling = matrix_scaling(run->size, run->size);
	return run->rotation == 0 ? scaling : matrix_multiply(matrix_rotation(run->rotation), scaling);
}

struct matrix stamp_matrix(const struct stamp *stamp, const struct run *run) {
	struct matrix matrix = run_matrix(run);
	matrix.e = stamp->position.x;
	matrix.f = (double)run->baseline + stamp->position.y;
	return matrix;
}

static bool have_same_color(const struct run *a, const struct run *b) {
	bool is_same = a->has_color == b->has_color;
	for (int i = 0; i < 4 && a->has_color; i++) {
		is_same &= a->color[i] == b->color[i];
	}
	return is_same;
}

static struct run *start_run(struct text_layout *layout, const struct run *model, enum run_kind kind) {
	struct run *run = array_push(&layout->runs, sizeof(*run));
	if (run) {
		*run = *model;
		run->kind = kind;
		run->ink = BOUNDS_EMPTY;
		run->first_stamp = layout->stamps.count;
	}
	return run;
}

static struct run *find_run(struct text_layout *layout, const struct run *model, enum run_kind kind) {
	if (kind == RUN_OUTLINES && layout->runs.count > 0) {
		struct run *last = (struct run *)layout->runs.items + layout->runs.count - 1;
		if (last->kind == kind && last->stamp_count < RUN_MAX_STAMPS && last->baseline == model->baseline &&
			last->size == model->size && last->rotation == model->rotation && have_same_color(last, model)) {
			return last;
		}
	}
	return start_run(layout, model, kind);
}

static bool add_stamp(struct text_layout *layout, const struct run *model, struct stamp stamp) {
	struct bounds bounds = stamp.glyph->bounds;
	if (bounds_is_empty(bounds)) {
		return true;
	}
	struct run *run = find_run(layout, model, stamp.glyph->image ? RUN_IMAGE : RUN_OUTLINES);
	struct stamp *slot = run ? array_push(&layout->stamps, sizeof(*slot)) : NULL;
	if (!slot) {
		return false;
	}
	*slot = stamp;
	run->ink = bounds_union(run->ink, matrix_apply_bounds(stamp_matrix(&stamp, run), bounds));
	run->reach = MAX(run->reach, MAX(MAX(-bounds.left, bounds.right), MAX(-bounds.top, bounds.bottom)));
	run->stamp_count++;
	return true;
}

bool runs_add_glyph(struct text_layout *layout, const struct run *model, struct stamp stamp) {
	const struct array *layers = &stamp.glyph->layers;
	for (size_t i = 0; i < layers->count; i++) {
		const struct glyph_layer *layer = (struct glyph_layer *)layers->items + i;
		struct run colored = *model;
		colored.has_color = true;
		memcpy(colored.color, layer->color, sizeof(colored.color));
		if (!add_stamp(layout, layer->has_color ? &colored : model,
				(struct stamp){ layer->glyph, stamp.position })) {
			return false;
		}
	}
	return layers->count > 0 || add_stamp(layout, model, stamp);
}

bool runs_add_stripe(struct text_layout *layout, const struct run *model, struct bounds bounds) {
	if (layout->square.verbs.count == 0) {
		path_add_rect(&layout->square, (struct bounds){ 0, 0, 1, 1 }, (float[4]){ 0 });
	}
	struct run *run = start_run(layout, model, RUN_STRIPE);
	if (run) {
		run->ink = bounds;
	}
	return run && !layout->square.out_of_memory;
}
