#include "frame/page/poster.h"

#include <errno.h>
#include <stdlib.h>

#include "frame/page/layout.h"
#include "frame/page/viewport.h"

struct poster *poster_create(struct element *element) {
	struct poster *poster = calloc(1, sizeof(*poster));
	if (poster) {
		instance_init_root(&poster->root, element, &poster->setting);
	}
	return poster;
}

void poster_destroy(struct poster *poster, bool has_elements) {
	if (poster) {
		instance_finish(&poster->root, has_elements);
		damage_finish(&poster->damage);
		placing_finish(&poster->placing);
		array_finish(&poster->listing.items);
		free(poster);
	}
}

static int to_pixels(int wanted, float length) {
	return CLAMP(wanted > 0 ? wanted : -pixel_floor(-length), 1, RASTER_MAX_SURFACE_SIZE);
}

static bool fit(struct poster *poster, const int size[2]) {
	const struct element *element = poster->root.element;
	layout_content(&poster->root, poster->scenery.page_size);
	const struct bounds box = poster->root.box;
	const float length[2] = { box.right - box.left, box.bottom - box.top };
	const struct area surface = { 0, 0, to_pixels(size[0], length[0]), to_pixels(size[1], length[1]) };
	const struct matrix stretch =
		layout_fit(length, FIT_FILL, (struct bounds){ 0, 0, surface.right, surface.bottom });
	const struct matrix to_corner =
		matrix_translation(-(double)box.left - element->position[0], -(double)box.top - element->position[1]);
	const struct space space = { .matrix = matrix_multiply(stretch, to_corner), .clip = surface, .alpha = 1 };
	if (same_bytes(&space, &poster->setting.space, sizeof(space))) {
		return true;
	}
	if (!same_bytes(&surface, &poster->damage.surface, sizeof(surface)) &&
		!damage_resize(&poster->damage, surface)) {
		return false;
	}
	poster->setting.space = space;
	instance_mark(&poster->root, MARK_PLACE);
	return true;
}

bool poster_update(struct poster *poster, const struct scenery *page, struct pool *pool, const int size[2]) {
	struct instance *root = &poster->root;
	poster->scenery = (struct scenery){ .damage = &poster->damage,
		.glyphs = page->glyphs,
		.worlds = page->worlds,
		.page_size = page->page_size,
		.time_ns = page->time_ns };
	if (!root->element) {
		poster->is_stale |= root->is_shown;
		placing_erase(&poster->scenery, root);
		return true;
	}
	const bool grows = instance_marks(root) & MARK_GROW;
	if (!instance_grow(root, NULL) || !fit(poster, size)) {
		return false;
	}
	poster->is_stale |= (instance_marks(root) & MARK_VISIT) || !period_holds(root->period, page->time_ns);
	if (!placing_run(&poster->placing, pool, &poster->scenery, root, NULL)) {
		instance_mark(root, MARK_PLACE | MARK_RESTYLE);
		return false;
	}
	// New instances hear of their animations only in the next frame.
	if (grows) {
		root->period = period_moment(page->time_ns);
	}
	return true;
}

// NOLINTNEXTLINE(misc-no-recursion): SCENE_MAX_ELEMENT_DEPTH bounds it.
static int draw_pictures(
	struct instance *instance, struct raster *raster, struct raster_job job, struct array *pixels) {
	struct viewport *viewport = instance->artwork.items.count > 0 ? instance->artwork.viewport : NULL;
	int status = viewport && viewport->look.mode == VIEWPORT_AS_PICTURE && viewport->is_stale
		? viewport_draw_picture(viewport, raster, job, pixels)
		: 0;
	FOR_EACH_CHILD(child, instance) {
		status = status != 0 ? status : draw_pictures(child, raster, job, pixels);
	}
	return status;
}

int poster_draw(struct poster *poster, struct raster *raster, struct raster_job job, struct array *pixels) {
	int status = draw_pictures(&poster->root, raster, job, pixels);
	listing_begin(&poster->listing);
	if (poster->root.is_shown) {
		const struct tile_choice all = damage_choose(&poster->damage, 0, TILES_OUTSIDE, (struct area){ 0 });
		listing_add_tree(&poster->listing, &poster->root, &all);
	}
	if (status != 0 || poster->listing.has_failed) {
		return status != 0 ? status : -ENOMEM;
	}
	job.items = poster->listing.items.items;
	job.item_count = poster->listing.items.count;
	status = raster_render(raster, &job);
	poster->is_stale = status != 0;
	return status;
}
