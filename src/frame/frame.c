#include "frame/frame.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/pool.h"
#include "frame/painting.h"
#include "scene/wording.h"

struct frame {
	struct scene *scene;
	struct pool *pool;
	struct raster *raster;
	struct tree_stack stack;
	struct painting painting;
};

// An empty variable counts as unset.
static const char *setting(const char *name) {
	const char *value = getenv(name);
	return value && *value ? value : NULL;
}

static bool start_pool(struct frame *frame, struct error *error) {
	const char *text = setting("RASTERD_THREADS");
	long threads = 0;
	if (text) {
		char *end;
		threads = strtol(text, &end, 10);
		if (*end || threads < 1 || threads > POOL_MAX_THREADS) {
			return error_set(error, "RASTERD_THREADS must be a number from 1 to %d, not %s", POOL_MAX_THREADS,
				quote(text).text);
		}
	}
	frame->pool = pool_create((int)threads);
	return frame->pool || error_set(error, "cannot start the drawing threads: %s", strerror(errno));
}

static bool start_raster(struct frame *frame, struct error *error) {
	const char *isa = setting("RASTERD_SIMD");
	frame->raster = raster_create(frame->pool, isa);
	if (frame->raster) {
		return true;
	}
	if (errno != ENOTSUP) {
		return error_set(error, "cannot start the rasterizer: %s", strerror(errno));
	}
	if (!isa || !raster_isa_name(0)) {
		return error_set(error, "this CPU has none of the instruction sets that rasterd was built for");
	}
	error_set(
		error, "RASTERD_SIMD is %s, but this machine runs only %s", quote(isa).text, raster_isa_name(0));
	for (size_t i = 1; raster_isa_name(i); i++) {
		error_set(error, "%s, %s", error->message, raster_isa_name(i));
	}
	return false;
}

struct frame *frame_create(struct scene *scene, struct error *error) {
	struct frame *frame = calloc(1, sizeof(*frame));
	if (!frame) {
		error_set(error, "out of memory");
		return NULL;
	}
	frame->scene = scene;
	if (!start_pool(frame, error) || !start_raster(frame, error)) {
		frame_destroy(frame);
		return NULL;
	}
	return frame;
}

void frame_destroy(struct frame *frame) {
	if (!frame) {
		return;
	}
	painting_finish(&frame->painting);
	if (frame->raster) {
		raster_destroy(frame->raster);
	}
	pool_destroy(frame->pool);
	free(frame);
}

const char *frame_isa(const struct frame *frame) {
	return raster_isa(frame->raster);
}

int frame_threads(const struct frame *frame) {
	return pool_threads(frame->pool);
}

uint64_t frame_update(struct frame *frame, uint64_t time_ns) {
	scene_deliver(frame->scene, &frame->stack, time_ns);
	return frame->stack.revision;
}

int frame_draw(struct frame *frame, const struct frame_job *job) {
	uint64_t start_ns = clock_now_ns();
	if (!painting_build(&frame->painting, frame->pool, &frame->stack, job)) {
		return -ENOMEM;
	}
	if (job->stats) {
		job->stats->animate_ns += clock_now_ns() - start_ns;
	}
	const struct raster_job raster_job = {
		.items = frame->painting.items.items,
		.item_count = frame->painting.items.count,
		.surface = job->surface,
		.cancel = job->cancel,
		.stats = job->stats ? &job->stats->raster : NULL,
	};
	return raster_render(frame->raster, &raster_job);
}

bool frame_is_animating(const struct frame *frame) {
	return frame->painting.is_animating;
}
