// The states of the back buffer and the count of missed vblanks, which all back ends share.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>

#include "base/clock.h"
#include "display/backend.h"
#include "display/headless.h"
#include "display/modes.h"

static const uint64_t period = DISPLAY_DEFAULT_REFRESH_NS;

static struct fixture {
	sd_event *loop;
	struct display *display;
	struct display_listener listener;
	struct display_frame frame;
	struct display_flip flip;
	struct display_damage damage;
	int shown, lost;
	bool animating;
} the;

static void present(void) {
	assert_true(display_acquire(the.display, &the.frame));
	display_present(the.display, NULL, 0);
}

static void on_shown(void *context, const struct display_flip *flip) {
	(void)context;
	the.flip = *flip;
	the.shown++;
	if (the.animating) {
		present();
	}
}

static void on_lost(void *context, const struct error *why) {
	(void)context, (void)why;
	the.lost++;
}

static struct display *create(int width, int height, struct error *error) {
	return headless_create(
		the.loop, &(struct display_settings){ .mode = { .width = width, .height = height } }, error);
}

static int set_up(void **state) {
	(void)state;
	the = (struct fixture){ .listener = { on_shown, on_lost, NULL } };
	assert_true(sd_event_new(&the.loop) >= 0);
	struct error error;
	the.display = create(1366, 3, &error);
	assert_non_null(the.display);
	display_listen(the.display, &the.listener);
	return 0;
}

static int tear_down(void **state) {
	(void)state;
	display_destroy(the.display);
	sd_event_unref(the.loop);
	return 0;
}

static void wait_until_shown(void) {
	for (int before = the.shown; the.shown == before;) {
		assert_true(sd_event_run(the.loop, UINT64_MAX) >= 0);
	}
}

static void buffers_alternate_and_are_aligned(void **state) {
	(void)state;
	void *pixels[3];
	for (int i = 0; i < 3; i++) {
		present();
		struct raster_surface surface = the.frame.surface;
		assert_int_equal((uintptr_t)surface.pixels % 64, 0);
		assert_int_equal(surface.pitch, 5504);
		memset(surface.pixels, 0xff, surface.pitch * surface.height);
		pixels[i] = surface.pixels;
		wait_until_shown();
	}
	assert_ptr_not_equal(pixels[0], pixels[1]);
	assert_ptr_equal(pixels[0], pixels[2]);
}

static void one_frame_is_out_at_a_time(void **state) {
	(void)state;
	struct display_frame first;
	assert_true(display_acquire(the.display, &first));
	assert_false(display_acquire(the.display, &the.frame));
	display_release(the.display);
	present();
	assert_ptr_equal(the.frame.surface.pixels, first.surface.pixels);
	assert_false(display_acquire(the.display, &the.frame));
	assert_int_equal(the.shown, 0);
}

static void frames_show_on_whole_periods_and_never_early(void **state) {
	(void)state;
	present();
	wait_until_shown();
	for (int i = 0; i < 5; i++) {
		uint64_t previous_ns = the.flip.time_ns;
		present();
		wait_until_shown();
		assert_true(the.frame.due_ns > previous_ns);
		assert_in_range(the.flip.time_ns, the.frame.due_ns, clock_now_ns());
		assert_int_equal((the.flip.time_ns - previous_ns) % period, 0);
	}
}

static void an_idle_display_does_not_wake_the_loop(void **state) {
	(void)state;
	present();
	wait_until_shown();
	assert_int_equal(sd_event_run(the.loop, 4 * period / 1000), 0);
}

static void an_animation_misses_the_vblanks_between_its_flips(void **state) {
	(void)state;
	the.animating = true;
	present();
	wait_until_shown();
	const uint64_t jitter = period / 10;
	for (uint64_t missed = 0; missed < 4; missed++) {
		display_flipped(the.display, the.flip.time_ns + (missed + 1) * period + jitter);
		assert_int_equal(the.flip.missed_vblanks, missed);
		display_flipped(the.display, the.flip.time_ns + (missed + 1) * period - jitter);
		assert_int_equal(the.flip.missed_vblanks, missed);
	}
}

static void a_frame_after_a_pause_has_one_period_to_spare(void **state) {
	(void)state;
	const uint32_t missed[] = { 0, 0, 1, 2 };
	for (uint64_t late = 0; late < 4; late++) {
		the.display->flip_ns = clock_now_ns() - 100 * period;
		present();
		display_flipped(the.display, the.frame.due_ns + late * period);
		assert_int_equal(the.flip.missed_vblanks, missed[late]);
	}
}

static void a_display_may_be_lost_while_a_frame_is_drawn(void **state) {
	(void)state;
	assert_true(display_acquire(the.display, &the.frame));
	display_lose(the.display, &(struct error){ "unplugged" });
	display_present(the.display, NULL, 0);
	assert_int_equal(sd_event_run(the.loop, 2 * period / 1000), 0);
	assert_false(display_acquire(the.display, &the.frame));
	assert_int_equal(the.lost, 1);
	assert_int_equal(the.shown, 0);
}

static unsigned age_of_next_buffer(void) {
	present();
	wait_until_shown();
	return the.frame.age;
}

static void a_buffer_has_an_age_only_while_it_holds_a_whole_frame(void **state) {
	(void)state;
	assert_int_equal(age_of_next_buffer(), 0);
	assert_int_equal(age_of_next_buffer(), 0);
	assert_int_equal(age_of_next_buffer(), 2);
	assert_true(display_acquire(the.display, &the.frame));
	display_release(the.display);
	assert_int_equal(age_of_next_buffer(), 0);
	assert_int_equal(age_of_next_buffer(), 2);
	assert_int_equal(age_of_next_buffer(), 2);
}

static void note_damage(struct display *display, int buffer, const struct display_damage *damage) {
	the.damage = *damage;
	display_flipped(display, 0);
}

// Returns the sum of the widths that the back end is given, which is 0 for the whole screen.
static int damage_after(const struct raster_rect *changes, size_t count) {
	const struct display_backend *backend = the.display->backend;
	the.display->backend = &(struct display_backend){ .present = note_damage };
	assert_true(display_acquire(the.display, &the.frame));
	display_present(the.display, changes, count);
	the.display->backend = backend;
	int sum = 0;
	for (size_t i = 0; i < the.damage.count; i++) {
		sum += the.damage.rects[i].width;
	}
	return sum;
}

static void damage_covers_all_that_changed_since_the_buffer_was_shown(void **state) {
	(void)state;
	const struct raster_rect changes[] = { { .width = 10 }, { .width = 20 }, { .width = 400 } };
	assert_int_equal(damage_after(changes, 1), 0);
	assert_int_equal(damage_after(changes, 2), 0);
	assert_int_equal(damage_after(changes + 2, 1), 430);
	assert_int_equal(damage_after(changes, 0), 400);
	assert_int_equal(damage_after(changes, 0), 1);
	assert_int_equal(damage_after(NULL, 0), 0);
	assert_int_equal(damage_after(changes, 1), 0);
	assert_int_equal(damage_after(changes, 1), 20);
}

static void impossible_sizes_are_refused(void **state) {
	(void)state;
	struct error error;
	assert_null(create(0, 10, &error));
	assert_string_equal(error.message, "a display cannot be 0x10: each side must be from 1 to 8192");
	assert_null(create(10, 8193, &error));
	assert_string_equal(error.message, "a display cannot be 10x8193: each side must be from 1 to 8192");
}

static void the_period_comes_from_the_mode_if_it_is_believable(void **state) {
	(void)state;
	drmModeModeInfo mode = { .clock = 148500, .htotal = 2640, .vtotal = 1125 };
	assert_int_equal(mode_refresh_ns(&mode), 20000000);
	mode.clock /= 2;
	mode.flags = DRM_MODE_FLAG_INTERLACE;
	assert_int_equal(mode_refresh_ns(&mode), 20000000);
	mode = (drmModeModeInfo){ .clock = 1, .htotal = 320, .vtotal = 240 };
	assert_int_equal(mode_refresh_ns(&mode), period);
	mode.clock = 0;
	assert_int_equal(mode_refresh_ns(&mode), period);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
	const struct CMUnitTest tests[] = {
		TEST(buffers_alternate_and_are_aligned),
		TEST(one_frame_is_out_at_a_time),
		TEST(frames_show_on_whole_periods_and_never_early),
		TEST(an_idle_display_does_not_wake_the_loop),
		TEST(an_animation_misses_the_vblanks_between_its_flips),
		TEST(a_frame_after_a_pause_has_one_period_to_spare),
		TEST(a_display_may_be_lost_while_a_frame_is_drawn),
		TEST(a_buffer_has_an_age_only_while_it_holds_a_whole_frame),
		TEST(damage_covers_all_that_changed_since_the_buffer_was_shown),
		TEST(impossible_sizes_are_refused),
		TEST(the_period_comes_from_the_mode_if_it_is_believable),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
