#include <stdint.h>
#include <string.h>

#include "vector/path.h"
// After that, since GLib replaces a macro of ours.
#include "page.h"

// Cairo rounds a path to 1/256 pixel as it is built, so it is built magnified.
enum { MAGNIFICATION = 256 };

static cairo_t *start_path(void) {
	cairo_t *cairo = cairo_create(cairo_image_surface_create(CAIRO_FORMAT_A8, 1, 1));
	cairo_scale(cairo, MAGNIFICATION, MAGNIFICATION);
	cairo_set_tolerance(cairo, 0.05 * MAGNIFICATION);
	return cairo;
}

static cairo_path_t *finish_path(cairo_t *cairo) {
	cairo_path_t *path = cairo_copy_path(cairo);
	cairo_destroy(cairo);
	return path;
}

static void add_data(cairo_t *cairo, const json_t *data) {
	struct path path = { 0 };
	struct error error;
	if (!path_parse(&path, json_string_value(data) ?: "?", &error)) {
		errx(1, "unsupported scene: %s", error.message);
	}
	const uint8_t *verbs = path.verbs.items;
	const struct point *p = path.points.items;
	for (size_t i = 0; i < path.verbs.count; i++) {
		if (verbs[i] == PATH_CLOSE) {
			cairo_close_path(cairo);
		} else if (verbs[i] == PATH_CUBIC) {
			cairo_curve_to(cairo, p[0].x, p[0].y, p[1].x, p[1].y, p[2].x, p[2].y);
			p += 3;
		} else {
			(verbs[i] == PATH_MOVE ? cairo_move_to : cairo_line_to)(cairo, p->x, p->y);
			p++;
		}
	}
}

// The radii must fit.
static void add_rect(cairo_t *cairo, const double size[2], json_t *object) {
	double r[4] = { 0 };
	take_numbers(json_copy(object), "radius", r, 4); // a clip and a shape may both need it
	cairo_move_to(cairo, r[0], 0);
	cairo_arc(cairo, size[0] - r[1], r[1], r[1], -M_PI_2, 0);
	cairo_arc(cairo, size[0] - r[2], size[1] - r[2], r[2], 0, M_PI_2);
	cairo_arc(cairo, r[3], size[1] - r[3], r[3], M_PI_2, M_PI);
	cairo_arc(cairo, r[0], r[0], r[0], M_PI, 3 * M_PI_2);
	cairo_close_path(cairo);
}

// Returns whether it is closed.
static bool add_arc(cairo_t *cairo, json_t *object) {
	enum { OPEN, CHORD, PIE };
	double start = 0, sweep = 360;
	take_numbers(object, "start", &start, 1);
	take_numbers(object, "sweep", &sweep, 1);
	int closure = take_choice(object, "closure", (const char *[]){ "open", "chord", "pie", NULL }, OPEN);
	double from = (start - 90) * M_PI / 180, to = from + sweep * M_PI / 180;
	(sweep > 0 ? cairo_arc : cairo_arc_negative)(cairo, 0, 0, 1, from, to);
	if (closure == PIE) {
		cairo_line_to(cairo, 0, 0);
	}
	return closure != OPEN;
}

// In the unit circle. Returns whether it is closed.
static bool add_round_shape(cairo_t *cairo, const char *type, json_t *object) {
	if (strcmp(type, "arc") == 0) {
		return add_arc(cairo, object);
	}
	if (strcmp(type, "ellipse") == 0) {
		cairo_arc(cairo, 0, 0, 1, 0, 2 * M_PI);
		return true;
	}
	double sides = 0;
	take_numbers(object, "sides", &sides, 1);
	for (int i = 0; i < sides; i++) {
		cairo_line_to(cairo, sin(2 * M_PI * i / sides), -cos(2 * M_PI * i / sides));
	}
	return true;
}

static void add_points(cairo_t *cairo, const json_t *points) {
	for (size_t i = 0; i + 1 < json_array_size(points); i += 2) {
		cairo_line_to(cairo, json_number_value(json_array_get(points, i)),
			json_number_value(json_array_get(points, i + 1)));
	}
}

// Returns whether it has an inside.
static bool add_shape(cairo_t *cairo, const double size[2], const char *type, json_t *object) {
	enum { PATH, RECT, LINE, POLYLINE, POLYGON };
	int kind = read_choice(
		type, (const char *[]){ "path", "rect", "line", "polyline", "polygon", "ellipse", "arc", NULL });
	bool is_closed = kind != LINE && kind != POLYLINE;
	if (kind == PATH) {
		add_data(cairo, take(object, "d"));
	} else if (kind == RECT) {
		add_rect(cairo, size, object);
	} else if (kind == LINE) {
		add_points(cairo, take(object, "from"));
		add_points(cairo, take(object, "to"));
	} else if (json_object_get(object, "points")) {
		add_points(cairo, take(object, "points"));
	} else {
		cairo_save(cairo);
		cairo_transform(cairo, &(cairo_matrix_t){ size[0] / 2, 0, 0, size[1] / 2, size[0] / 2, size[1] / 2 });
		is_closed = add_round_shape(cairo, type, object);
		cairo_restore(cairo);
	}
	if (is_closed && kind >= POLYGON) {
		cairo_close_path(cairo);
	}
	return is_closed;
}

cairo_path_t *shape_read(struct node *node, const char *type, json_t *object) {
	cairo_t *cairo = start_path();
	node->has_inside = add_shape(cairo, node->size, type, object);
	struct box *bounds = &node->bounds;
	cairo_path_extents(cairo, &bounds->left, &bounds->top, &bounds->right, &bounds->bottom);
	return finish_path(cairo);
}

cairo_path_t *clip_read(const json_t *clip, const struct node *node, json_t *object) {
	cairo_t *cairo = start_path();
	if (json_is_true(clip)) {
		add_rect(cairo, node->size, object);
	} else if (json_is_array(clip)) {
		double x, y, width, height;
		unpack((json_t *)clip, "[FFFF]", &x, &y, &width, &height);
		cairo_rectangle(cairo, x, y, width, height);
	} else {
		add_data(cairo, clip);
	}
	return finish_path(cairo);
}
