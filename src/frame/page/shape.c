#include "frame/page/shape.h"

#include <stdlib.h>

#include "raster/page/brush.h"

struct figure {
	struct path path;
	struct stroke stroke;
	// What the path is of, if that is a rect or an ellipse.
	enum shape_kind kind;
	struct bounds bounds;
	float radii[4];
};

struct shape shape_rect(
	struct bounds bounds, const float radii[4], struct matrix matrix, struct figure **figure) {
	return (struct shape){ .kind = SHAPE_RECT,
		.bounds = bounds,
		.radii = { radii[0], radii[1], radii[2], radii[3] },
		.figure = figure,
		.matrix = matrix };
}

static struct figure *need_figure(struct shape *shape) {
	if (!*shape->figure) {
		*shape->figure = calloc(1, sizeof(**shape->figure));
	}
	return *shape->figure;
}

void figure_destroy(struct figure *figure) {
	if (figure) {
		path_finish(&figure->path);
		free(figure);
	}
}

struct path *shape_begin_path(struct shape *shape) {
	struct figure *figure = need_figure(shape);
	if (!figure) {
		return NULL;
	}
	path_clear(&figure->path);
	shape->path = &figure->path;
	return &figure->path;
}

// A shape that only moves or turns keeps its path.
static bool need_path(struct shape *shape) {
	if (shape->path) {
		return !shape->path->out_of_memory;
	}
	struct figure *figure = need_figure(shape);
	if (!figure) {
		return false;
	}
	shape->path = &figure->path;
	if (figure->kind == shape->kind && same_bytes(&figure->bounds, &shape->bounds, sizeof(shape->bounds)) &&
		same_bytes(figure->radii, shape->radii, sizeof(shape->radii))) {
		return true;
	}
	path_clear(&figure->path);
	if (shape->kind == SHAPE_RECT) {
		path_add_rect(&figure->path, shape->bounds, shape->radii);
	} else {
		path_add_ellipse(&figure->path, shape->bounds);
	}
	figure->kind = figure->path.out_of_memory ? SHAPE_PATH : shape->kind;
	figure->bounds = shape->bounds;
	memcpy(figure->radii, shape->radii, sizeof(shape->radii));
	return !figure->path.out_of_memory;
}

bool shape_is_square_cornered(const struct shape *shape) {
	return shape->kind == SHAPE_RECT &&
		shape->radii[0] + shape->radii[1] + shape->radii[2] + shape->radii[3] == 0;
}

// By how much it scales, if it keeps circles round without mirroring them; else 0.
static float even_scale(struct matrix m) {
	return m.a == m.d && m.b == -m.c ? (float)sqrt(m.a * m.a + m.b * m.b) : 0;
}

static bool circle_as_box(const struct shape *shape, struct raster_rounded_box *box) {
	const struct bounds own = shape->bounds;
	float radius = (own.right - own.left) / 2 * even_scale(shape->matrix);
	struct point center =
		matrix_apply(shape->matrix, (struct point){ (own.left + own.right) / 2, (own.top + own.bottom) / 2 });
	*box = (struct raster_rounded_box){
		.bounds = { center.x - radius, center.y - radius, center.x + radius, center.y + radius },
		.radii = { radius, radius, radius, radius },
	};
	return radius > 0 && own.right - own.left == own.bottom - own.top;
}

static bool rect_as_box(const struct shape *shape, struct raster_rounded_box *box) {
	if (!only_scales_and_moves(shape->matrix)) {
		return false;
	}
	const struct matrix m = shape->matrix;
	const struct bounds own = shape->bounds;
	*box =
		(struct raster_rounded_box){ .bounds = { (float)(m.a * own.left + m.e), (float)(m.d * own.top + m.f),
										 (float)(m.a * own.right + m.e), (float)(m.d * own.bottom + m.f) } };
	if (shape_is_square_cornered(shape)) {
		return true;
	}
	const float *radii = shape->radii;
	float across = (box->bounds.right - box->bounds.left) / MAX(radii[0] + radii[1], radii[2] + radii[3]);
	float down = (box->bounds.bottom - box->bounds.top) / MAX(radii[1] + radii[2], radii[3] + radii[0]);
	float scale = MIN((float)shape->matrix.a, MIN(across, down));
	for (int i = 0; i < 4; i++) {
		box->radii[i] = radii[i] * scale;
	}
	return shape->matrix.a == shape->matrix.d;
}

bool shape_as_box(const struct shape *shape, struct raster_rounded_box *box) {
	return !shape->is_aliased && shape->kind != SHAPE_PATH &&
		(shape->kind == SHAPE_RECT ? rect_as_box(shape, box) : circle_as_box(shape, box));
}

// A stroke round a box is the border of a larger one.
static bool stroke_as_box(
	const struct shape *shape, const struct stroke *stroke, struct raster_rounded_box *box) {
	float width = stroke->width * even_scale(shape->matrix);
	bool is_mitred = stroke->join == JOIN_MITER && stroke->miter_limit >= (float)M_SQRT2;
	if (!(width > 0) || stroke->dash_count > 0 || !(is_mitred || stroke->join == JOIN_ROUND) ||
		!shape_as_box(shape, box) ||
		!(box->bounds.left < box->bounds.right && box->bounds.top < box->bounds.bottom)) {
		return false;
	}
	box->bounds = bounds_grow(box->bounds, width / 2);
	box->border = width;
	for (int i = 0; i < 4; i++) {
		box->radii[i] += box->radii[i] > 0 || !is_mitred ? width / 2 : 0;
	}
	return true;
}

static bool use_box(struct raster_item *item) {
	item->kind = RASTER_ITEM_BOX;
	item->rect = area_rect(area_around(item->box.bounds));
	return true;
}

static bool use_path(struct shape *shape, const struct stroke *stroke, struct raster_item *item) {
	if (!need_path(shape)) {
		return false;
	}
	item->kind = RASTER_ITEM_PATH;
	item->path = (struct raster_path){ .path = shape->path,
		.matrix = shape->matrix,
		.stroke = stroke,
		.is_even_odd = shape->is_even_odd && !stroke,
		.is_aliased = shape->is_aliased };
	struct bounds bounds = stroke ? bounds_grow(shape->bounds, stroke_reach(stroke)) : shape->bounds;
	// A hairline takes whole pixels, however thin it is.
	int margin = shape->is_aliased;
	item->rect = area_rect(area_around(bounds_grow(matrix_apply_bounds(shape->matrix, bounds), margin)));
	return true;
}

bool shape_fill(struct shape *shape, struct raster_item *item) {
	return shape_as_box(shape, &item->box) ? use_box(item) : use_path(shape, NULL, item);
}

bool shape_stroke(struct shape *shape, const struct stroke *stroke, struct raster_item *item) {
	if (stroke_as_box(shape, stroke, &item->box)) {
		return use_box(item);
	}
	struct figure *figure = need_figure(shape);
	if (!figure) {
		return false;
	}
	figure->stroke = *stroke;
	return use_path(shape, &figure->stroke, item);
}

bool paint_is_opaque(struct raster_paint paint) {
	struct brush brush;
	paint.to_surface = MATRIX_IDENTITY;
	brush_prepare(&brush, &paint);
	return brush.is_opaque;
}
