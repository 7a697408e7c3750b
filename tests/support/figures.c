#include "support/figures.h"

#include "support/shapes.h"

enum { JUMBLE_DEPTH = 4, GLYPHS = 12 };

const struct raster_item BEGIN_MASK = { .kind = RASTER_ITEM_BEGIN_MASK };
const struct raster_item END_GROUP = { .kind = RASTER_ITEM_END_GROUP };

const struct path *figure_polygon(const struct point *points, size_t count) {
	struct path *path = rig_path();
	path_add_points(path, points, count, true);
	return path;
}

struct raster_item figure_coat(uint32_t color, float alpha) {
	struct raster_item item = { .rect = { 0, 0, WIDTH, HEIGHT }, .color[3] = alpha };
	for (int c = 0; c < 3; c++) {
		item.color[c] = (float)color_channel(color, c);
	}
	return item;
}

struct raster_item figure_fill(const struct path *path, uint32_t color, float alpha) {
	struct raster_item item = figure_coat(color, alpha);
	item.kind = RASTER_ITEM_PATH;
	item.path = (struct raster_path){ .path = path, .matrix = MATRIX_IDENTITY };
	return item;
}

struct raster_item figure_box(struct bounds bounds, float radius, uint32_t color, float alpha) {
	struct raster_item item = figure_coat(color, alpha);
	item.kind = RASTER_ITEM_BOX;
	item.box = (struct raster_rounded_box){ .bounds = bounds, .radii = { radius, radius, radius, radius } };
	return item;
}

struct raster_item figure_group(float opacity) {
	return (struct raster_item){
		.kind = RASTER_ITEM_BEGIN_GROUP, .rect = { 0, 0, WIDTH, HEIGHT }, .group.opacity = opacity
	};
}

static const struct path *random_path(float low, float high) {
	struct path *path = rig_path();
	for (int i = 0, count = random_int(3, 7); i < count; i++) {
		float at[6];
		random_floats(at, LENGTH(at), low, high);
		if (i == 0 || random_one_in(8)) {
			path_move(path, (struct point){ at[0], at[1] });
		} else if (random_one_in(4)) {
			path_cubic(path, (struct point){ at[0], at[1] }, (struct point){ at[2], at[3] },
				(struct point){ at[4], at[5] });
		} else {
			path_line(path, (struct point){ at[0], at[1] });
		}
	}
	return path;
}

static void make_path(struct raster_item *item) {
	item->path = (struct raster_path){ .path = random_path(-60, WIDTH + 60), .matrix = MATRIX_IDENTITY };
	item->path.matrix.a = random_float(0.8f, 1);
	item->path.matrix.e = random_float(-9, 9);
	item->path.is_even_odd = random_one_in(2);
	item->path.is_aliased = random_one_in(3);
	if (random_one_in(2)) {
		struct stroke stroke = { .width = random_float(0.2f, 3), .miter_limit = 4 };
		item->path.stroke = rig_copy(&stroke, sizeof(stroke));
	}
}

static void make_box(struct raster_item *item) {
	float at[4];
	random_floats(at, 2, -20, 50);
	random_floats(at + 2, 2, 90, WIDTH + 20);
	item->box = (struct raster_rounded_box){ .bounds = { at[0], at[1], at[2], at[3] } };
	random_floats(item->box.radii, 4, 0, 20);
	item->box.border = random_one_in(2) ? random_float(0.3f, 25) : 0;
}

static void make_glyphs(struct raster_item *item) {
	const struct raster_mask *mask = rig_mask(random_path(0, 20), (struct raster_rect){ 0, 0, 19, 21 });
	struct raster_glyph *glyphs = rig_allocate(GLYPHS, sizeof(*glyphs));
	for (int i = 0; i < GLYPHS; i++) {
		glyphs[i].mask = mask;
		glyphs[i].x = random_int(-20, WIDTH);
		glyphs[i].y = random_int(-20, HEIGHT);
	}
	item->glyphs.items = glyphs;
	item->glyphs.count = GLYPHS;
}

const struct raster_view *figure_view(float alpha, int samples) {
	struct shape ball = shape_transform(shape_ball(5, 0), affine_move(IDENTITY, 0, 0, -1.7f));
	struct raster_mesh_data data = shape_data(ball, 0);
	struct raster_draw draw = draw_of(rig_mesh(&data), rig_material(0x40c0ff, alpha));
	struct raster_view view = view_of(rig_copy(&draw, sizeof(draw)), 1, samples);
	return rig_copy(&view, sizeof(view));
}

static struct raster_rect random_rect(void) {
	struct raster_rect rect = { 0, 0, WIDTH, HEIGHT };
	if (random_one_in(2)) {
		rect.x = random_int(-20, WIDTH / 2);
		rect.y = random_int(-20, HEIGHT / 2);
		rect.width = random_int(0, WIDTH);
		rect.height = random_int(0, HEIGHT);
	}
	return rect;
}

static struct raster_item random_item(const struct raster_view *view) {
	struct raster_item item = { .kind =
									random_one_in(3) ? RASTER_ITEM_PATH : random_int(0, RASTER_ITEM_GLYPHS) };
	item.rect = random_rect();
	random_floats(item.color, 4, 0, 1);
	item.color[3] = random_one_in(3) ? 1 : item.color[3];
	if (item.kind == RASTER_ITEM_PATH) {
		make_path(&item);
	} else if (item.kind == RASTER_ITEM_BOX) {
		make_box(&item);
	} else if (item.kind == RASTER_ITEM_GLYPHS) {
		make_glyphs(&item);
	} else if (random_one_in(2)) {
		item.view = view;
	}
	return item;
}

static struct raster_item random_group(void) {
	struct raster_item group = figure_group(random_one_in(2) ? 1 : random_float(0.3f, 1));
	group.rect = random_rect();
	group.group.grayscale = random_one_in(3) ? random_float(0, 1) : 0;
	return group;
}

struct raster_job figure_jumble(int seed, size_t size, float wildness) {
	random_seed(seed);
	const struct raster_view *view = figure_view(seed % 2 ? 1 : 0.5f, 4);
	random_set_wildness(wildness);
	struct raster_item *items = rig_allocate(size + JUMBLE_DEPTH, sizeof(*items));
	bool has_mask[JUMBLE_DEPTH + 1];
	size_t count = 0;
	for (int depth = 0; count < size || depth > 0; count++) {
		if (depth > 0 && (count >= size || random_one_in(5))) {
			items[count] = END_GROUP;
			depth--;
		} else if (depth < JUMBLE_DEPTH && random_one_in(6)) {
			items[count] = random_group();
			has_mask[++depth] = false;
		} else if (depth > 0 && !has_mask[depth] && random_one_in(5)) {
			items[count] = BEGIN_MASK;
			items[count].masks_by_luminance = random_one_in(2);
			has_mask[depth] = true;
		} else {
			items[count] = random_item(view);
		}
	}
	random_set_wildness(0);
	return (struct raster_job){ .items = items, .item_count = count };
}
