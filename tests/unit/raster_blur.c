// Soft boxes, and the blurs and shadows of groups, against the Gaussian's integral.
#include <math.h>
#include <string.h>

#include "support/figures.h"
#include "support/paints.h"

enum { WIDE = 90, HIGH = 70 };

static const struct raster_rect everywhere = { -5000, -5000, 10000, 10000 };
static const struct shade white = { { 1, 1, 1, 1 } }, black = { { 0, 0, 0, 1 } }, clear;

static double blurred_interval(double from, double to, double place, double deviation) {
	return (erf((place - from) / (deviation * M_SQRT2)) - erf((place - to) / (deviation * M_SQRT2))) / 2;
}

static double blurred_rect(struct raster_rect rect, double x, double y, double deviation) {
	deviation = fmax(deviation, 1e-9);
	return blurred_interval(rect.x, rect.x + rect.width, x + 0.5, deviation) *
		blurred_interval(rect.y, rect.y + rect.height, y + 0.5, deviation);
}

static struct raster_item group_of(struct raster_group group) {
	return (struct raster_item){ RASTER_ITEM_BEGIN_GROUP, everywhere, .group = group };
}

static double corner_inset(double radius, double depth) {
	return depth < radius ? radius - sqrt(depth * (2 * radius - depth)) : 0;
}

// Adds up thin rows of the box.
static struct picture soft_box_reference(const struct raster_rounded_box *box) {
	struct bounds bounds = box->bounds;
	double deviation = sqrt(box->blur * box->blur + 1.0 / 12),
		   *sums = rig_allocate(WIDE * HIGH, sizeof(double));
	int count = 1000;
	double height = (bounds.bottom - bounds.top) / count;
	for (int i = 0; i < count; i++) {
		double top = bounds.top + i * height, down = (i + 0.5) * height, up = count * height - down,
			   across[WIDE];
		double left = bounds.left + corner_inset(box->radii[0], down) + corner_inset(box->radii[3], up),
			   right = bounds.right - corner_inset(box->radii[1], down) - corner_inset(box->radii[2], up);
		for (int x = 0; x < WIDE; x++) {
			across[x] = blurred_interval(left, right, x + 0.5, deviation);
		}
		for (int y = 0; y < HIGH; y++) {
			double share = blurred_interval(top, top + height, y + 0.5, deviation);
			for (int x = 0; share > 1e-7 && x < WIDE; x++) {
				sums[y * WIDE + x] += share * across[x];
			}
		}
	}
	struct picture picture = picture_create(WIDE, HIGH, BLACK);
	for (int i = 0; i < WIDE * HIGH; i++) {
		picture.pixels[i] = color_pack((double[]){ sums[i], sums[i], sums[i] });
	}
	return picture;
}

static void soft_boxes_match_the_reference(void **state) {
	static const struct raster_rounded_box boxes[] = {
		{ { 10.3f, 8, 80, 66.5f }, { 0, 0, 0, 0 }, .blur = 2.5f },
		{ { 10, 8, 80, 60 }, { 12, 3, 25, 0 }, .blur = 0.6f },
		{ { -20, 5, 75, 62 }, { 20, 20, 20, 20 }, .blur = 3 },
		{ { 30, 20, 70, 60 }, { 20, 20, 20, 20 }, .blur = 8 },
		{ { 40, 30, 44, 36 }, { 2, 2, 2, 2 }, .blur = 5 },
	};
	for (size_t i = 0; i < LENGTH(boxes); i++) {
		rig_describe("box %zu", i);
		struct raster_item item = box_item(everywhere, NULL);
		item.box = boxes[i];
		assert_picture(render_items(NULL, &item, 1, WIDE, HIGH), soft_box_reference(&boxes[i]), 2);
	}
}

static struct picture blurred_rect_reference(struct raster_rect rect, double deviation) {
	struct picture picture = picture_create(WIDE, HIGH, BLACK);
	for (int i = 0; i < WIDE * HIGH; i++) {
		int x = i % WIDE, y = i / WIDE;
		picture.pixels[i] = shade_over_grey(shade_mix(clear, white, blurred_rect(rect, x, y, deviation)));
	}
	return picture;
}

static void blurs_match_the_reference_and_see_past_the_edge(void **state) {
	static const float blurs[] = { 1.2f, 2, 3.4f, 3.5f, 6, 7.1f, 15, 40 };
	static const struct raster_rect rects[] = { { 21, 13, 50, 46 }, { -60, 31, 57, 200 } };
	for (size_t i = 0; i < 2 * LENGTH(blurs); i++) {
		rig_describe("case %zu", i);
		struct raster_item items[] = { group_of((struct raster_group){ .opacity = 1, .blur = blurs[i / 2] }),
			box_item(rects[i % 2], NULL), END_GROUP };
		assert_picture(render_over_grey(NULL, items, 3, WIDE, HIGH),
			blurred_rect_reference(rects[i % 2], blurs[i / 2]), 2);
	}
}

static void nested_blurs_add_up_and_follow_the_mask(void **state) {
	struct raster_item items[] = {
		group_of((struct raster_group){ .opacity = 1, .blur = 4 }),
		group_of((struct raster_group){ .opacity = 1, .blur = 3 }),
		box_item((struct raster_rect){ -9, 20, 200, 30 }, NULL),
		{ RASTER_ITEM_BEGIN_MASK, .rect = everywhere },
		box_item((struct raster_rect){ -30, 0, 90, 100 }, NULL),
		END_GROUP,
		END_GROUP,
	};
	assert_picture(render_over_grey(NULL, items, LENGTH(items), WIDE, HIGH),
		blurred_rect_reference((struct raster_rect){ -9, 20, 69, 30 }, 5), 2);
}

static void a_shadow_lies_under_its_group_and_fades_with_it(void **state) {
	static const float cases[][4] = { { 0, 0, 5, 7 }, { 0, 4, -6.5f, 9.25f }, { 2, 9, 30, 0 } };
	struct raster_rect rect = { 20, -10, 40, 55 };
	for (size_t i = 0; i < LENGTH(cases); i++) {
		rig_describe("case %zu", i);
		struct raster_group group = { .opacity = 0.8f,
			.blur = cases[i][0],
			.shadow = { { cases[i][2], cases[i][3] }, cases[i][1], { 0, 0, 0, 0.9f } } };
		struct picture expected = picture_create(WIDE, HIGH, BLACK);
		for (int p = 0; p < WIDE * HIGH; p++) {
			int x = p % WIDE, y = p / WIDE;
			double own = blurred_rect(rect, x, y, group.blur);
			double shadow = blurred_rect(rect, x - group.shadow.offset.x, y - group.shadow.offset.y,
				hypotf(group.blur, group.shadow.blur));
			expected.pixels[p] = shade_over_grey(
				shade_mix(shade_mix(clear, white, 0.8 * own), black, 0.8 * 0.9 * shadow * (1 - own)));
		}
		struct raster_item items[] = { group_of(group), box_item(rect, NULL), END_GROUP };
		assert_picture(render_over_grey(NULL, items, 3, WIDE, HIGH), expected, 2);
	}
}

static void shadows_nest_to_the_greatest_depth(void **state) {
	enum { DEPTH = RASTER_MAX_GROUP_DEPTH };
	struct raster_item *items = rig_allocate(2 * DEPTH + 1, sizeof(*items));
	for (int i = 0; i < DEPTH; i++) {
		items[i] = group_of((struct raster_group){ 1, .shadow = { { 1, 0 }, 0, { 1, 1, 1, 1 } } });
		items[i].rect = (struct raster_rect){ 0, 0, 2 + DEPTH - i, 2 };
		items[DEPTH + 1 + i] = END_GROUP;
	}
	items[DEPTH] = box_item((struct raster_rect){ 0, 0, 2, 2 }, NULL);
	assert_int_equal(count_lit_pixels(render_items(NULL, items, 2 * DEPTH + 1, 300, 4)), 2 * (2 + DEPTH));
}

static struct raster_group random_group(float most_blur) {
	float numbers[4];
	random_floats(numbers, 4, 0, 1);
	struct raster_group group = { .opacity = 1, .blur = random_one_in(2) ? numbers[0] * most_blur : 0 };
	if (group.blur == 0 || random_one_in(2)) {
		group.shadow.blur = numbers[1] * most_blur;
		group.shadow.offset = (struct point){ 60 * numbers[2] - 30, 60 * numbers[3] - 30 };
		random_floats(group.shadow.color, 4, 0.2f, 1);
	}
	return group;
}

static struct raster_item random_box(const struct raster_paint *paint) {
	int x = random_int(-50, 2 * WIDTH), y = random_int(-50, WIDTH), size = random_int(5, 70);
	struct raster_item item = box_item((struct raster_rect){ x, y, size, size }, paint);
	item.box.bounds.left += random_float(0, 1);
	item.box.radii[1] = random_float(0, 4);
	item.box.blur = random_one_in(4) ? random_float(0, 5) : 0;
	random_floats(item.color, 4, 0.3f, 1);
	return item;
}

enum { ITEM_COUNT = 24 };

// A group, with another in the middle of it.
static struct raster_item *random_items(float most_blur) {
	struct raster_paint paint = { RASTER_PAINT_IMAGE, RASTER_SPREAD_REPEAT, { 3.3, 0, 0, 2.1, 0.4, 0 },
		.image.source = rig_image(9, 7, random_rgba(9, 7, false)) };
	struct raster_item *items = rig_allocate(ITEM_COUNT, sizeof(*items));
	for (int i = 0; i < ITEM_COUNT; i++) {
		items[i] = random_box(i % 3 ? NULL : rig_copy(&paint, sizeof(paint)));
	}
	items[0] = group_of(random_group(most_blur));
	items[6] = group_of(random_group(most_blur));
	items[16] = items[ITEM_COUNT - 1] = END_GROUP;
	return items;
}

static struct raster_rect rect_grow(struct raster_rect rect, int x, int y) {
	return (struct raster_rect){ rect.x - x, rect.y - y, rect.width + 2 * x, rect.height + 2 * y };
}

// Keeps the boxes that raster_blur_reach() says a rectangle needs.
static size_t keep_needed(struct raster_item *items, struct raster_rect needed) {
	struct raster_rect stack[3] = { needed }, *top = stack;
	size_t count = 0;
	for (int i = 0; i < ITEM_COUNT; i++) {
		struct raster_rect rect = items[i].rect;
		if (items[i].kind == RASTER_ITEM_BEGIN_GROUP) {
			const struct raster_group *group = &items[i].group;
			int reach = raster_blur_reach(group->blur) + raster_blur_reach(group->shadow.blur);
			top[1] = rect_grow(*top, reach + (int)ceilf(fabsf(group->shadow.offset.x)),
				reach + (int)ceilf(fabsf(group->shadow.offset.y)));
			top++;
		} else if (items[i].kind == RASTER_ITEM_END_GROUP) {
			top--;
		} else if (rect.x >= top->x + top->width || top->x >= rect.x + rect.width ||
			rect.y >= top->y + top->height || top->y >= rect.y + rect.height) {
			continue;
		}
		items[count++] = items[i];
	}
	return count;
}

static void a_marked_tile_is_as_in_the_whole_picture(void **state) {
	enum { COLUMNS = 5, ROWS = 2 };
	// It has another number of threads, and what it drew last is of no use.
	struct raster *other = rig_raster(3, rig_isa());
	for (int i = 0; i < 10; i++) {
		rig_describe("case %d", i);
		struct raster_item *items = random_items(i % 2 ? 5 : 16);
		struct picture whole = render_items(NULL, items, ITEM_COUNT, COLUMNS * TILE, ROWS * TILE);
		uint8_t tiles[COLUMNS * ROWS] = { 0 };
		struct raster_rect tile = { i % COLUMNS * TILE, i / COLUMNS * TILE, TILE, TILE };
		tiles[i] = 1;
		struct picture part = picture_create(whole.width, whole.height, RED),
					   expected = picture_create(whole.width, whole.height, RED);
		struct raster_job job = { items, keep_needed(items, tile), picture_surface(part), .tiles = tiles };
		assert_int_equal(raster_render(other, &job), 0);
		for (int y = tile.y; y < tile.y + TILE; y++) {
			memcpy(picture_at(expected, tile.x, y), picture_at(whole, tile.x, y), TILE * sizeof(uint32_t));
		}
		assert_picture(part, expected, 0);
	}
}

static void items_of_every_kind_keep_their_place_over_a_shadow(void **state) {
	for (int seed = 0; seed < 4; seed++) {
		rig_describe("seed %d", seed);
		struct raster_job job = figure_jumble(seed, 30, 0);
		struct raster_group group = { .opacity = 0.9f };
		struct picture plain = render_job(NULL, job_in_group(job, group));
		group.shadow.color[3] = 1; // black, like what is behind it
		group.shadow.blur = 2;
		assert_picture(render_job(NULL, job_in_group(job, group)), plain, 2);
	}
}

static void instruction_sets_agree(void **state) {
	struct raster_item *items = random_items(6);
	struct picture best = render_items(rig_raster(1, NULL), items, ITEM_COUNT, WIDTH, HEIGHT);
	assert_picture(render_items(NULL, items, ITEM_COUNT, WIDTH, HEIGHT), best, 2);
}

static void any_float_is_safe_and_stays_in_its_rectangle(void **state) {
	random_set_wildness(0.25f);
	for (int i = 0; i < 40; i++) {
		struct raster_item items[] = { group_of(random_group(6)), box_item(everywhere, NULL), END_GROUP,
			box_item(everywhere, NULL) };
		items[0].rect = items[1].rect = items[3].rect = (struct raster_rect){ 0, 0, 20, 10 };
		float numbers[5];
		random_floats(numbers, 5, 0, 20);
		items[3].box.bounds = (struct bounds){ numbers[0], numbers[1], numbers[2], numbers[3] };
		items[3].box.blur = numbers[4];
		random_floats(items[3].box.radii, 4, 0, 5);
		struct picture picture = render_items(NULL, items, LENGTH(items), 20, 20);
		assert_filled((struct picture){ 20, 10, picture_at(picture, 0, 10) }, BLACK, 0);
	}
}

int main(void) {
	static const struct CMUnitTest tests[] = {
		RIG_TEST(soft_boxes_match_the_reference),
		RIG_TEST(blurs_match_the_reference_and_see_past_the_edge),
		RIG_TEST(nested_blurs_add_up_and_follow_the_mask),
		RIG_TEST(a_shadow_lies_under_its_group_and_fades_with_it),
		RIG_TEST(shadows_nest_to_the_greatest_depth),
		RIG_TEST(a_marked_tile_is_as_in_the_whole_picture),
		RIG_TEST(items_of_every_kind_keep_their_place_over_a_shadow),
		RIG_TEST(instruction_sets_agree),
		RIG_TEST(any_float_is_safe_and_stays_in_its_rectangle),
	};
	return RIG_RUN(tests);
}
