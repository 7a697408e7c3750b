#include "support/paints.h"

#include <string.h>

#include "support/figures.h"

uint32_t shade_over_grey(struct shade shade) {
	for (int c = 0; c < 3; c++) {
		shade.rgba[c] += (1 - shade.rgba[3]) * color_channel(GREY, c);
	}
	return color_pack(shade.rgba);
}

struct shade shade_mix(struct shade sum, struct shade added, double weight) {
	for (int c = 0; c < 4; c++) {
		sum.rgba[c] += added.rgba[c] * weight;
	}
	return sum;
}

struct raster_item box_item(struct raster_rect rect, const struct raster_paint *paint) {
	return (struct raster_item){ RASTER_ITEM_BOX, rect, { 1, 1, 1, 1 }, paint,
		.box.bounds = { rect.x, rect.y, rect.x + rect.width, rect.y + rect.height } };
}

struct raster_job job_in_group(struct raster_job job, struct raster_group group) {
	struct raster_item *items = rig_allocate(job.item_count + 2, sizeof(*items));
	items[0] = figure_group(1);
	items[0].group = group;
	memcpy(items + 1, job.items, job.item_count * sizeof(*items));
	items[job.item_count + 1] = END_GROUP;
	job.items = items;
	job.item_count += 2;
	return job;
}

struct picture render_over_grey(
	struct raster *raster, const struct raster_item *items, size_t count, int width, int height) {
	float grey = (float)color_channel(GREY, 0);
	struct raster_item *all = rig_allocate(count + 1, sizeof(*all));
	all[0] = (struct raster_item){ .rect = { 0, 0, width, height }, .color = { grey, grey, grey, 1 } };
	memcpy(all + 1, items, count * sizeof(*all));
	return render_items(raster, all, count + 1, width, height);
}

struct picture render_paint(const struct raster_paint *paint, int width, int height) {
	struct raster_item item = box_item((struct raster_rect){ 0, 0, width, height }, paint);
	return render_over_grey(NULL, &item, 1, width, height);
}

void paint_locate(const struct raster_paint *paint, double x, double y, double place[2]) {
	struct matrix m = paint->to_surface;
	double determinant = m.a * m.d - m.b * m.c;
	place[0] = (m.d * (x - m.e) - m.c * (y - m.f)) / determinant;
	place[1] = (m.a * (y - m.f) - m.b * (x - m.e)) / determinant;
}

struct matrix random_matrix(float low, float high) {
	float m[6];
	random_floats(m, 6, low, high);
	return (struct matrix){ m[0], m[1], m[2], m[3], m[4], m[5] };
}

uint8_t *random_rgba(int width, int height, bool is_opaque) {
	uint8_t *rgba = rig_allocate((size_t)width * height, 4);
	for (int i = 0; i < 4 * width * height; i++) {
		rgba[i] = is_opaque && i % 4 == 3 ? 255 : (uint8_t)random_int(0, 255);
	}
	return rgba;
}
