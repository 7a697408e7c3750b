#include "frame/page/viewport.h"

#include <errno.h>
#include <stdlib.h>

#include "frame/page/artwork.h"
#include "frame/world/world.h"

enum { MAX_TURNED_SIZE = 4096 };

static enum viewport_mode choose_mode(const struct draft *draft, bool is_animating, bool is_cut) {
	const struct space *space = &draft->setting.space;
	const struct instance *instance = draft->instance;
	bool is_covered = !instance->is_at_home || draft->element->index < draft->scenery->covered_end;
	if (space->reach == 0 && (is_animating || !is_covered)) {
		return VIEWPORT_IN_PLACE;
	}
	bool is_first = instance->is_at_home && draft->element == draft->scenery->backdrop_view;
	return is_first && space->groups == 0 && !is_cut ? VIEWPORT_IN_BACKDROP : VIEWPORT_AS_PICTURE;
}

// A view's own rectangle says where its world goes, so only a group can cut it.
static bool paint_in_place(struct draft *draft, struct viewport *viewport, bool is_cut) {
	struct artwork *artwork = &draft->instance->artwork;
	const struct raster_rect shown = area_rect(viewport->look.area);
	const struct raster_item items[] = {
		{ .kind = RASTER_ITEM_BEGIN_GROUP, .rect = shown, .group.opacity = 1 },
		{ .kind = RASTER_ITEM_COAT, .rect = viewport->look.rect, .view = &viewport->look.view },
		{ .kind = RASTER_ITEM_END_GROUP, .rect = shown },
	};
	if (!array_reserve(&artwork->items, LENGTH(items), sizeof(*items))) {
		return false;
	}
	artwork->items.count = is_cut ? LENGTH(items) : 1;
	memcpy(artwork->items.items, is_cut ? items : &items[1], artwork->items.count * sizeof(*items));
	artwork->area = viewport->look.area;
	return true;
}

// `shape` is its outline, and `to_surface` maps the picture's pixels.
static bool paint_picture(struct draft *draft, struct shape *shape, struct matrix to_surface, float opacity) {
	struct viewport *viewport = draft->instance->artwork.viewport;
	viewport->paint = (struct raster_paint){
		.kind = RASTER_PAINT_IMAGE, .to_surface = to_surface, .image.source = viewport->picture
	};
	struct raster_item item = { .color = { 1, 1, 1, opacity }, .paint = &viewport->paint };
	return shape_fill(shape, &item) && artwork_add(draft, &item);
}

// For a field that has no padding. Floats go by their bits, so a NaN is no change.
#define SAME(field) same_bytes(&a->field, &b->field, sizeof(a->field))

static bool cameras_equal(const struct raster_camera *a, const struct raster_camera *b) {
	return SAME(to_eye) && SAME(fov) && SAME(near) && SAME(far) && SAME(window) && SAME(is_parallel) &&
		SAME(shear);
}

static bool environments_equal(const struct raster_environment *a, const struct raster_environment *b) {
	return SAME(fog) && SAME(has_infinite_viewer) && SAME(studio) && SAME(exposure);
}

static bool views_equal(const struct raster_view *a, const struct raster_view *b) {
	return SAME(samples) && SAME(supersamples) && SAME(resolve) && SAME(opacity) && SAME(ambient) &&
		a->lights == b->lights && SAME(light_count) && a->draws == b->draws && SAME(draw_count) &&
		SAME(clip_planes) && SAME(clip_plane_count) && cameras_equal(&a->camera, &b->camera) &&
		environments_equal(&a->environment, &b->environment);
}

static bool looks_equal(const struct view_look *a, const struct view_look *b) {
	return SAME(version) && SAME(rect) && SAME(area) && SAME(mode) && SAME(is_animating) &&
		views_equal(&a->view, &b->view);
}

// Returns false if there is nothing to see.
static bool take_look(const struct draft *draft, struct view_look look, float opacity) {
	struct viewport *viewport = draft->instance->artwork.viewport;
	const struct worlds *worlds = draft->scenery->worlds;
	if (area_is_empty(look.area) || !world_view(worlds, draft->element, look.rect, &look.view)) {
		return false;
	}
	look.view.opacity = look.mode == VIEWPORT_AS_PICTURE ? 1 : opacity;
	look.version = world_version(worlds, draft->element);
	bool is_same = looks_equal(&look, &viewport->look);
	viewport->is_unchanged = is_same && look.mode != VIEWPORT_AS_PICTURE;
	viewport->is_stale |= !is_same;
	viewport->look = look;
	return true;
}

static bool paint_turned(struct draft *draft, float opacity) {
	const struct bounds box = draft->layout.box;
	const struct matrix matrix = draft->setting.space.matrix;
	double scale = fmin(matrix_largest_scale(matrix), MAX_TURNED_SIZE / (double)MAX(box.right, box.bottom));
	struct area area = area_nearest(matrix_apply_bounds(matrix_scaling(scale, scale), box));
	struct view_look look = { .rect = area_rect(area), .area = area, .mode = VIEWPORT_AS_PICTURE };
	if (!take_look(draft, look, opacity)) {
		return true;
	}
	struct shape shape = shape_rect(box, (float[4]){ 0 }, matrix, &draft->instance->artwork.figure);
	struct matrix to_box = matrix_scaling((double)box.right / area.right, (double)box.bottom / area.bottom);
	return paint_picture(draft, &shape, matrix_multiply(matrix, to_box), opacity);
}

static bool paint_upright(struct draft *draft, float opacity) {
	const struct space *space = &draft->setting.space;
	const struct area surface = draft->scenery->damage->surface;
	const struct area whole = area_nearest(matrix_apply_bounds(space->matrix, draft->layout.box));
	const struct area shown = area_intersect(whole, space->clip);
	if (MAX(shown.right - shown.left, shown.bottom - shown.top) > RASTER_MAX_SURFACE_SIZE) {
		return paint_turned(draft, opacity);
	}
	bool is_cut = !area_contains(shown, area_intersect(whole, surface));
	bool is_animating =
		draft->instance->is_running || world_is_animating(draft->scenery->worlds, draft->element);
	struct view_look look = {
		.rect = area_rect(whole), .area = shown, .mode = choose_mode(draft, is_animating, is_cut)
	};
	if (look.mode != VIEWPORT_AS_PICTURE) {
		look.is_animating = is_animating;
		return !take_look(draft, look, opacity) ||
			paint_in_place(draft, draft->instance->artwork.viewport, is_cut);
	}
	look.rect = area_rect(area_move(whole, -shown.left, -shown.top));
	look.area = area_move(shown, -shown.left, -shown.top);
	struct shape shape = { .kind = SHAPE_RECT,
		.bounds = { shown.left, shown.top, shown.right, shown.bottom },
		.matrix = MATRIX_IDENTITY };
	return !take_look(draft, look, opacity) ||
		paint_picture(draft, &shape, matrix_translation(shown.left, shown.top), opacity);
}

bool viewport_paint(struct draft *draft) {
	struct artwork *artwork = &draft->instance->artwork;
	if (!artwork->viewport && !(artwork->viewport = calloc(1, sizeof(*artwork->viewport)))) {
		return false;
	}
	artwork->viewport->is_unchanged = false;
	struct space *space = &draft->setting.space;
	float opacity = (float)space->alpha;
	space->alpha = 1;
	bool is_upright = only_scales_and_moves(space->matrix) && space->matrix.a == space->matrix.d;
	return is_upright ? paint_upright(draft, opacity) : paint_turned(draft, opacity);
}

int viewport_draw_picture(
	struct viewport *viewport, struct raster *raster, struct raster_job job, struct array *pixels) {
	const struct view_look *look = &viewport->look;
	const int width = look->area.right;
	const int height = look->area.bottom;
	if (!array_reserve(pixels, (size_t)width * height, sizeof(uint32_t))) {
		return -ENOMEM;
	}
	job.items = &(struct raster_item){ .kind = RASTER_ITEM_COAT, .rect = look->rect, .view = &look->view };
	job.item_count = 1;
	job.surface = (struct raster_surface){ pixels->items, width, height, width * sizeof(uint32_t), true };
	int status = raster_render(raster, &job);
	if (status != 0) {
		return status;
	}
	viewport->is_stale =
		!raster_image_refill(&viewport->picture, width, height, pixels->items, job.surface.pitch);
	viewport->paint.image.source = viewport->picture;
	return viewport->is_stale ? -ENOMEM : 0;
}

void viewport_destroy(struct viewport *viewport) {
	if (viewport) {
		raster_image_destroy(viewport->picture);
		free(viewport);
	}
}
