#include "frame/page/murals.h"

#include <errno.h>
#include <stdlib.h>

#include "scene/resource/resources.h"
#include "scene/resource/texture.h"

struct mural {
	struct texture *texture; // shared
	struct poster *poster;
	struct area area; // of its raster texture
	bool shows_in[SCENE_MAX_VIEWS];
	bool is_wanted;
};

static struct mural **list_of(const struct murals *murals) {
	return (struct mural **)murals->list.items;
}

static void mural_destroy(struct mural *mural, bool has_elements) {
	poster_destroy(mural->poster, has_elements);
	mural->texture->mural = NULL;
	shared_unref(mural->texture);
	free(mural);
}

static bool want(struct murals *murals, struct texture *texture, size_t view) {
	if (!texture->mural) {
		struct mural *mural = array_reserve(&murals->list, murals->list.count + 1, sizeof(void *))
			? calloc(1, sizeof(*mural))
			: NULL;
		if (!mural || !(mural->poster = poster_create(texture->settings.node))) {
			free(mural);
			return false;
		}
		mural->texture = shared_ref(texture);
		texture->mural = list_of(murals)[murals->list.count++] = mural;
	}
	texture->mural->is_wanted = texture->mural->shows_in[view] = true;
	return true;
}

static bool want_all_in(struct murals *murals, const struct roster *roster, size_t view) {
	const struct run run = roster_view(roster, view)->materials;
	for (size_t i = run.first; i < run.end; i++) {
		const struct material *material = ((struct material **)roster->materials.items)[i];
		for (int map = 0; map < MAP_COUNT; map++) {
			const struct resource *resource = material->maps[map].texture;
			if (resource && resource->texture->source == SOURCE_NODE &&
				!want(murals, resource->texture, view)) {
				return false;
			}
		}
	}
	return true;
}

static bool relist(struct murals *murals, const struct roster *roster) {
	for (size_t i = 0; i < murals->list.count; i++) {
		struct mural *mural = list_of(murals)[i];
		mural->is_wanted = false;
		memset(mural->shows_in, 0, sizeof(mural->shows_in));
	}
	for (size_t view = 0; view < roster->views.count; view++) {
		if (!want_all_in(murals, roster, view)) {
			return false;
		}
	}
	size_t kept = 0;
	for (size_t i = 0; i < murals->list.count; i++) {
		struct mural *mural = list_of(murals)[i];
		if (mural->is_wanted) {
			list_of(murals)[kept++] = mural;
		} else {
			mural_destroy(mural, true);
		}
	}
	murals->list.count = kept;
	return true;
}

static bool resize(struct mural *mural, struct worlds *worlds) {
	struct texture *texture = mural->texture;
	const struct area area = mural->poster->damage.surface;
	if (area_is_empty(area) || same_bytes(&area, &mural->area, sizeof(area))) {
		return true;
	}
	const struct raster_texture_data data = texture_data(texture, (int[3]){ area.right, area.bottom, 1 });
	struct raster_texture *raster = raster_texture_create(&data);
	if (!raster) {
		return false;
	}
	raster_texture_destroy(texture->raster);
	texture->raster = raster;
	mural->area = area;
	worlds_derive(worlds);
	return true;
}

// Sets *has_changed if it has.
static bool update(struct mural *mural, struct worlds *worlds, const struct scenery *page, struct pool *pool,
	bool *has_changed) {
	struct poster *poster = mural->poster;
	const bool was_stale = poster->is_stale;
	poster->is_stale = false;
	const bool ok = poster_update(poster, page, pool, mural->texture->settings.size) && resize(mural, worlds);
	*has_changed = poster->is_stale;
	poster->is_stale |= was_stale;
	const int64_t holds_until = poster->root.is_animating ? page->time_ns : poster->root.period.until;
	for (size_t view = 0; view < worlds->roster.views.count; view++) {
		if (mural->shows_in[view]) {
			world_follow_texture(worlds, view, *has_changed, holds_until);
		}
	}
	return ok;
}

static void move_to_end(struct murals *murals, size_t index) {
	struct mural **list = list_of(murals);
	struct mural *mural = list[index];
	memmove(
		(void *)&list[index], (void *)&list[index + 1], (murals->list.count - index - 1) * sizeof(void *));
	list[murals->list.count - 1] = mural;
}

bool murals_update(
	struct murals *murals, struct worlds *worlds, const struct scenery *page, struct pool *pool) {
	if (murals->listing != worlds->listing && !relist(murals, &worlds->roster)) {
		return false;
	}
	murals->listing = worlds->listing;
	// A change to one marks those that show it, so they come round again, and end up after it.
	bool is_unsettled = true;
	for (size_t round = 0; is_unsettled && round <= murals->list.count; round++) {
		is_unsettled = false;
		for (size_t left = murals->list.count, index = 0; left > 0; left--) {
			struct mural *mural = list_of(murals)[index];
			bool has_changed = false;
			if ((round == 0 || (instance_marks(&mural->poster->root) & MARK_VISIT)) &&
				!update(mural, worlds, page, pool, &has_changed)) {
				return false;
			}
			if (has_changed) {
				move_to_end(murals, index);
			}
			index += !has_changed;
			is_unsettled |= has_changed;
		}
	}
	return true;
}

int murals_draw(struct murals *murals, struct raster *raster, struct raster_job job, struct array *scratch) {
	for (size_t i = 0; i < murals->list.count; i++) {
		struct mural *mural = list_of(murals)[i];
		const struct area area = mural->area;
		if (!mural->poster->is_stale || area_is_empty(area)) {
			continue;
		}
		if (!array_reserve(&murals->pixels, (size_t)area.right * area.bottom, sizeof(uint32_t))) {
			return -ENOMEM;
		}
		job.surface = (struct raster_surface){ murals->pixels.items, area.right, area.bottom,
			area.right * sizeof(uint32_t), true };
		int status = poster_draw(mural->poster, raster, job, scratch);
		if (status != 0) {
			return status;
		}
		raster_texture_refill(mural->texture->raster, job.surface.pixels, job.surface.pitch);
	}
	return 0;
}

void murals_finish(struct murals *murals) {
	for (size_t i = 0; i < murals->list.count; i++) {
		mural_destroy(list_of(murals)[i], false);
	}
	array_finish(&murals->list);
	array_finish(&murals->pixels);
}
