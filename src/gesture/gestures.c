#include "gesture/gestures.h"

#include <stdlib.h>

#include "gesture/effects.h"

#define PIXELS_PER_WHEEL_DEGREE 4.0

struct gestures {
	struct steering steering;
	struct effects effects;
	bool is_active; // a contact or a mover is

	// During a run:
	struct frame *frame;
	const struct frame_job *job;
	bool has_changed;
};

static bool is_any_touched(const struct painting *painting) {
	bool is_touched = false;
	for (size_t i = 0; i < painting->count; i++) {
		is_touched |= !LIST_EMPTY(&painting->pages[i]->tree->touched);
	}
	return is_touched;
}

// Places what commits and gestures have changed, and returns the pages, or NULL.
static struct painting *catch_up(struct gestures *gestures) {
	struct painting *painting = frame_painting(gestures->frame);
	if (painting && !is_any_touched(painting)) {
		return painting;
	}
	gestures->has_changed |= painting != NULL;
	frame_place(gestures->frame, gestures->job);
	painting = frame_painting(gestures->frame);
	steering_refresh(&gestures->steering, painting);
	return painting;
}

// What a finger holds on to. That is not the very shape under it, which a client may replace on a press.
static struct spot node_to_hold(struct spot node) {
	const struct spot button = button_of(node);
	const struct spot subject = button.page ? button : subject_of(node);
	while (
		node.page && !spot_is_within(subject, node) && !steering_concerns(node) && spot_parent(node).page) {
		node = spot_parent(node);
	}
	return node;
}

static struct contact *find_contact(struct gestures *gestures, int finger) {
	FOR_EACH_CONTACT(contact, &gestures->steering) {
		if (contact->state != CONTACT_UP && contact->finger == finger) {
			return contact;
		}
	}
	return NULL;
}

static struct point point_of(const struct input_report *report) {
	return (struct point){ (float)report->x, (float)report->y };
}

static void come_down(struct gestures *gestures, int finger, const struct input_report *report) {
	struct steering *steering = &gestures->steering;
	const struct hit hit = hit_find(catch_up(gestures), NULL, point_of(report));
	FOR_EACH_CONTACT(contact, steering) {
		if (contact->state == CONTACT_UP) {
			contact_begin(contact, finger, point_of(report), report->time_ns);
			if (!steering_catch(steering, contact, hit.spot)) {
				contact_press(contact, &hit, node_to_hold(hit.spot), steering->news);
			}
			return;
		}
	}
}

static void move(struct steering *steering, struct contact *contact, const struct input_report *report) {
	const struct point at = point_of(report);
	const bool has_moved = at.x != contact->at.x || at.y != contact->at.y;
	contact_move(contact, at, report->time_ns);
	const bool begins = contact->state == CONTACT_PRESSING &&
		(contact_has_left_start(contact) || steering_finds_pinch(steering, contact));
	if (begins ? !steering_take(steering, contact) : contact->state == CONTACT_DRAGGING && has_moved) {
		contact_drag(contact, steering->news);
	}
}

static void lift(struct gestures *gestures, struct contact *contact, bool is_cancelled) {
	struct steering *steering = &gestures->steering;
	struct painting *painting = catch_up(gestures);
	if (contact->state == CONTACT_STEERING) {
		steering_leave(steering, contact, !is_cancelled);
	} else if (is_cancelled || contact->state == CONTACT_UP) {
		contact_cancel(contact, steering->news);
	} else {
		contact_release(contact, painting, steering->news);
	}
}

static void turn_wheel(struct gestures *gestures, const struct input_report *report) {
	const double pixels = report->is_wheel ? PIXELS_PER_WHEEL_DEGREE : 1;
	const struct point distance = { (float)(report->scroll_x * pixels), (float)(report->scroll_y * pixels) };
	const struct hit hit = hit_find(catch_up(gestures), NULL, point_of(report));
	steering_wheel(&gestures->steering, hit.spot, point_of(report), distance);
}

static void handle_report(struct gestures *gestures, const struct input_report *report) {
	const enum input_type type = report->type;
	const bool is_click = type == INPUT_POINTER_BUTTON && report->code == BTN_LEFT;
	const bool is_down = type == INPUT_TOUCH_DOWN || (is_click && report->pressed);
	const bool is_cancel = type == INPUT_TOUCH_CANCEL;
	const int finger = input_is_touch(report) ? input_finger(report) : CONTACT_POINTER;
	struct contact *contact = find_contact(gestures, finger);
	if (type == INPUT_POINTER_SCROLL) {
		turn_wheel(gestures, report);
	} else if (contact) {
		move(&gestures->steering, contact, report);
		if (is_cancel || type == INPUT_TOUCH_UP || (is_click && !report->pressed)) {
			lift(gestures, contact, is_cancel);
		}
	} else if (is_down) {
		come_down(gestures, finger, report);
	}
}

void gestures_step_back(struct gestures *gestures) {
	if (gestures->is_active) {
		effects_show(&gestures->effects, false);
	}
}

// Returns whether anything glides.
static bool take_stock(struct gestures *gestures) {
	bool glides = false;
	FOR_EACH_MOVER(mover, &gestures->steering) {
		glides |= mover->state == MOVER_GLIDING;
	}
	gestures->is_active = glides;
	FOR_EACH_CONTACT(contact, &gestures->steering) {
		gestures->is_active |= contact->state != CONTACT_UP;
	}
	return glides;
}

struct gesture_outcome gestures_run(struct gestures *gestures, struct frame *frame,
	const struct frame_job *job, const struct array *reports, struct array *news) {
	if (!gestures->is_active && reports->count == 0) {
		return (struct gesture_outcome){ 0 };
	}
	gestures->frame = frame;
	gestures->job = job;
	gestures->has_changed = false;
	gestures->steering.news = news;
	gestures->steering.time_ns = job->time_ns;
	if (gestures->is_active) {
		catch_up(gestures);
		steering_advance(&gestures->steering);
	}
	for (size_t i = 0; i < reports->count; i++) {
		handle_report(gestures, (const struct input_report *)reports->items + i);
	}
	steering_advance(&gestures->steering);
	struct painting *painting = catch_up(gestures);
	gestures->has_changed |= effects_follow(&gestures->effects, &gestures->steering, painting);
	effects_show(&gestures->effects, true);
	return (struct gesture_outcome){ gestures->has_changed, take_stock(gestures) };
}

struct gestures *gestures_create(void) {
	return calloc(1, sizeof(struct gestures));
}

void gestures_destroy(struct gestures *gestures) {
	if (!gestures) {
		return;
	}
	gestures_step_back(gestures);
	FOR_EACH_CONTACT(contact, &gestures->steering) {
		json_decref(contact->names);
		bookmark_finish(&contact->bookmark);
	}
	FOR_EACH_MOVER(mover, &gestures->steering) {
		json_decref(mover->names);
		bookmark_finish(&mover->bookmark);
	}
	free(gestures);
}
