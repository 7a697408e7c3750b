#include "rasterd/screen/painter.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/util.h"
#include "base/worker.h"
#include "raster/target.h"

// A picture is always allowed this long, doubled for each of its kind cancelled in a row. However fast new
// scenes come, one is finished in the end, and the time lost is less than twice what it took.
enum { PATIENCE_US = 100000, MAX_DOUBLINGS = 20 };

struct painter {
	struct frame *frame;
	struct relay *relay;
	struct worker *worker;
	struct paint_task task;
	struct raster_target targets[DISPLAY_MAX_OUTPUTS];
	struct array copies[DISPLAY_MAX_OUTPUTS]; // of bytes, for the outputs that are scaled
	atomic_bool cancel;
	sd_event_source *patience;
	unsigned cancelled_in_a_row[PAINT_KIND_COUNT];
	uint64_t start_ns;
	painter_handler *done;
	void *context;
};

// A scaled output's copy is outdated only if the desk has changed, and then all is drawn anyway.
static bool aim_at_outputs(struct painter *painter, struct frame_job *job) {
	const struct desk *desk = &painter->task.desk;
	job->targets = painter->targets;
	for (size_t i = 0; i < desk->count; i++) {
		const struct desk_output *output = &desk->outputs[i];
		struct array *copy = &painter->copies[i];
		const size_t size = output->is_present ? raster_target_copy_size(&output->target) : 0;
		if (size == 0) {
			array_finish(copy);
		} else if (!array_reserve_exactly(copy, size, 1)) {
			return false;
		}
		if (output->is_present) {
			painter->targets[job->target_count] = output->target;
			painter->targets[job->target_count++].copy = copy->items;
		}
	}
	return true;
}

static int paint_kind(struct painter *painter, struct frame_job *job) {
	struct paint_task *task = &painter->task;
	switch (task->kind) {
	case PAINT_FRAME:
		job->age = task->is_rearranged ? FRAME_AGE_UNKNOWN : task->age;
		job->damage = &task->damage;
		return aim_at_outputs(painter, job) ? frame_draw(painter->frame, job) : -ENOMEM;
	case PAINT_BLACK:
		return aim_at_outputs(painter, job) ? frame_draw_black(painter->frame, job) : -ENOMEM;
	case PAINT_SCREENSHOT:
		return picture_take(&task->picture, &task->order, &task->desk, painter->frame, *job);
	default:
		return frame_place(painter->frame, job) ? 0 : -ENOMEM;
	}
}

static void paint(void *context) {
	struct painter *painter = context;
	struct paint_task *task = &painter->task;
	struct desk *desk = &task->desk;
	frame_set_wall_clock(painter->frame, clock_wall_offset_ns());
	task->revision = relay_update(painter->relay, painter->frame, task->time_ns);
	task->is_rearranged = desk_follow_layers(desk, painter->frame, task->time_ns);
	struct frame_job job = {
		.time_ns = task->time_ns,
		.surface = { .width = desk->width, .height = desk->height },
		.regions = desk->region_count > 0 ? desk->regions : NULL,
		.region_count = desk->region_count,
		.cancel = &painter->cancel,
	};
	relay_run_gestures(painter->relay, painter->frame, &job);
	task->status = paint_kind(painter, &job);
	task->animating = frame_is_animating(painter->frame);
	task->next_change_ns = frame_next_change_ns(painter->frame);
	task->duration_ns = clock_now_ns() - painter->start_ns;
	relay_answer(painter->relay, painter->frame);
}

static void finish_task(void *context) {
	struct painter *painter = context;
	sd_event_source_set_enabled(painter->patience, SD_EVENT_OFF);
	unsigned *cancelled = &painter->cancelled_in_a_row[painter->task.kind];
	*cancelled = painter->task.status == -ECANCELED ? MIN(*cancelled + 1, (unsigned)MAX_DOUBLINGS) : 0;
	painter->done(painter->context, &painter->task);
}

static int lose_patience(sd_event_source *source, uint64_t now, void *context) {
	(void)source, (void)now;
	struct painter *painter = context;
	painter->cancel = true;
	return 0;
}

struct painter *painter_create(sd_event *loop, struct frame *frame, struct relay *relay,
	painter_handler *done, void *context, struct error *error) {
	struct painter *painter = malloc(sizeof(*painter));
	if (!painter) {
		error_set(error, "out of memory");
		return NULL;
	}
	*painter = (struct painter){ .frame = frame, .relay = relay, .done = done, .context = context };
	painter->worker = worker_create(loop, finish_task, painter);
	int status = painter->worker ? sd_event_add_time(loop, &painter->patience, CLOCK_MONOTONIC, UINT64_MAX,
									   1000, lose_patience, painter)
								 : -errno;
	if (status < 0) {
		error_set(error, "cannot start the render thread: %s", strerror(-status));
		painter_destroy(painter);
		return NULL;
	}
	return painter;
}

void painter_destroy(struct painter *painter) {
	if (!painter) {
		return;
	}
	painter->cancel = true;
	worker_destroy(painter->worker);
	sd_event_source_disable_unref(painter->patience);
	for (size_t i = 0; i < LENGTH(painter->copies); i++) {
		array_finish(&painter->copies[i]);
	}
	free(painter->task.picture.pixels);
	free(painter);
}

bool painter_is_busy(const struct painter *painter) {
	return worker_is_busy(painter->worker);
}

void painter_start(struct painter *painter, const struct paint_task *task) {
	painter->task = *task;
	painter->cancel = false;
	painter->start_ns = clock_now_ns();
	relay_hand_over(painter->relay);
	worker_start(painter->worker, paint);
}

uint64_t painter_progress(const struct painter *painter) {
	return painter->start_ns + frame_progress(painter->frame);
}

void painter_hurry(struct painter *painter) {
	if (!painter_is_busy(painter)) {
		return;
	}
	uint64_t patience_us = (uint64_t)PATIENCE_US << painter->cancelled_in_a_row[painter->task.kind];
	sd_event_source_set_time(painter->patience, painter->start_ns / 1000 + patience_us);
	sd_event_source_set_enabled(painter->patience, SD_EVENT_ONESHOT);
}
