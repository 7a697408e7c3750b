// The way of a frame to every display.
#include <assert.h>

#include "base/util.h"
#include "raster/target.h"
#include "rasterd/screen/outputs_state.h"

enum { MAX_AGE = 8 };

static_assert((int)FRAME_MAX_DAMAGE <= (int)DISPLAY_MAX_DAMAGE, "a display takes all of a frame's damage");

static size_t count_in(const struct outputs *outputs, enum output_state state) {
	size_t count = 0;
	for (size_t i = 0; i < outputs->desk.count; i++) {
		count += outputs->items[i].state == state;
	}
	return count;
}

size_t outputs_count(const struct outputs *outputs) {
	return outputs->desk.count - count_in(outputs, OUTPUT_ABSENT) - count_in(outputs, OUTPUT_ABANDONED);
}

bool outputs_acquire(struct outputs *outputs, struct outputs_frame *frame) {
	const size_t count = outputs_count(outputs);
	if (count == 0 || count_in(outputs, OUTPUT_FREE) < count) {
		return false;
	}
	*frame = (struct outputs_frame){ 0 };
	outputs->is_rearranged = false;
	for (size_t i = 0; i < outputs->desk.count; i++) {
		struct output *output = &outputs->items[i];
		struct display_frame own;
		if (output->state != OUTPUT_FREE) {
			continue;
		}
		if (!display_acquire(output->display, &own)) {
			outputs_release(outputs);
			return false;
		}
		output->state = OUTPUT_ACQUIRED;
		outputs->desk.outputs[i].target.surface = own.surface;
		frame->due_ns = MAX(frame->due_ns, own.due_ns);
		frame->refresh_ns = MAX(frame->refresh_ns, display_output(output->display)->refresh_ns);
		frame->age =
			MAX(frame->age, own.age > 0 && own.age <= outputs->frames_held ? own.age : FRAME_AGE_UNKNOWN);
	}
	return true;
}

void outputs_release(struct outputs *outputs) {
	for (struct output *output = outputs->items; output < outputs->items + outputs->desk.count; output++) {
		if (output->state == OUTPUT_ACQUIRED || output->state == OUTPUT_ABANDONED) {
			output->state = output->state == OUTPUT_ACQUIRED ? OUTPUT_FREE : OUTPUT_ABSENT;
			display_release(output->display);
		}
	}
}

static void present(
	struct display *display, const struct raster_target *target, const struct frame_damage *damage) {
	struct raster_rect changes[FRAME_MAX_DAMAGE];
	size_t count = 0;
	for (size_t i = 0; damage && i < damage->count; i++) {
		changes[count] = raster_target_damage(target, damage->rects[i]);
		count += changes[count].width > 0;
	}
	display_present(display, damage ? changes : NULL, count);
}

void outputs_present(struct outputs *outputs, const struct frame_damage *damage) {
	const bool follows_on = outputs->frames_held > 0;
	outputs->frames_held =
		damage && !outputs->is_rearranged ? MIN(outputs->frames_held + 1, (unsigned)MAX_AGE) : 0;
	outputs->flip = (struct display_flip){ 0 };
	for (size_t i = 0; i < outputs->desk.count; i++) {
		struct output *output = &outputs->items[i];
		if (output->state == OUTPUT_ACQUIRED) {
			output->state = OUTPUT_PRESENTED;
			present(output->display, &outputs->desk.outputs[i].target, follows_on ? damage : NULL);
		}
	}
	outputs_release(outputs);
}

void outputs_check_shown(struct outputs *outputs) {
	if (outputs->has_flipped && count_in(outputs, OUTPUT_PRESENTED) == 0) {
		outputs->has_flipped = false;
		const struct display_flip flip = outputs->flip;
		outputs->listener.shown(outputs->listener.context, &flip);
	}
}

void outputs_handle_shown(void *output, const struct display_flip *flip) {
	struct output *shown = output;
	struct outputs *outputs = shown->all;
	shown->state = OUTPUT_FREE;
	// The slowest output sets the pace, so a faster one has missed nothing by waiting for it.
	const uint64_t time_ns = MAX(outputs->flip.time_ns, flip->time_ns);
	if (flip->refresh_ns >= outputs->flip.refresh_ns) {
		outputs->flip = *flip;
	}
	outputs->flip.time_ns = time_ns;
	outputs->has_flipped = true;
	outputs_check_shown(outputs);
}
