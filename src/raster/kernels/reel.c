// Samples a video as an image, by converting just the part of it that a tile shows.
#include "raster/kernels/paint.h"
#include "raster/kernels/video.h"

enum {
	SCRATCH_PIXELS = 1 << 15,
	BOXES_PER_PIXEL = 4, // at the least, or the filter could not hide their edges
};

struct reel {
	const struct raster_video *video;
	struct sampler sampler;
	int box[2]; // the pixels of the video, across and down, that make one of the sampler's source
	struct area wanted;
	int32_t *tile;
	int32_t *scratch;
};

static int pixel_at(double position, int size) {
	return position > 0 ? (int)MIN(position, size - 1) : 0;
}

// The pixels of the video that an area of the surface takes.
static struct area find_source(const struct sampler *sampler, struct area area) {
	const struct matrix *map = &sampler->to_source;
	double x = (area.left + area.right) / 2.0, y = (area.top + area.bottom) / 2.0;
	double width = x - area.left - 0.5, height = y - area.top - 0.5;
	double middle_x = map->a * x + map->c * y + map->e, middle_y = map->b * x + map->d * y + map->f;
	double across = fabs(map->a) * width + fabs(map->c) * height + sampler->across.radius;
	double down = fabs(map->b) * width + fabs(map->d) * height + sampler->down.radius;
	return (struct area){ pixel_at(middle_x - across, sampler->source.width) & ~1,
		pixel_at(middle_y - down, sampler->source.height),
		pixel_at(middle_x + across, sampler->source.width) + 1,
		pixel_at(middle_y + down, sampler->source.height) + 1 };
}

static void convert(const struct reel *reel, struct area source, int stride) {
	if (reel->box[0] * reel->box[1] > 1) {
		video_reduce(reel->video, reel->box, source, reel->scratch, stride);
	} else {
		video_convert(reel->video, source, reel->scratch, stride);
	}
}

static void sample_part(const struct reel *reel, struct area source, int stride, struct area area) {
	convert(reel, source, stride);
	struct sampler part = reel->sampler;
	part.source =
		(struct bitmap){ reel->scratch, source.right - source.left, source.bottom - source.top, stride };
	part.to_source.e -= source.left;
	part.to_source.f -= source.top;
	part.edge = EDGE_PAD;
	sampler_fill(&part, area, reel->tile);
}

// For a video that is shrunk too far for any filter.
static void pick_pixels(const struct reel *reel, struct area area) {
	const struct matrix *map = &reel->sampler.to_source;
	const struct bitmap *source = &reel->sampler.source;
	for (int x = area.left; x < area.right; x++) {
		int left = pixel_at(map->a * (x + 0.5) + map->c * (area.top + 0.5) + map->e, source->width);
		int top = pixel_at(map->b * (x + 0.5) + map->d * (area.top + 0.5) + map->f, source->height);
		convert(reel, (struct area){ left & ~1, top, left + 1, top + 1 }, 0);
		reel->tile[(area.top & (TILE_SIZE - 1)) * TILE_SIZE + (x & (TILE_SIZE - 1))] =
			reel->scratch[left & 1];
	}
}

// Halves a piece of the tile until its source fits the scratch. The pieces do not depend on what is wanted,
// so neither do the pixels.
// NOLINTNEXTLINE(misc-no-recursion): a tile can be halved only so often.
static void fill_piece(const struct reel *reel, struct area piece) {
	struct area area = area_intersect(piece, reel->wanted), source = find_source(&reel->sampler, piece);
	int width = piece.right - piece.left, height = piece.bottom - piece.top;
	int stride = roundup(source.right - source.left, VIDEO_RUN);
	if (area_is_empty(area)) {
		return;
	}
	if (stride * (source.bottom - source.top) <= SCRATCH_PIXELS) {
		sample_part(reel, source, stride, area);
	} else if (width > MAX(height, LANES)) {
		fill_piece(reel, (struct area){ piece.left, piece.top, piece.left + width / 2, piece.bottom });
		fill_piece(reel, (struct area){ piece.left + width / 2, piece.top, piece.right, piece.bottom });
	} else if (height > 1) {
		fill_piece(reel, (struct area){ piece.left, piece.top, piece.right, piece.top + height / 2 });
		fill_piece(reel, (struct area){ piece.left, piece.top + height / 2, piece.right, piece.bottom });
	} else {
		pick_pixels(reel, area);
	}
}

// Returns false unless the tile can take the video's own pixels, one for one.
static bool convert_in_place(const struct reel *reel) {
	struct window window = window_open(reel->wanted, reel->tile, TILE_SIZE);
	struct area source;
	if (window.area.right - window.area.left < TILE_SIZE ||
		!sampler_is_aligned(&reel->sampler, reel->wanted, &window, &source) || source.left < 0 ||
		source.left & 1) {
		return false;
	}
	source.right = MIN(source.right, reel->video->width);
	video_convert(reel->video, source, window_at(&window, 0, window.area.top), TILE_SIZE);
	return true;
}

// Returns the side of a box along an axis that is shrunk further than a filter reaches, and else 1.
static int choose_box(double step, int *size, struct filter *filter) {
	if (filter->kind != FILTER_KIND_TENT || !(step > MAX_FILTER_RADIUS)) {
		return 1;
	}
	const int side = (int)MIN(step / BOXES_PER_PIXEL, VIDEO_MAX_BOX);
	*size = howmany(*size, side);
	*filter = filter_of(FILTER_KIND_TENT, step / side);
	return side;
}

static void reduce_source(struct reel *reel) {
	struct sampler *sampler = &reel->sampler;
	const struct matrix map = sampler->to_source;
	reel->box[0] = choose_box(hypot(map.a, map.c), &sampler->source.width, &sampler->across);
	reel->box[1] = choose_box(hypot(map.b, map.d), &sampler->source.height, &sampler->down);
	sampler->to_source =
		matrix_multiply((struct matrix){ .a = 1.0 / reel->box[0], .d = 1.0 / reel->box[1] }, map);
}

void reel_fill(
	const struct raster_video *video, const struct sampler *sampler, struct area area, int32_t *tile) {
	ALIGNED int32_t scratch[LINE_TEXELS + SCRATCH_PIXELS + LINE_TEXELS];
	struct reel reel = { video, *sampler, { 1, 1 }, area, tile, scratch + LINE_TEXELS };
	if (!convert_in_place(&reel)) {
		reduce_source(&reel);
		fill_piece(&reel, area_move(tile_area(0, 0), area.left & -TILE_SIZE, area.top & -TILE_SIZE));
	}
}
