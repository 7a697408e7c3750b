// Halves the picture until the blur is only a few cells wide, and filters that. Showing it enlarges it again.
#include "raster/page/blur.h"

#include "base/pool.h"

// In cells. With less, enlarging would show the grid.
static const float least_deviation = 1.75f;

// Three deviations, and up to three cells more for halving and enlarging.
int raster_blur_reach(float blur) {
	return blur > 0 ? (int)ceilf(4.5f * fminf(blur, RASTER_MAX_BLUR)) + 1 : 0;
}

bool demand_touches(const struct demand *demand, struct area area) {
	area = area_intersect(area, demand->area);
	if (area_is_empty(area) || !demand->tiles) {
		return !area_is_empty(area);
	}
	struct area tiles = area_cells(area_move(area, -demand->area.left, -demand->area.top), TILE_SIZE);
	int columns = howmany(demand->area.right - demand->area.left, TILE_SIZE);
	for (int row = tiles.top; row < tiles.bottom; row++) {
		for (int column = tiles.left; column < tiles.right; column++) {
			if (demand->tiles[row * columns + column]) {
				return true;
			}
		}
	}
	return false;
}

bool sheet_allocate(struct sheet *sheet, struct scratch *scratch) {
	struct bitmap *bitmap = &sheet->bitmap;
	bitmap->width = MAX(sheet->cells.right - sheet->cells.left, 0);
	bitmap->height = MAX(sheet->cells.bottom - sheet->cells.top, 0);
	bitmap->stride = texels_stride(bitmap->width);
	bitmap->pixels = scratch_take(scratch, (uint64_t)bitmap->stride * bitmap->height * sizeof(int32_t));
	return bitmap->pixels;
}

struct sheet sheet_crop(struct sheet sheet, struct area cells) {
	int32_t *corner = bitmap_at(&sheet.bitmap, cells.left - sheet.cells.left, cells.top - sheet.cells.top);
	struct bitmap part = { corner, cells.right - cells.left, cells.bottom - cells.top, sheet.bitmap.stride };
	return (struct sheet){ cells, sheet.cell_size, part };
}

// The pixels that an area overlaps once it is moved.
static struct area shift_area(struct area area, float x, float y) {
	return (struct area){ area.left + (int)floorf(x), area.top + (int)floorf(y), area.right + (int)ceilf(x),
		area.bottom + (int)ceilf(y) };
}

static struct area area_near_clip(const struct blur *blur, int reach) {
	return area_grow(shift_area(blur->clip, -blur->offset.x, -blur->offset.y), reach);
}

static bool is_near_demand(const struct blur *blur, struct area area, int reach) {
	area = area_grow(shift_area(area, blur->offset.x, blur->offset.y), reach);
	return demand_touches(blur->demand, area_intersect(area, blur->clip));
}

struct area blur_source_area(const struct blur *blur) {
	return area_near_clip(blur, raster_blur_reach(blur->deviation));
}

bool blur_needs(const struct blur *blur, struct area area) {
	return is_near_demand(blur, area, raster_blur_reach(blur->deviation));
}

static struct area cells_of(struct area area, int cell_size) {
	area = area_align(area, cell_size);
	return (struct area){ area.left / cell_size, area.top / cell_size, area.right / cell_size,
		area.bottom / cell_size };
}

static struct sheet plan_half(const struct blur *blur, const struct sheet *sheet) {
	int cell_size = 2 * sheet->cell_size;
	struct area filled = cells_of(area_grow(sheet->cells, 1), 2);
	return (struct sheet){
		.cells = area_intersect(filled, cells_of(blur_source_area(blur), cell_size)),
		.cell_size = cell_size,
	};
}

// A cell's own width blurs by a variance of 1/12, and halving and enlarging by 1/4 and 1/6 more.
static struct filter gaussian_for(const struct blur *blur, int cell_size) {
	float cells = blur->deviation / (float)cell_size, spent = cell_size > 1 ? 0.5f : 1.0f / 12;
	float deviation = sqrtf(fmaxf(cells * cells - spent, 0.01f));
	struct filter filter = filter_of(FILTER_KIND_GAUSSIAN, 3 * deviation + 0.5f);
	filter.deviation = deviation;
	return filter;
}

struct sheet blur_plan(const struct blur *blur, struct area content) {
	struct sheet sheet = { .cells = content, .cell_size = 1 };
	while (blur->deviation >= 2 * least_deviation * (float)sheet.cell_size) {
		sheet = plan_half(blur, &sheet);
	}
	// The outermost cells are clear, so the sheet can be shown as an image that is padded.
	struct area filled = area_grow(sheet.cells, gaussian_for(blur, sheet.cell_size).pairs + 1);
	sheet.cells = area_intersect(filled, cells_of(area_near_clip(blur, sheet.cell_size), sheet.cell_size));
	return sheet;
}

struct step {
	const struct image_kernels *kernels;
	const struct blur *blur;
	const struct sheet *to;
	struct sampler sampler;
	bool is_last;
};

static void run_tile(void *context, size_t index, int worker) {
	(void)worker;
	const struct step *step = context;
	const struct sheet *to = step->to;
	struct area tile = bitmap_tile(&to->bitmap, index);
	struct area pixels = area_scale(area_move(tile, to->cells.left, to->cells.top), to->cell_size);
	if (step->is_last ? !is_near_demand(step->blur, pixels, to->cell_size)
					  : !blur_needs(step->blur, pixels)) {
		return;
	}
	step->kernels->scale(&to->bitmap, tile, &step->sampler);
	if (step->is_last && step->blur->tint) {
		step->kernels->tint(&to->bitmap, tile, step->blur->tint);
	}
}

// The last step keeps the size of the cells, and the others double it.
static void run_step(
	struct blur_tools *tools, const struct blur *blur, const struct sheet *from, const struct sheet *to) {
	int ratio = to->cell_size / from->cell_size;
	struct filter filter =
		ratio == 1 ? gaussian_for(blur, to->cell_size) : filter_of(FILTER_KIND_TENT, ratio);
	struct matrix map = { ratio, 0, 0, ratio, ratio * to->cells.left - from->cells.left,
		ratio * to->cells.top - from->cells.top };
	struct step step = { tools->kernels, blur, to, { from->bitmap, map, filter, filter, EDGE_CLEAR },
		ratio == 1 };
	pool_run(tools->pool, bitmap_tile_count(&to->bitmap), run_tile, &step);
}

bool blur_run(
	struct blur_tools *tools, const struct blur *blur, struct sheet source, const struct sheet *result) {
	size_t used = tools->scratch.used;
	while (source.cell_size < result->cell_size) {
		struct sheet half = plan_half(blur, &source);
		if (!sheet_allocate(&half, &tools->scratch)) {
			return false;
		}
		run_step(tools, blur, &source, &half);
		source = half;
	}
	run_step(tools, blur, &source, result);
	tools->scratch.used = used;
	return true;
}
