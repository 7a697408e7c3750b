#include "support/rig.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/pool.h"

enum possession_kind { MEMORY, POOL, RASTER, MESH, IMAGE, RAMP, TEXTURE, PATH, MASK };

struct possession {
	enum possession_kind kind;
	void *object;
};

static struct {
	const char *isa;
	struct raster *raster;
	struct array possessions;
	char description[200];
} rig;

const struct raster_affine IDENTITY = { { { 1, 0, 0, 0 }, { 0, 1, 0, 0 }, { 0, 0, 1, 0 } } };

static void *keep(enum possession_kind kind, void *object) {
	struct possession *possession = array_push(&rig.possessions, sizeof(*possession));
	assert_non_null(object);
	assert_non_null(possession);
	*possession = (struct possession){ kind, object };
	return object;
}

static void release(struct possession possession) {
	switch (possession.kind) {
	case MEMORY:
		free(possession.object);
		break;
	case POOL:
		pool_destroy(possession.object);
		break;
	case RASTER:
		raster_destroy(possession.object);
		break;
	case MESH:
		raster_mesh_destroy(possession.object);
		break;
	case PATH:
		path_finish(possession.object);
		break;
	case MASK:
		raster_mask_destroy(possession.object);
		break;
	case IMAGE:
		raster_image_destroy(possession.object);
		break;
	case RAMP:
		raster_ramp_destroy(possession.object);
		break;
	case TEXTURE:
		raster_texture_destroy(possession.object);
		break;
	}
}

int rig_setup(void **state) {
	random_seed(1);
	rig.description[0] = '\0';
	rig.raster = rig_raster(2, rig.isa);
	return 0;
}

int rig_teardown(void **state) {
	const struct possession *possessions = rig.possessions.items;
	while (rig.possessions.count) {
		release(possessions[--rig.possessions.count]);
	}
	array_finish(&rig.possessions);
	return 0;
}

int rig_run(const struct CMUnitTest *tests, size_t count) {
	int failures = raster_isa_name(0) ? 0 : 1;
	for (size_t i = 0; (rig.isa = raster_isa_name(i)); i++) {
		print_message("%s\n", rig.isa);
		failures += _cmocka_run_group_tests(rig.isa, tests, count, NULL, NULL);
	}
	return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}

const char *rig_isa(void) {
	return rig.isa;
}

void rig_describe(const char *format, ...) {
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(rig.description, sizeof(rig.description), format, arguments);
	va_end(arguments);
}

void *rig_allocate(size_t count, size_t item_size) {
	return keep(MEMORY, calloc(MAX(count, 1), item_size));
}

void *rig_copy(const void *data, size_t size) {
	return memcpy(rig_allocate(1, size), data, size);
}

struct raster *rig_raster(int threads, const char *isa) {
	return keep(RASTER, raster_create(keep(POOL, pool_create(threads)), isa));
}

const struct raster_mesh *rig_mesh(const struct raster_mesh_data *data) {
	return keep(MESH, raster_mesh_create(data, NULL));
}

struct raster_mesh *rig_refit(
	const struct raster_mesh *mesh, const struct raster_mesh_data *data, const bool *changed) {
	return keep(MESH, changed ? raster_mesh_patch(mesh, data, changed) : raster_mesh_refit(mesh, data));
}

const struct raster_image *rig_image(int width, int height, const uint8_t *rgba) {
	return keep(IMAGE, raster_image_create(width, height, rgba));
}

const struct raster_ramp *rig_ramp(const struct raster_stop *stops, size_t count) {
	return keep(RAMP, raster_ramp_create(stops, count));
}

const struct raster_texture *rig_texture(const struct raster_texture_data *data) {
	return keep(TEXTURE, raster_texture_create(data));
}

struct path *rig_path(void) {
	return keep(PATH, rig_allocate(1, sizeof(struct path)));
}

const struct raster_mask *rig_mask(const struct path *path, struct raster_rect rect) {
	return keep(MASK, raster_mask_create(path, &MATRIX_IDENTITY, rect));
}

struct raster_material *rig_material(uint32_t color, float alpha) {
	struct raster_material material = {
		.diffuse[3] = alpha,
		.shininess = 32,
		.lighting = RASTER_LIGHTING_NONE,
		.cull = RASTER_CULL_NONE,
		.point_size = 1,
	};
	for (int c = 0; c < 3; c++) {
		material.diffuse[c] = material.ambient[c] = (float)color_channel(color, c);
	}
	return rig_copy(&material, sizeof(material));
}

const int *sample_position(int samples, int index) {
	static const int standard[][8][2] = {
		[1] = { { 8, 8 } },
		[2] = { { 12, 12 }, { 4, 4 } },
		[4] = { { 6, 2 }, { 14, 6 }, { 2, 10 }, { 10, 14 } },
		[8] = { { 9, 5 }, { 7, 11 }, { 13, 9 }, { 5, 3 }, { 3, 13 }, { 1, 7 }, { 11, 15 }, { 15, 1 } },
	};
	return standard[samples][index];
}

struct raster_draw draw_of(const struct raster_mesh *mesh, const struct raster_material *material) {
	return (struct raster_draw){ .mesh = mesh, .material = material, .to_world = IDENTITY, .opacity = 1 };
}

struct raster_view view_of(const struct raster_draw *draws, size_t count, int samples) {
	return (struct raster_view){
		.samples = samples,
		.opacity = 1,
		.camera = { .to_eye = IDENTITY, .fov = 90, .near = 0.1f, .far = 100 },
		.draws = draws,
		.draw_count = count,
	};
}

struct picture picture_create(int width, int height, uint32_t color) {
	struct picture picture = { width, height, rig_allocate((size_t)width * height, sizeof(uint32_t)) };
	for (int i = 0; i < width * height; i++) {
		picture.pixels[i] = color;
	}
	return picture;
}

struct raster_surface picture_surface(struct picture picture) {
	size_t pitch = picture.width * sizeof(uint32_t);
	return (struct raster_surface){ picture.pixels, picture.width, picture.height, pitch, false };
}

uint32_t *picture_at(struct picture picture, int x, int y) {
	return &picture.pixels[y * picture.width + x];
}

uint32_t color_pack(const double rgb[3]) {
	uint32_t color = 0;
	for (int c = 0; c < 3; c++) {
		color = color << 8 | (uint32_t)lrint(CLAMP(rgb[c], 0, 1) * 255);
	}
	return color;
}

static int color_level(uint32_t color, int channel) {
	return (int)(color >> (16 - 8 * channel) & 0xff);
}

double color_channel(uint32_t color, int channel) {
	return color_level(color, channel) / 255.0;
}

struct picture render_items(
	struct raster *raster, const struct raster_item *items, size_t count, int width, int height) {
	struct picture picture = picture_create(width, height, BLACK);
	struct raster_job job = { .items = items, .item_count = count, .surface = picture_surface(picture) };
	assert_int_equal(raster_render(raster ? raster : rig.raster, &job), 0);
	for (int i = 0; i < width * height; i++) {
		if (picture.pixels[i] >> 24 != 0xff) {
			fail_msg("%s: pixel (%d, %d) was not written", rig.description, i % width, i / width);
		}
		picture.pixels[i] &= WHITE;
	}
	return picture;
}

struct picture render_job(struct raster *raster, struct raster_job job) {
	struct picture picture = picture_create(WIDTH, HEIGHT, GREY);
	bool has_alpha = job.surface.has_alpha;
	job.surface = picture_surface(picture);
	job.surface.has_alpha = has_alpha;
	assert_int_equal(raster_render(raster ? raster : rig.raster, &job), 0);
	return picture;
}

struct picture render_view(const struct raster_view *view) {
	struct raster_item item = { .rect = { 0, 0, WIDTH, HEIGHT }, .view = view };
	return render_items(NULL, &item, 1, WIDTH, HEIGHT);
}

uint64_t render_counting(const struct raster_view *view, enum raster_counter counter) {
	struct raster_item item = { .rect = { 0, 0, WIDTH, HEIGHT }, .view = view };
	struct raster_stats stats = { 0 };
	render_job(NULL, (struct raster_job){ &item, 1, .stats = &stats });
	return stats.counters[counter];
}

struct picture render_draws(const struct raster_draw *draws, size_t count, int samples) {
	struct raster_view view = view_of(draws, count, samples);
	return render_view(&view);
}

struct picture render_mesh(
	const struct raster_mesh *mesh, const struct raster_material *material, int samples) {
	struct raster_draw draw = draw_of(mesh, material);
	return render_draws(&draw, 1, samples);
}

static bool colors_are_alike(uint32_t a, uint32_t b, int levels) {
	for (int c = 0; c < 3; c++) {
		if (abs(color_level(a, c) - color_level(b, c)) > levels) {
			return false;
		}
	}
	return true;
}

void assert_pixel(struct picture actual, int x, int y, uint32_t expected, int levels) {
	uint32_t color = *picture_at(actual, x, y);
	if (!colors_are_alike(color, expected, levels)) {
		fail_msg("%s: pixel (%d, %d) is #%06x, not #%06x", rig.description, x, y, color, expected);
	}
}

void assert_picture(struct picture actual, struct picture expected, int levels) {
	assert_int_equal(actual.width, expected.width);
	assert_int_equal(actual.height, expected.height);
	int count = actual.width * actual.height, known = 0, wrong = 0, first = 0;
	for (int i = count - 1; i >= 0; i--) {
		if (expected.pixels[i] == UNKNOWN) {
			continue;
		}
		known++;
		if (!colors_are_alike(actual.pixels[i], expected.pixels[i], levels)) {
			wrong++;
			first = i;
		}
	}
	if (wrong) {
		print_error("%d of %d pixels are more than %d levels off\n", wrong, known, levels);
		assert_pixel(actual, first % actual.width, first / actual.width, expected.pixels[first], levels);
	}
	assert_in_range(known, count / 2, count);
}

void assert_filled(struct picture actual, uint32_t expected, int levels) {
	assert_picture(actual, picture_create(actual.width, actual.height, expected), levels);
}

size_t count_lit_pixels(struct picture picture) {
	size_t count = 0;
	for (int i = 0; i < picture.width * picture.height; i++) {
		count += picture.pixels[i] != BLACK;
	}
	return count;
}
