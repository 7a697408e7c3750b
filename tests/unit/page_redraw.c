// After any updates, a picture that is partly redrawn equals one drawn whole by a scene that has never drawn.
#include <errno.h>

#include "random_page.h"

enum { STORIES = 16, STEPS = 30, LAYERS = 3, MAX_BUFFERS = 3 };

struct buffer {
	struct raster_surface surface;
	unsigned drawn; // the number of the counted draw that it holds, or 0
};

struct story {
	int seed, step;
	struct stage stage;
	struct random_page pages[LAYERS];
	json_t *log; // of [time, params]
	uint64_t time_ns;
	struct buffer buffers[MAX_BUFFERS];
	int buffer_count;
	unsigned draws;
	struct raster_surface shown; // what the last counted draw gave
	uint64_t still_from_ns, still_until_ns; // as the frame promised
};

static int partial_draws;

static void send_to_layer(struct story *story, int layer, json_t *params) {
	json_object_set_new(params, "layer", json_sprintf("%d", layer));
	if (stage_try(&story->stage, story->time_ns, params)) {
		json_array_append_new(story->log, json_pack("[IO]", (json_int_t)story->time_ns, params));
		story->still_until_ns = 0;
	} else if (!strstr(story->stage.error.text.message, "itself") &&
		!strstr(story->stage.error.path, "/part")) {
		fail_msg("seed %d: %s", story->seed, story->stage.error.text.message);
	}
	json_decref(params);
}

static void change_something(struct story *story) {
	int layer = random_one_in(2) ? 0 : random_int(0, LAYERS - 1);
	struct random_page *page = &story->pages[layer];
	if (page->count > 0 && !random_one_in(30)) {
		send_to_layer(story, layer, random_update(page));
	} else if (layer == 0 || random_one_in(3)) {
		send_to_layer(story, layer, random_scene(page));
	}
}

static struct raster_surface draw_afresh(const struct story *story, struct frame_job job) {
	struct stage fresh = stage_create();
	for (size_t i = 0; i < json_array_size(story->log); i++) {
		const json_t *entry = json_array_get(story->log, i);
		stage_send(&fresh, json_integer_value(json_array_get(entry, 0)), json_array_get(entry, 1));
	}
	struct frame_job whole = { .time_ns = job.time_ns,
		.surface = surface_create(job.surface.width, job.surface.height) };
	assert_int_equal(frame_draw(fresh.frame, &whole), 0);
	stage_destroy(&fresh);
	return whole.surface;
}

static bool is_damaged(const struct frame_damage *damage, int x, int y) {
	for (size_t i = 0; damage && i < damage->count; i++) {
		struct raster_rect rect = damage->rects[i];
		if (x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height) {
			return true;
		}
	}
	return false;
}

static void assert_same(const struct story *story, struct raster_surface actual,
	struct raster_surface expected, const struct frame_damage *except) {
	for (int y = 0; y < actual.height; y++) {
		for (int x = 0; x < actual.width; x++) {
			if (surface_pixel(actual, x, y) != surface_pixel(expected, x, y) && !is_damaged(except, x, y)) {
				fail_msg("seed %d, step %d: pixel %d, %d is %06x, not %06x%s", story->seed, story->step, x, y,
					surface_pixel(actual, x, y), surface_pixel(expected, x, y), except ? " as it was" : "");
			}
		}
	}
}

static void resize_buffers(struct story *story, int width, int height) {
	for (int i = 0; i < story->buffer_count; i++) {
		free(story->buffers[i].surface.pixels);
		story->buffers[i] = (struct buffer){ .surface = surface_create(width, height) };
	}
	free(story->shown.pixels);
	story->shown = surface_create(width, height);
	story->still_until_ns = 0;
}

static void take_screenshot(struct story *story) {
	struct frame_job job = { .time_ns = story->time_ns + MILLISECONDS(random_int(0, 500)) };
	job.surface = surface_create(story->shown.width + random_one_in(4), story->shown.height);
	assert_int_equal(frame_draw(story->stage.frame, &job), 0);
	struct raster_surface expected = draw_afresh(story, job);
	assert_same(story, job.surface, expected, NULL);
	free(job.surface.pixels);
	free(expected.pixels);
}

static void check_counted_draw(struct story *story, const struct frame_job *job) {
	struct raster_surface expected = draw_afresh(story, *job);
	assert_same(story, job->surface, expected, NULL);
	bool was_to_be_still = story->still_from_ns <= job->time_ns && job->time_ns < story->still_until_ns;
	assert_same(story, expected, story->shown, was_to_be_still ? &(struct frame_damage){ 0 } : job->damage);
	free(story->shown.pixels);
	story->shown = expected;

	const struct frame *frame = story->stage.frame;
	story->still_from_ns = job->time_ns;
	story->still_until_ns = frame_is_animating(frame) ? 0 : frame_next_change_ns(frame);
	int tiles = howmany(expected.width, RASTER_TILE_SIZE) * howmany(expected.height, RASTER_TILE_SIZE);
	partial_draws += job->damage->tiles_drawn > 0 && (int)job->damage->tiles_drawn < tiles * 3 / 4;
}

static void draw_counted(struct story *story) {
	struct buffer *buffer = &story->buffers[random_int(0, story->buffer_count - 1)];
	atomic_bool cancel = random_one_in(12);
	const struct frame_job job = {
		.time_ns = story->time_ns,
		.surface = buffer->surface,
		.age = buffer->drawn > 0 ? story->draws + 1 - buffer->drawn : FRAME_AGE_UNKNOWN,
		.damage = &(struct frame_damage){ 0 },
		.cancel = &cancel,
	};
	int status = frame_draw(story->stage.frame, &job);
	if (status == 0) {
		buffer->drawn = ++story->draws;
		check_counted_draw(story, &job);
	} else {
		assert_true(cancel && status == -ECANCELED);
	}
}

static void take_step(struct story *story) {
	story->time_ns += MILLISECONDS(random_int(0, 250));
	if (random_one_in(15)) {
		story->time_ns -= MILLISECONDS(random_int(0, 1000));
	}
	for (int changes = random_int(0, 3); changes > 0; changes--) {
		change_something(story);
	}
	if (random_one_in(15)) {
		take_screenshot(story);
	}
	if (random_one_in(50)) {
		resize_buffers(story, random_int(300, 500), 390);
	}
	draw_counted(story);
}

static void tell(int seed) {
	random_seed(seed);
	struct story story = { .seed = seed,
		.stage = stage_create(),
		.log = json_array(),
		.time_ns = MILLISECONDS(100000),
		.buffer_count = random_int(2, MAX_BUFFERS) };
	resize_buffers(&story, 470, 400);
	send_to_layer(&story, 0, random_scene(&story.pages[0]));
	for (; story.step < STEPS; story.step++) {
		take_step(&story);
	}
	stage_destroy(&story.stage);
	json_decref(story.log);
	for (int i = 0; i < story.buffer_count; i++) {
		free(story.buffers[i].surface.pixels);
	}
	free(story.shown.pixels);
}

static int first_seed = 1, story_count = STORIES;

static void a_partial_redraw_equals_a_whole_one(void **state) {
	for (int i = 0; i < story_count; i++) {
		tell(first_seed + i);
	}
	assert_true(partial_draws > story_count * STEPS / 4);
}

// For a longer search: page_redraw FIRST-SEED COUNT
int main(int argc, char **argv) {
	if (argc == 3) {
		first_seed = (int)strtol(argv[1], NULL, 10);
		story_count = (int)strtol(argv[2], NULL, 10);
	}
	const struct CMUnitTest tests[] = { cmocka_unit_test(a_partial_redraw_equals_a_whole_one) };
	return cmocka_run_group_tests(tests, NULL, NULL);
}
