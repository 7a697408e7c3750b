// A scene with a real frame and surface behind it. The Makefile puts a few made-up files in the decoder's
// place.
#pragma once

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/util.h"
#include "decode/decode.h"
#include "frame/frame.h"
#include "scene/scene.h"
#include "support/check.h"

#define JSON(...) #__VA_ARGS__
#define MILLISECONDS(count) ((uint64_t)(count)*1000000)
#define PAGE_TEST(name) cmocka_unit_test_setup_teardown(name, page_test_start, page_test_stop)

#define RED 255, 0, 0, 255
#define GREEN 0, 255, 0, 255
#define BLUE 0, 0, 255, 255

// The formatter would take JSON for C.
// clang-format off
static const struct {
	const char *name;
	struct decoded_file file;
} made_up_files[] = {
	{ "wide", { 2, 1, 1, (const uint8_t[]){ RED, BLUE }, (const uint32_t[]){ 1 }, .plays = 0 } },
	{ "glass", { 1, 2, 1, (const uint8_t[]){ GREEN, 9, 99, 199, 100 }, (const uint32_t[]){ 1 }, .plays = 0 } },
	{ "loop", { 1, 1, 3, (const uint8_t[]){ RED, GREEN, BLUE }, (const uint32_t[]){ 100, 200, 300 }, .plays = 0 } },
	{ "twice", { 1, 1, 2, (const uint8_t[]){ RED, GREEN }, (const uint32_t[]){ 100, 100 }, .plays = 2 } },
	{ "plan", { .drawing = JSON({"size": [20, 10], "children": [
		{"type": "path", "id": "part", "d": "M-5 0H10V10H-5z", "fill": "red"},
		{"type": "use", "node": "part", "position": [15, 5], "opacity": 0.5}]}) } },
	{ "badge", { .drawing = JSON({"size": [9, 9], "children": [
		{"type": "path", "id": "part", "d": "M0 9L4 0L9 9z"}]}) } },
};
// clang-format on

// NOLINTBEGIN(bugprone-reserved-identifier, misc-definitions-in-headers)
bool __wrap_decode_file(const void *name, size_t size, const atomic_bool *cancel, struct decoded_file *file,
	struct error *error) {
	for (size_t i = 0; i < LENGTH(made_up_files); i++) {
		if (strcmp(name, made_up_files[i].name) == 0) {
			*file = made_up_files[i].file;
			file->drawing_size = file->drawing ? strlen(file->drawing) : 0;
			return true;
		}
	}
	return error_set(error, "no such file");
}

void __wrap_decoded_file_finish(struct decoded_file *file) {
}
// NOLINTEND(bugprone-reserved-identifier, misc-definitions-in-headers)

static inline bool open_name(void *context, const char *src, struct scene_bytes *bytes, struct error *error) {
	*bytes = (struct scene_bytes){ .data = src, .size = strlen(src) + 1 };
	return true;
}

static inline void close_name(void *context, struct scene_bytes *bytes) {
}

struct stage {
	struct scene *scene;
	struct frame *frame;
	struct scene_error error;
};

static inline struct stage stage_create(void) {
	struct stage stage = { .scene = scene_create() };
	assert_non_null(stage.scene);
	stage.frame = frame_create(stage.scene, &stage.error.text);
	assert_non_null(stage.frame);
	return stage;
}

static inline void stage_destroy(struct stage *stage) {
	frame_destroy(stage->frame);
	scene_destroy(stage->scene);
}

// Returns false if the transaction is refused.
static inline bool stage_commit(
	struct stage *stage, uint64_t time_ns, struct scene_transaction *transaction) {
	static const struct scene_resolver names = { open_name, close_name, NULL, NULL };
	if (!scene_transaction_prepare(transaction, &names, NULL, &stage->error)) {
		scene_transaction_destroy(transaction);
		return false;
	}
	assert_int_equal(scene_transaction_commit(transaction), SCENE_COMMITTED);
	frame_update(stage->frame, time_ns);
	return true;
}

// `params` are those of a scene.set, a node.update or a resource.update.
static inline bool stage_try(struct stage *stage, uint64_t time_ns, json_t *params) {
	enum scene_method update = json_object_get(params, "nodes") ? SCENE_NODE_UPDATE : SCENE_RESOURCE_UPDATE;
	struct scene_transaction *transaction = scene_transaction_create(stage->scene);
	assert_true(
		scene_transaction_add(transaction, json_object_get(params, "scene") ? SCENE_SET : update, params));
	return stage_commit(stage, time_ns, transaction);
}

static inline void stage_send(struct stage *stage, uint64_t time_ns, json_t *params) {
	if (!stage_try(stage, time_ns, params)) {
		fail_msg("%s", stage->error.text.message);
	}
}

static inline json_t *parse_json(const char *text) {
	json_error_t error;
	json_t *json = json_loads(text, JSON_DECODE_ANY, &error);
	if (!json) {
		fail_msg("%s in %s", error.text, text);
	}
	return json;
}

static inline struct raster_surface surface_create(int width, int height) {
	struct raster_surface surface = { .pixels = calloc((size_t)width * height, 4),
		.width = width,
		.height = height,
		.pitch = (size_t)width * 4 };
	assert_non_null(surface.pixels);
	return surface;
}

static inline uint32_t surface_pixel(struct raster_surface surface, int x, int y) {
	return ((const uint32_t *)surface.pixels)[y * surface.width + x] & 0xffffff;
}

// For tests with one scene and one buffer.
static struct {
	struct stage stage;
	struct raster_surface surface;
	uint64_t time_ns;
	struct frame_stats stats; // of the last draw, like the next
	struct frame_damage damage;
} screen;

static inline void resize(int width, int height) {
	free(screen.surface.pixels);
	screen.surface = surface_create(width, height);
}

static inline int page_test_start(void **state) {
	memset(&screen, 0, sizeof(screen));
	screen.stage = stage_create();
	resize(256, 192);
	return 0;
}

static inline int page_test_stop(void **state) {
	stage_destroy(&screen.stage);
	free(screen.surface.pixels);
	return 0;
}

static inline int try_draw(unsigned age) {
	screen.stats = (struct frame_stats){ 0 };
	return frame_draw(screen.stage.frame,
		&(struct frame_job){ .time_ns = screen.time_ns,
			.surface = screen.surface,
			.age = age,
			.damage = &screen.damage,
			.stats = &screen.stats });
}

static inline void draw_at(int milliseconds) {
	screen.time_ns = MILLISECONDS(milliseconds);
	assert_int_equal(try_draw(1), 0);
}

// Takes over `params`, and draws the result.
static inline void show_json(json_t *params) {
	stage_send(&screen.stage, screen.time_ns, params);
	json_decref(params);
	assert_int_equal(try_draw(1), 0);
}

#define show(...) show_json(parse_json(#__VA_ARGS__))
#define show_nodes(...) show_json(parse_json("{\"scene\": {\"children\": [" #__VA_ARGS__ "]}}"))
#define update(...) show_json(parse_json("{\"nodes\": {" #__VA_ARGS__ "}}"))
