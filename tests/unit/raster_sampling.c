// Each way of antialiasing, against exact pictures.
#include "support/decals.h"

enum { DECALS = 24 };

static struct picture render_sampled(
	struct raster_draw draw, int samples, bool supersamples, enum raster_resolve resolve) {
	struct raster_view view = view_of(&draw, 1, samples);
	view.supersamples = supersamples;
	view.resolve = resolve;
	rig_describe("%d samples, supersampled %d, filter %d", samples, supersamples, resolve);
	return render_view(&view);
}

static struct raster_draw decals_draw(const struct decal *decals) {
	return draw_of(shape_mesh(decals_shape(decals, DECALS), COLORS), rig_material(WHITE, 1));
}

static void samples_are_at_the_standard_positions(void **state) {
	for (int i = 0; i < 12; i++) {
		int samples = 1 << i % 4;
		bool blended = i / 4 == 1;
		const struct decal *decals = decals_random(DECALS, MIDDLE, 70, i < 8 ? 60 : 2, blended ? 0.5f : 1);
		struct picture expected = (blended ? decals_paint : decals_paint_backwards)(decals, DECALS, samples);
		for (int supersamples = 0; supersamples < 2; supersamples++) {
			assert_picture(
				render_sampled(decals_draw(decals), samples, supersamples, RASTER_RESOLVE_BOX), expected, 2);
		}
	}
}

// Of the samples of a pixel, those to the left of `border`, in sixteenths.
static double share_left_of(int border, int samples) {
	double share = 0;
	for (int i = 0; i < samples; i++) {
		share += (sample_position(samples, i)[0] < border) / (double)samples;
	}
	return share;
}

static void depth_is_compared_at_each_sample(void **state) {
	// The second rectangle leans, so that it comes through the first at x = 70.3.
	struct shape leaning = shape_rectangle(0, 0, WIDTH, HEIGHT, 2);
	for (size_t i = 0; i < leaning.count; i++) {
		float *position = leaning.vertices[i].position;
		position[2] += (position[0] - vertex_at_pixel(70.3, 0, 2).position[0]) / 8;
	}
	struct raster_draw draws[] = { rectangle_draw(
									   (struct raster_rect){ 0, 0, WIDTH, HEIGHT }, 2, rig_material(RED, 1)),
		draw_of(shape_mesh(leaning, 0), rig_material(BLACK, 1)) };
	for (int samples = 1; samples <= 8; samples *= 2) {
		uint32_t expected = color_pack((double[]){ share_left_of(5, samples), 0, 0 });
		assert_pixel(render_draws(draws, 2, samples), 70, 60, expected, 1);
	}
}

static void only_supersampling_shades_each_sample(void **state) {
	static const uint8_t white_and_black[] = { 255, 255, 255, 255, 0, 0, 0, 255 };
	struct raster_material *material = rig_material(WHITE, 1);
	material->texture =
		rig_texture(&(struct raster_texture_data){ 2, 1, white_and_black, .filter = RASTER_FILTER_NEAREST });
	// The texels meet at x = 63.76.
	struct raster_draw draw =
		draw_of(shape_mesh(shape_rectangle(13.76, 0, 113.76, HEIGHT, 1), UVS), material);
	for (int samples = 2; samples <= 8; samples *= 2) {
		double share = share_left_of(13, samples);
		assert_pixel(render_sampled(draw, samples, false, RASTER_RESOLVE_BOX), 63, 60, WHITE, 0);
		assert_pixel(render_sampled(draw, samples, true, RASTER_RESOLVE_BOX), 63, 60,
			color_pack((double[]){ share, share, share }), 1);
	}
}

// The share of a tent of radius 1 that is left of x.
static double tent_up_to(double x) {
	x = CLAMP(x, -1, 1);
	return x < 0 ? (1 + x) * (1 + x) / 2 : 1 - (1 - x) * (1 - x) / 2;
}

static void a_tent_weighs_an_edge_as_its_integral_does(void **state) {
	for (int i = 0; i < 16; i++) {
		double low = TILE - 1 + i / 8.0, high = 2 * TILE + 1 - i / 8.0;
		struct raster_draw draw =
			draw_of(shape_mesh(shape_rectangle(low, low, high, high, 1), 0), rig_material(RED, 1));
		struct picture picture = render_sampled(draw, 1 << i % 4, i / 4 % 2, RASTER_RESOLVE_TENT);
		for (int place = TILE - 4; place < HEIGHT; place++) {
			uint32_t expected = color_pack(
				(double[]){ tent_up_to(high - place - 0.5) - tent_up_to(low - place - 0.5), 0, 0 });
			assert_pixel(picture, place, 100, expected, 20);
			assert_pixel(picture, 100, place, expected, 20);
		}
	}
}

static void a_tent_has_no_seams_between_tiles(void **state) {
	enum { STEP = 5 };
	for (int i = 0; i < 6; i++) {
		struct decal *decals = decals_random(DECALS, MIDDLE, 70, i % 2 ? 90 : 4, 1);
		struct picture before = render_sampled(decals_draw(decals), 4, false, RASTER_RESOLVE_TENT);
		for (int k = 0; k < 3 * DECALS; k++) {
			decals[k / 3].corners[k % 3].x += STEP * SUBPIXELS;
			decals[k / 3].corners[k % 3].y += STEP * SUBPIXELS;
		}
		struct picture expected = picture_create(WIDTH, HEIGHT, UNKNOWN);
		for (int k = 0; k < (WIDTH - STEP) * (HEIGHT - STEP); k++) {
			int x = k % (WIDTH - STEP), y = k / (WIDTH - STEP);
			*picture_at(expected, x + STEP, y + STEP) = *picture_at(before, x, y);
		}
		assert_picture(render_sampled(decals_draw(decals), 4, false, RASTER_RESOLVE_TENT), expected, 0);
	}
}

int main(void) {
	const struct CMUnitTest tests[] = {
		RIG_TEST(samples_are_at_the_standard_positions),
		RIG_TEST(depth_is_compared_at_each_sample),
		RIG_TEST(only_supersampling_shades_each_sample),
		RIG_TEST(a_tent_weighs_an_edge_as_its_integral_does),
		RIG_TEST(a_tent_has_no_seams_between_tiles),
	};
	return RIG_RUN(tests);
}
