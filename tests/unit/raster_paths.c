// Paths, boxes and masks cover each pixel by as much as they should.
#include <math.h>
#include <string.h>

#include "support/figures.h"

enum { MAX_CORNERS = 9, SCANLINES = 64 };

struct polygon {
	int count;
	struct point corners[MAX_CORNERS];
};

static uint32_t grey(double coverage) {
	return color_pack((double[]){ coverage, coverage, coverage });
}

// Corners go round a centre, so that no edges cross.
static struct polygon random_simple_polygon(float radius) {
	struct polygon polygon = { .count = random_int(4, MAX_CORNERS) };
	float x = random_float(0, WIDTH), y = random_float(0, HEIGHT), turn = random_one_in(2) ? 1 : -1;
	for (int i = 0; i < polygon.count; i++) {
		float angle = turn * ((float)i + random_float(0, 0.9f)) * 2 * (float)M_PI / (float)polygon.count;
		float reach = radius * random_float(0.2f, 1);
		polygon.corners[i] = (struct point){ x + reach * cosf(angle), y + reach * sinf(angle) };
	}
	return polygon;
}

static struct raster_item fill_of(const struct polygon *polygon) {
	return figure_fill(figure_polygon(polygon->corners, polygon->count), WHITE, 1);
}

// Whether an edge crosses a height, and where.
static int find_crossing(const struct polygon *polygon, int edge, double y, double *x) {
	struct point a = polygon->corners[edge], b = polygon->corners[(edge + 1) % polygon->count];
	int direction = (a.y <= y) - (b.y <= y);
	*x = direction ? a.x + (y - a.y) * ((double)b.x - a.x) / ((double)b.y - a.y) : 0;
	return direction;
}

// The integral of the winding over each pixel: exact along rows, and in many thin slices down them.
static struct picture measure_area(const struct polygon *polygon) {
	struct picture picture = picture_create(WIDTH, HEIGHT, BLACK);
	for (int y = 0; y < HEIGHT; y++) {
		double changes[WIDTH + 2] = { 0 }, sum = 0, x;
		for (int i = 0; i < SCANLINES * polygon->count; i++) {
			int direction = find_crossing(polygon, i / SCANLINES, y + (i % SCANLINES + 0.5) / SCANLINES, &x);
			x = CLAMP(x, 0, WIDTH);
			changes[(int)x] += direction * (1 - (x - (int)x)) / SCANLINES;
			changes[(int)x + 1] += direction * (x - (int)x) / SCANLINES;
		}
		for (int column = 0; column < WIDTH; column++) {
			sum += changes[column];
			*picture_at(picture, column, y) = grey(fabs(sum));
		}
	}
	return picture;
}

static double distance_to_edge(const struct polygon *polygon, int edge, double x, double y) {
	struct point a = polygon->corners[edge], b = polygon->corners[(edge + 1) % polygon->count];
	double dx = b.x - a.x, dy = b.y - a.y;
	return fabs((x - a.x) * dy - (y - a.y) * dx) / sqrt(dx * dx + dy * dy);
}

// By the centre of each pixel, unless that is within `margin` of an edge's line.
static struct picture sample_centres(const struct polygon *polygon, bool is_even_odd, double margin) {
	struct picture picture = picture_create(WIDTH, HEIGHT, BLACK);
	for (int i = 0; i < WIDTH * HEIGHT; i++) {
		int row = i / WIDTH, winding = 0;
		double x = i % WIDTH + 0.5, y = row + 0.5, crossing;
		bool is_known = true;
		for (int edge = 0; edge < polygon->count; edge++) {
			int direction = find_crossing(polygon, edge, y, &crossing);
			winding += crossing < x ? direction : 0;
			is_known &= distance_to_edge(polygon, edge, x, y) > margin;
		}
		picture.pixels[i] = is_known ? grey((is_even_odd ? winding & 1 : winding) != 0) : UNKNOWN;
	}
	return picture;
}

// Flattening may drop a corner that is nearly straight.
static struct polygon outline_of(const struct raster_path *path) {
	struct outline outline = { 0 };
	assert_true(outline_fill(&outline, path->path, &path->matrix, (struct bounds){ 0, 0, WIDTH, HEIGHT }));
	struct polygon polygon = { .count = (int)outline.points.count };
	assert_in_range(polygon.count, 3, MAX_CORNERS);
	memcpy(polygon.corners, outline.points.items, polygon.count * sizeof(struct point));
	outline_finish(&outline);
	return polygon;
}

static void coverage_is_the_area_inside(void **state) {
	static const float radii[] = { 0.7f, 3, 20, 70, 150, 400, 9000 };
	for (size_t i = 0; i < 2 * LENGTH(radii); i++) {
		struct polygon polygon = random_simple_polygon(radii[i / 2]);
		struct raster_item item = fill_of(&polygon);
		item.path.is_even_odd = i % 2;
		polygon = outline_of(&item.path);
		rig_describe("polygon %zu", i);
		assert_picture(RENDER(item), measure_area(&polygon), 2);
	}
}

static void crossing_edges_follow_the_rule(void **state) {
	for (int i = 0; i < 4; i++) {
		struct polygon polygon = { .count = 7 };
		for (int corner = 0; corner < polygon.count; corner++) {
			polygon.corners[corner].x = random_float(-50, WIDTH + 50);
			polygon.corners[corner].y = random_float(-50, HEIGHT + 50);
		}
		struct raster_item item = fill_of(&polygon);
		item.path.is_even_odd = i & 1;
		item.path.is_aliased = i & 2;
		rig_describe("polygon %d", i);
		assert_picture(RENDER(item), sample_centres(&polygon, i & 1, i & 2 ? 0.01 : 0.72), 0);
	}
}

static struct raster_item rectangle_of(struct bounds bounds, float radius) {
	struct path *path = rig_path();
	path_add_rect(path, bounds, (float[]){ radius, radius, radius, radius });
	return figure_fill(path, WHITE, 1);
}

static void shapes_that_abut_leave_no_seam(void **state) {
	static const float borders[] = { 0, 1, 63, 64, 65, 128 };
	for (size_t i = 0; i < 2 * LENGTH(borders); i++) {
		float at = borders[i / 2], aliased_at = at + (i % 2 ? 0.5f : 0);
		struct raster_item items[] = { rectangle_of((struct bounds){ 0, 0, aliased_at, at }, 0),
			rectangle_of((struct bounds){ aliased_at, 0, WIDTH, at }, 0),
			figure_box((struct bounds){ 0, at, at, HEIGHT }, 0, WHITE, 1),
			rectangle_of((struct bounds){ at, at, WIDTH, HEIGHT }, 0) };
		for (size_t j = 0; j < LENGTH(items); j++) {
			items[j].color[3] = 128 / 255.0f;
		}
		items[0].path.is_aliased = items[1].path.is_aliased = i % 2;
		rig_describe("at %g", aliased_at);
		assert_filled(render_items(NULL, items, LENGTH(items), WIDTH, HEIGHT), GREY, 0);
	}
}

static void a_stroke_is_as_wide_as_it_says(void **state) {
	struct path *line = rig_path();
	path_add_points(line, (struct point[]){ { 10, 64 }, { 140, 64 } }, 2, false);
	struct raster_item item = figure_fill(line, WHITE, 1);
	item.path.stroke = &(struct stroke){ .width = 2.5f };
	assert_picture(RENDER(item), RENDER(rectangle_of((struct bounds){ 10, 62.75f, 140, 65.25f }, 0)), 0);
}

static void hairlines_take_the_nearest_pixel_at_each_step(void **state) {
	for (int i = 0; i < 20; i++) {
		// An odd run leaves no ties.
		int run = 2 * random_int(0, 150) + 1, rise = random_int(-run, run);
		int start = random_int(-100, 60), side = random_int(0, HEIGHT);
		struct point ends[2];
		struct picture expected = picture_create(WIDTH, HEIGHT, BLACK);
		for (int step = 0; step <= run; step++) {
			int along = start + step, across = side + (int)lrint((double)step * rise / run);
			int x = i & 1 ? across : along, y = i & 1 ? along : across;
			ends[(step > 0) ^ (i >> 1 & 1)] = (struct point){ (float)x + 0.5f, (float)y + 0.5f };
			if (x >= 0 && x < WIDTH && y >= 0 && y < HEIGHT) {
				*picture_at(expected, x, y) = GREY;
			}
		}
		struct raster_item item = figure_fill(figure_polygon(ends, 2), WHITE, 128 / 255.0f);
		item.path.stroke = &(struct stroke){ .width = 1 };
		item.path.is_aliased = true;
		rig_describe("line %d", i);
		assert_picture(RENDER(item), expected, 0);
	}
}

// Adds the length of each pixel that a box has at a height.
static void add_box_slice(
	const struct raster_rounded_box *box, double inset, double y, double weight, double *row) {
	struct bounds bounds = box->bounds;
	double above = y - bounds.top - inset, below = bounds.bottom - inset - y, cuts[4];
	for (int i = 0; i < 4; i++) {
		double radius = MAX(box->radii[i] - inset, 0),
			   height = CLAMP(radius - (i < 2 ? above : below), 0, radius);
		cuts[i] = inset + radius - sqrt(radius * radius - height * height);
	}
	double left = bounds.left + MAX(cuts[0], cuts[3]), right = bounds.right - MAX(cuts[1], cuts[2]);
	for (int x = 0; above > 0 && below > 0 && x < WIDTH; x++) {
		row[x] += weight * MAX(MIN(right, x + 1) - MAX(left, x), 0);
	}
}

static void boxes_and_borders_cover_their_area(void **state) {
	enum { SLICES = 32 };
	static const struct raster_rounded_box boxes[] = {
		{ .bounds = { 3.3f, 4.25f, 140.6f, 129.5f }, .radii = { 0, 1, 12.5f, 60 } },
		{ .bounds = { -20.1f, 10.75f, 100.2f, 131 }, .radii = { 60, 60, 3, 0.4f }, .border = 1.5f },
		{ .bounds = { 1, 1, 149, 150 }, .radii = { 8, 30, 2, 0 }, .border = 9.25f },
		{ .bounds = { 63.8f, 63.75f, 64.3f, 70 }, .border = 2 },
	};
	for (size_t i = 0; i < LENGTH(boxes); i++) {
		struct picture expected = picture_create(WIDTH, HEIGHT, BLACK);
		for (int y = 0; y < HEIGHT; y++) {
			double row[WIDTH] = { 0 };
			for (int slice = 0; slice < SLICES; slice++) {
				add_box_slice(&boxes[i], 0, y + (slice + 0.5) / SLICES, 1.0 / SLICES, row);
				if (boxes[i].border > 0) {
					add_box_slice(&boxes[i], boxes[i].border, y + (slice + 0.5) / SLICES, -1.0 / SLICES, row);
				}
			}
			for (int x = 0; x < WIDTH; x++) {
				*picture_at(expected, x, y) = grey(row[x]);
			}
		}
		struct raster_item item = figure_box(boxes[i].bounds, 0, WHITE, 1);
		item.box = boxes[i];
		rig_describe("box %zu", i);
		assert_picture(RENDER(item), expected, 2);
	}
}

static void a_mask_draws_as_its_path_does(void **state) {
	for (int i = 0; i < 6; i++) {
		struct polygon polygon = random_simple_polygon(i % 2 ? 100 : 12);
		struct raster_item fill = fill_of(&polygon), text = figure_coat(WHITE, 1);
		fill.rect = (struct raster_rect){ -3 - i, 2 + i, WIDTH - i, HEIGHT };
		text.kind = RASTER_ITEM_GLYPHS;
		text.glyphs.items =
			&(struct raster_glyph){ rig_mask(fill.path.path, fill.rect), fill.rect.x, fill.rect.y };
		text.glyphs.count = 1;
		rig_describe("mask %d", i);
		assert_picture(RENDER(text), RENDER(fill), 1);
	}
}

// It is flattened in parts, whose windings have to meet again.
static void a_huge_path_keeps_its_holes(void **state) {
	struct path *path = rig_path();
	struct bounds outer = { -5, -5, 140, 130 }, inner = { 0, 0, 128, 128 };
	path_add_rect(path, outer, (float[4]){ 0 });
	for (int i = 0; i < 3000; i++) {
		path_add_rect(path, (struct bounds){ 131.5f, 7.5f, 133, 9 }, (float[4]){ 0 });
	}
	path_add_rect(path, inner, (float[4]){ 0 });
	struct raster_item item = figure_fill(path, WHITE, 1);
	item.path.is_even_odd = true;
	assert_picture(RENDER(item), RENDER(figure_box(outer, 0, WHITE, 1), figure_box(inner, 0, BLACK, 1)), 0);
}

int main(void) {
	const struct CMUnitTest tests[] = {
		RIG_TEST(coverage_is_the_area_inside),
		RIG_TEST(crossing_edges_follow_the_rule),
		RIG_TEST(shapes_that_abut_leave_no_seam),
		RIG_TEST(a_stroke_is_as_wide_as_it_says),
		RIG_TEST(hairlines_take_the_nearest_pixel_at_each_step),
		RIG_TEST(boxes_and_borders_cover_their_area),
		RIG_TEST(a_mask_draws_as_its_path_does),
		RIG_TEST(a_huge_path_keeps_its_holes),
	};
	return RIG_RUN(tests);
}
