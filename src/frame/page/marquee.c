#include "frame/page/marquee.h"

struct bounds marquee_window(const struct element *element) {
	const struct bounds box = text_layout_box(element->text->layout);
	const struct bounds all = bounds_union(box, text_layout_ink(element->text->layout));
	const float room = element->style.stroke_width + 1;
	return (struct bounds){ box.left, floorf(all.top - room), box.right, ceilf(all.bottom + room) };
}

int marquee_plan(struct draft *draft, double shifts[MARQUEE_COPIES]) {
	shifts[0] = 0;
	if (!marquee_runs(draft->element)) {
		return 1;
	}
	const struct shared_text *text = draft->element->text;
	const float run = text_layout_run(text->layout);
	const double lap = (double)run + copysignf(text->marquee.gap, run);
	const int64_t pause_ns = llround(text->marquee.pause * 1e9);
	const int64_t moving_ns = llround(CLAMP(fabs(lap) / text->marquee.speed, 1e-3, 1e9) * 1e9);
	const int64_t time_ns = draft->scenery->time_ns;
	const int64_t into_ns = MAX(time_ns - text->start_ns, 0) % (pause_ns + moving_ns);
	struct period period = period_moment(time_ns);
	if (into_ns < pause_ns) {
		period.until = time_ns - into_ns + pause_ns;
	} else {
		shifts[0] = -lap * ((double)(into_ns - pause_ns) / (double)moving_ns);
	}
	shifts[1] = shifts[0] + lap;
	draft->instance->artwork.period = period_intersect(draft->instance->artwork.period, period);
	return MARQUEE_COPIES;
}
