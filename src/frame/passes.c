#include "frame/passes.h"

#include <errno.h>
#include <stdlib.h>

#include "base/clock.h"
#include "frame/page/viewport.h"

enum { CACHE_LINE = 64 };

struct draw {
	struct passes *passes;
	struct painting *painting;
	const struct frame_job *job;
	const struct view_look *kept; // the view that the backdrop ends with, or NULL
	size_t tiles_drawn;
};

static struct raster_job plain_job(const struct frame_job *job) {
	return (struct raster_job){
		.surface = job->surface, .cancel = job->cancel, .stats = job->stats ? &job->stats->raster : NULL
	};
}

static int prepare_view(struct draw *draw, struct viewport *viewport) {
	const struct frame_job *job = draw->job;
	if (viewport->look.mode == VIEWPORT_IN_BACKDROP && job->age > 0) {
		draw->kept = &viewport->look;
	}
	if (viewport->look.mode != VIEWPORT_AS_PICTURE || (!viewport->is_stale && job->age > 0)) {
		return 0;
	}
	if (job->stats) {
		job->stats->views_drawn++;
	}
	return viewport_draw_picture(viewport, draw->passes->raster, plain_job(job), &draw->passes->pixels);
}

static int prepare_views(struct draw *draw, const struct tree *tree) {
	for (size_t i = 0; i < tree->view_count; i++) {
		FOR_EACH_INSTANCE(instance, tree->views[i]) {
			int status =
				instance->artwork.items.count > 0 ? prepare_view(draw, instance->artwork.viewport) : 0;
			if (status != 0) {
				return status;
			}
		}
	}
	return 0;
}

// In each of these cases, all its tiles have just become stale.
static void drop_outdated_backdrop(struct passes *passes, uint64_t serial, struct raster_surface surface) {
	struct raster_surface *backdrop = &passes->backdrop;
	if (passes->backdrop_serial != serial || backdrop->width != surface.width ||
		backdrop->height != surface.height || backdrop->has_alpha != surface.has_alpha) {
		free(backdrop->pixels);
		*backdrop = surface;
		backdrop->pixels = NULL;
		backdrop->pitch = roundup(surface.width * sizeof(uint32_t), CACHE_LINE);
		array_finish(&passes->pixels);
		passes->backdrop_serial = serial;
	}
}

// Narrows the job to the items that go into the backdrop, or to those that go over it.
static void split_at_backdrop(const struct draw *draw, bool is_over, struct raster_job *job) {
	size_t under = 1;
	while (job->items[under - 1].view != &draw->kept->view) {
		under++;
	}
	if (is_over) {
		job->items += under;
		job->item_count -= under;
		job->backdrop = &draw->passes->backdrop;
	} else {
		job->item_count = under;
		job->surface = draw->passes->backdrop;
		job->targets = NULL;
		job->target_count = 0;
	}
}

static void count_work(
	struct frame_stats *stats, const struct listing *listing, const struct raster_job *job) {
	stats->nodes_visited += listing->visited;
	stats->items_drawn += job->item_count;
	for (size_t i = 0; i < job->item_count; i++) {
		stats->views_drawn += job->items[i].view != NULL;
	}
}

// The filter goes by the area of the view in the backdrop.
static int draw_tiles(struct draw *draw, enum tile_filter filter) {
	struct painting *painting = draw->painting;
	struct frame_stats *stats = draw->job->stats;
	const uint64_t start_ns = stats ? clock_now_ns() : 0;
	const struct tile_choice choice = damage_choose(
		&painting->damage, draw->job->age, filter, draw->kept ? draw->kept->area : (struct area){ 0 });
	if (choice.count == 0) {
		return 0;
	}
	if (!painting_list(painting, &choice)) {
		return -ENOMEM;
	}
	struct raster_job job = plain_job(draw->job);
	job.targets = draw->job->targets;
	job.target_count = draw->job->target_count;
	job.items = painting->listing.items.items;
	job.item_count = painting->listing.items.count;
	job.tiles = choice.count < (size_t)painting->damage.columns * painting->damage.rows ? choice.tiles : NULL;
	if (filter != TILES_OUTSIDE) {
		split_at_backdrop(draw, filter == TILES_INSIDE, &job);
	}
	if (stats) {
		stats->animate_ns += clock_now_ns() - start_ns;
		count_work(stats, &painting->listing, &job);
	}
	draw->tiles_drawn += filter == TILES_STALE_INSIDE ? 0 : choice.count;
	return raster_render(draw->passes->raster, &job);
}

static int draw_over_backdrop(struct draw *draw) {
	struct raster_surface *backdrop = &draw->passes->backdrop;
	if (!backdrop->pixels &&
		!(backdrop->pixels = aligned_alloc(CACHE_LINE, backdrop->pitch * backdrop->height))) {
		return -ENOMEM;
	}
	int status = draw_tiles(draw, TILES_STALE_INSIDE);
	if (status != 0) {
		return status;
	}
	damage_refresh(&draw->painting->damage);
	return draw_tiles(draw, TILES_INSIDE);
}

int passes_draw(struct passes *passes, struct painting *painting, const struct frame_job *job) {
	struct draw draw = { .passes = passes, .painting = painting, .job = job };
	drop_outdated_backdrop(passes, painting->backdrop_serial, job->surface);
	int status = 0;
	for (size_t i = 0; status == 0 && i < painting->count; i++) {
		struct page *page = painting->pages[i];
		status = murals_draw(&page->murals, passes->raster, plain_job(job), &passes->pixels);
		status = status == 0 ? prepare_views(&draw, page->tree) : status;
	}
	if (status == 0 && draw.kept) {
		status = draw_over_backdrop(&draw);
	}
	if (status == 0) {
		status = draw_tiles(&draw, TILES_OUTSIDE);
	}
	if (status != 0 || job->age == 0) {
		return status;
	}
	if (job->damage) {
		damage_describe(&painting->damage, job->damage);
		job->damage->tiles_drawn = draw.tiles_drawn;
	}
	painting->damage.draws++;
	return 0;
}

void passes_finish(struct passes *passes) {
	array_finish(&passes->pixels);
	free(passes->backdrop.pixels);
}
