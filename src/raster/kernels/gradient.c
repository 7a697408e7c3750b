// Finds each pixel's place on the ramp, leaves it in the window as a float, and then turns it into a colour.
#include "raster/kernels/paint.h"

// A piece of the ramp, ready for every lane. Neighbouring pixels are nearly always on the same one.
struct piece {
	vf start, end, rate;
	struct channels from, change;
};

INLINE struct piece find_piece(const struct raster_ramp *ramp, float place) {
	const struct ramp_piece *piece = ramp->pieces;
	for (size_t count = ramp->count; count > 1; count -= count / 2) {
		piece += piece[count / 2].start <= place ? count / 2 : 0;
	}
	struct channels from = channels_unpack(vi_splat((int32_t)piece->from)),
					to = channels_unpack(vi_splat((int32_t)piece->to));
	return (struct piece){ vf_splat(piece->start), vf_splat(piece[1].start),
		vf_splat(piece->rate * FRACTION_ONE), from,
		{ to.blue_red - from.blue_red, to.green_alpha - from.green_alpha } };
}

INLINE vm piece_holds(const struct piece *piece, vf places) {
	return ~vf_less(places, piece->start) & vf_less(places, piece->end);
}

INLINE vi piece_colors(const struct piece *piece, vf places, bool is_opaque) {
	vs fraction = vs_twice(vi_round((places - piece->start) * piece->rate));
	struct channels color = { piece->from.blue_red + vs_scale(piece->change.blue_red, fraction),
		piece->from.green_alpha + vs_scale(piece->change.green_alpha, fraction) };
	return is_opaque ? channels_pack(color) : pixels_premultiply(channels_pack(color));
}

INLINE void color_as(const struct raster_ramp *ramp, struct window window, bool is_opaque) {
	struct piece piece = find_piece(ramp, 0);
	each_vector (x, y, window) {
		int32_t *pixels = window_at(&window, x, y);
		vf places = (vf)vi_load(pixels);
		vi colors = piece_colors(&piece, places, is_opaque);
		for (unsigned rest = vm_bits(piece_holds(&piece, places)) ^ ALL_LANES; __builtin_expect(rest, 0);) {
			float place;
			memcpy(&place, pixels + __builtin_ctz(rest), sizeof(place));
			piece = find_piece(ramp, place);
			vm held = piece_holds(&piece, places);
			colors = vi_select(held, piece_colors(&piece, places, is_opaque), colors);
			rest &= ~vm_bits(held);
		}
		vi_store(pixels, colors);
	}
}

static void color_places(const struct raster_ramp *ramp, struct window window) {
	if (ramp->is_opaque) {
		color_as(ramp, window, true);
	} else {
		color_as(ramp, window, false);
	}
}

INLINE vf spread_places(vf places, enum raster_spread spread) {
	places = vf_clamp(places, -RAMP_LIMIT, RAMP_LIMIT);
	if (spread == RASTER_SPREAD_PAD) {
		return places;
	}
	// The end of a repeat is still before the last stop.
	return vf_min(vf_fold(places, spread == RASTER_SPREAD_REFLECT), vf_splat(0x1.fffffep-1f));
}

// The point is on the circle at t where a * t^2 - 2 * b * t + c = 0.
INLINE vf radial_places(const struct gradient *gradient, vf x, vf y, bool is_cone) {
	struct point travel = gradient->travel;
	float radius = gradient->radius, growth = gradient->growth;
	float a = travel.x * travel.x + travel.y * travel.y - growth * growth;
	vf b = x * travel.x + (y * travel.y + radius * growth), c = x * x + (y * y - radius * radius);
	vf square = b * b - a * c, root = vf_sqrt(vf_max(square, vf_splat(0)));
	if (!is_cone) {
		return spread_places((b - growth * root) * (1 / a), gradient->spread);
	}
	// This way to the solutions stays precise as `a` nears 0, where one of them leaves for infinity.
	vf sum = b + vf_select(vf_less(b, vf_splat(0)), -root, root), best = vf_splat(-RAMP_LIMIT);
	vf solutions[2] = { sum * (1 / a), c / sum };
	unrolled (i, 2) {
		vf t = solutions[i];
		vm is_better = vf_less(best, t) & vf_less(t, vf_splat(INFINITY));
		best = vf_select(is_better & ~vf_less(radius + t * growth, vf_splat(0)), t, best);
	}
	vm exists = vf_less(vf_splat(-RAMP_LIMIT), best) & ~vf_less(square, vf_splat(0));
	return vf_select(exists, spread_places(best, gradient->spread), vf_splat(RAMP_NOWHERE));
}

INLINE void fill_radial(struct gradient gradient, struct window window, bool is_cone) {
	const struct matrix *map = &gradient.from_surface;
	float left = (float)window_origin_x(&window, map), top = (float)window_origin_y(&window, map);
	float a = (float)map->a, b = (float)map->b, c = (float)map->c, d = (float)map->d;
	for (int x = window.area.left; x < window.area.right; x += LANES) {
		vf across = left + a * count_from(x), down = top + b * count_from(x),
		   row = vf_splat((float)window.area.top);
		for (int y = window.area.top; y < window.area.bottom; y++, row += 1) {
			vf places = radial_places(&gradient, across + c * row, down + d * row, is_cone);
			vi_store(window_at(&window, x, y), (vi)places);
		}
	}
	color_places(gradient.ramp, window);
}

// Pixel (x, y) of the window is at `origin` + x * `across` + y * `down`.
static void fill_slope(
	const struct gradient *gradient, struct window window, float origin, float across, float down) {
	enum raster_spread spread = gradient->spread;
	for (int x = window.area.left; x < window.area.right; x += LANES) {
		vf top = origin + across * count_from(x), row = vf_splat((float)window.area.top);
		for (int y = window.area.top; y < window.area.bottom; y++, row += 1) {
			vi_store(window_at(&window, x, y), (vi)spread_places(top + down * row, spread));
		}
	}
	color_places(gradient->ramp, window);
}

static void fill_linear(const struct gradient *gradient, struct window window) {
	double start = window_origin_x(&window, &gradient->from_surface);
	float origin = (float)(gradient->spread == RASTER_SPREAD_PAD ? start : start - 2 * floor(start / 2));
	float across = (float)gradient->from_surface.a, down = (float)gradient->from_surface.c;
	// An upright gradient has only a line of colours.
	ALIGNED int32_t line[TILE_SIZE];
	struct area area = window.area;
	if (across == 0) {
		fill_slope(
			gradient, window_open((struct area){ area.top, 0, area.bottom, 1 }, line, 0), origin, down, 0);
		for (int y = area.top; y < area.bottom; y++) {
			window_fill_row(&window, y, vi_splat(line[y]));
		}
	} else if (down == 0) {
		fill_slope(
			gradient, window_open((struct area){ area.left, 0, area.right, 1 }, line, 0), origin, across, 0);
		window_copy(&window, line + area.left, 0);
	} else {
		fill_slope(gradient, window, origin, across, down);
	}
}

void gradient_fill(const struct brush *brush, struct window window) {
	if (brush->kind == BRUSH_LINEAR) {
		fill_linear(&brush->gradient, window);
	} else if (brush->kind == BRUSH_RADIAL) {
		fill_radial(brush->gradient, window, false);
	} else {
		fill_radial(brush->gradient, window, true);
	}
}
