#include "frame/frame.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/pool.h"
#include "frame/passes.h"
#include "scene/layer.h"
#include "scene/reading/wording.h"

enum { WALL_JITTER_NS = 1000000 };
#define LAST_WALL_SECOND INT64_C(7000000000) // leaves room in nanoseconds for any frame's time

struct frame {
	struct scene *scene;
	struct pool *pool;
	struct tree_stack stack;
	struct painting painting;
	bool is_placed;
	struct passes passes;
	struct array endings; // of struct frame_ending
	json_t *expired; // its keys are the layers that were last reported so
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
	frame->passes.raster = raster_create(frame->pool, isa);
	if (frame->passes.raster) {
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

static int64_t first_wall_ns(void) {
	const char *epoch = setting("SOURCE_DATE_EPOCH");
	const int64_t second = epoch ? strtoll(epoch, NULL, 10) : time(NULL);
	return CLAMP(second, 0, LAST_WALL_SECOND) * 1000000000;
}

void frame_set_wall_clock(struct frame *frame, int64_t offset_ns) {
	// Two clocks are never read at quite the same moment, and that is no step.
	if (llabs(offset_ns - frame->painting.wall_offset_ns) > WALL_JITTER_NS) {
		frame->painting.wall_offset_ns = offset_ns;
	}
}

struct frame *frame_create(struct scene *scene, struct error *error) {
	struct frame *frame = calloc(1, sizeof(*frame));
	if (!frame) {
		error_set(error, "out of memory");
		return NULL;
	}
	frame->scene = scene;
	frame->painting.wall_offset_ns = first_wall_ns();
	frame->painting.next_change_ns = UINT64_MAX;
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
	passes_finish(&frame->passes);
	array_finish(&frame->endings);
	json_decref(frame->expired);
	if (frame->passes.raster) {
		raster_destroy(frame->passes.raster);
	}
	pool_destroy(frame->pool);
	free(frame);
}

const char *frame_isa(const struct frame *frame) {
	return raster_isa(frame->passes.raster);
}

int frame_threads(const struct frame *frame) {
	return pool_threads(frame->pool);
}

uint64_t frame_progress(const struct frame *frame) {
	return pool_progress(frame->pool);
}

uint64_t frame_update(struct frame *frame, uint64_t time_ns) {
	frame->endings.count = 0;
	frame->is_placed = false;
	scene_deliver(frame->scene, &frame->stack, time_ns);
	return frame->stack.revision;
}

bool frame_names_output(const struct frame *frame, const char *output, uint64_t time_ns) {
	for (size_t i = 0; i < frame->stack.count; i++) {
		const struct tree *tree = frame->stack.trees[i];
		if (!tree->is_hidden && !tree_has_expired(tree, tree_time(tree, time_ns)) &&
			strcasecmp(layer_of(tree)->output, output) == 0) {
			return true;
		}
	}
	return false;
}

bool frame_place(struct frame *frame, const struct frame_job *job) {
	frame->is_placed = painting_update(&frame->painting, frame->pool, &frame->stack, job);
	return frame->is_placed;
}

struct painting *frame_painting(struct frame *frame) {
	return frame->is_placed ? &frame->painting : NULL;
}

// What there is no memory for waits for the next draw.
static void report_layer(struct frame *frame, const struct tree *tree, bool has_expired) {
	if (has_expired == (json_object_get(frame->expired, tree->layer) != NULL) ||
		!array_reserve(&frame->endings, frame->endings.count + 1, sizeof(struct frame_ending))) {
		return;
	}
	frame->expired = frame->expired ? frame->expired : json_object();
	if ((has_expired ? json_object_set_nocheck(frame->expired, tree->layer, json_true())
					 : json_object_del(frame->expired, tree->layer)) == 0) {
		*(struct frame_ending *)array_push(&frame->endings, sizeof(struct frame_ending)) =
			(struct frame_ending){ .layer = tree->layer, .is_undone = !has_expired };
	}
}

static void report(struct frame *frame, uint64_t time_ns) {
	bool has_any_expired = false;
	for (size_t i = 0; i < frame->stack.count; i++) {
		struct tree *tree = frame->stack.trees[i];
		const bool has_expired = tree_has_expired(tree, tree_time(tree, time_ns));
		timeline_report(tree, tree_time(tree, time_ns), &frame->endings);
		report_layer(frame, tree, has_expired);
		has_any_expired |= has_expired;
	}
	// Forgets the layers that have been removed.
	if (!has_any_expired && json_object_size(frame->expired) > 0) {
		json_object_clear(frame->expired);
	}
}

int frame_draw(struct frame *frame, const struct frame_job *job) {
	uint64_t start_ns = clock_now_ns();
	frame->endings.count = 0;
	if (!frame_place(frame, job)) {
		return -ENOMEM;
	}
	if (job->stats) {
		job->stats->animate_ns += clock_now_ns() - start_ns;
	}
	int status = passes_draw(&frame->passes, &frame->painting, job);
	if (status == 0 && job->age > 0) {
		report(frame, job->time_ns);
	}
	return status;
}

int frame_draw_black(struct frame *frame, const struct frame_job *job) {
	const struct raster_job nothing = {
		.surface = job->surface, .targets = job->targets, .target_count = job->target_count
	};
	frame_place(frame, job); // a scene that there is no memory for can still be blanked
	return raster_render(frame->passes.raster, &nothing);
}

bool frame_is_animating(const struct frame *frame) {
	return frame->painting.is_animating;
}

uint64_t frame_next_change_ns(const struct frame *frame) {
	uint64_t next_ns = frame->painting.next_change_ns;
	for (size_t i = 0; i < frame->stack.count; i++) {
		const struct tree *tree = frame->stack.trees[i];
		uint64_t ending_ns = frame_time(tree, timeline_next_ending(tree));
		next_ns = MIN(next_ns, ending_ns);
	}
	return next_ns;
}

const struct frame_ending *frame_endings(const struct frame *frame, size_t *count) {
	*count = frame->endings.count;
	return frame->endings.items;
}
