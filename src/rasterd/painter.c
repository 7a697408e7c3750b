#include "rasterd/painter.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/util.h"
#include "base/worker.h"

// A picture is always allowed this long, doubled for each of its kind cancelled in a row. However fast new
// scenes come, one is finished in the end, and the time lost is less than twice what it took.
enum { PATIENCE_US = 100000, MAX_DOUBLINGS = 20 };

struct painter {
	struct frame *frame;
	struct relay *relay;
	struct worker *worker;
	struct paint_task task;
	atomic_bool cancel;
	sd_event_source *patience;
	unsigned cancelled_in_a_row[PAINT_KIND_COUNT];
	uint64_t start_ns;
	painter_handler *done;
	void *context;
};

static void paint(void *context) {
	struct painter *painter = context;
	struct paint_task *task = &painter->task;
	frame_set_wall_clock(painter->frame, clock_wall_offset_ns());
	struct frame_job job = {
		.time_ns = task->time_ns,
		.surface = task->surface,
		.age = task->age,
		.damage = task->age ? &task->damage : NULL,
		.cancel = &painter->cancel,
	};
	task->revision = relay_update(painter->relay, painter->frame, &job);
	if (task->surface.pixels) {
		task->status = frame_draw(painter->frame, &job);
	} else {
		task->status = frame_place(painter->frame, &job) && task->kind == PAINT_NOTHING ? 0 : -ENOMEM;
	}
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
	painter->done(painter->context, painter->task);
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
	free(painter);
}

bool painter_is_busy(const struct painter *painter) {
	return worker_is_busy(painter->worker);
}

void painter_start(struct painter *painter, struct paint_task task) {
	painter->task = task;
	painter->cancel = false;
	painter->start_ns = clock_now_ns();
	relay_hand_over(painter->relay);
	worker_start(painter->worker, paint);
}

void painter_hurry(struct painter *painter) {
	if (!painter_is_busy(painter)) {
		return;
	}
	uint64_t patience_us = (uint64_t)PATIENCE_US << painter->cancelled_in_a_row[painter->task.kind];
	sd_event_source_set_time(painter->patience, painter->start_ns / 1000 + patience_us);
	sd_event_source_set_enabled(painter->patience, SD_EVENT_ONESHOT);
}
