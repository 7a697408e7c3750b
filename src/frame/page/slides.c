#include "frame/page/slides.h"

// So that the two groups of a fade never take the rasterizer past its depth.
enum { MAX_GROUPS_AROUND = 64 };

static const struct element *visible_child(const struct element *group, int64_t number, int64_t *count) {
	*count = 0;
	for (const struct element *child = group->first_child; child; child = child->next_sibling) {
		if (child->visible && (*count)++ == number) {
			return child;
		}
	}
	return NULL;
}

static void choose(struct draft *draft) {
	const struct element *group = draft->element;
	const int64_t turn_ns = llround(group->slides.duration * 1e9);
	struct showing *showing = &draft->setting.showing;
	int64_t count;
	visible_child(group, -1, &count);
	if (count < 2) {
		return;
	}
	const int64_t time_ns = MAX(draft->scenery->time_ns, 0);
	const int64_t turn = time_ns / turn_ns;
	const int64_t end_ns = (turn + 1) * turn_ns;
	const bool can_fade = draft->setting.space.groups < MAX_GROUPS_AROUND;
	const int64_t fade_ns = can_fade ? MIN(llround(group->slides.fade * 1e9), turn_ns) : 0;
	struct period period = { turn > 0 ? turn * turn_ns : INT64_MIN, end_ns - fade_ns };
	const int64_t next = (turn + 1) % count;
	int64_t passed;
	showing->current = visible_child(group, turn % count, &passed);
	if (time_ns >= period.until) {
		showing->next = visible_child(group, next, &passed);
		draft->instance->brood->fade = (float)(1 - (double)(end_ns - time_ns) / (double)fade_ns);
		draft->setting.space.groups += 2;
		period = period_moment(time_ns);
	}
	draft->instance->artwork.period = period;
}

bool slides_plan(struct draft *draft) {
	if (element_has_slides(draft->element)) {
		choose(draft);
	}
	return draft->setting.showing.next || draft->instance->brood->setting.showing.next;
}

bool slides_hide(const struct instance *child) {
	const struct showing *showing = &child->from->showing;
	return child->role == ROLE_CHILD && child->element != showing->current && child->element != showing->next;
}
