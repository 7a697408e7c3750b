// One finger, or the pointer with its button down.
//
//     UP --down--> PRESSING --moves far enough--> DRAGGING
//     UP, PRESSING or DRAGGING --a gesture takes it--> STEERING
//     any --up, cancel, or its node goes--> UP
#pragma once

#include "gesture/mover.h"

enum contact_state { CONTACT_UP, CONTACT_PRESSING, CONTACT_DRAGGING, CONTACT_STEERING };

enum { CONTACT_SAMPLES = 32 };

// Zeroed is up.
struct contact {
	enum contact_state state;
	int finger; // as input_finger() gives it, or CONTACT_POINTER
	struct point start, at;
	struct {
		struct point at;
		uint64_t time_ns;
	} samples[CONTACT_SAMPLES]; // a ring of the latest
	size_t sample_count;

	// While it presses or drags:
	struct bookmark bookmark;
	struct spot node; // the innermost under it that matters, or none if it is on nothing
	json_t *names; // for events, which may outlive the node
	bool is_inside;

	// While it steers:
	struct mover *mover;
	struct point followed; // as far as here
};

enum { CONTACT_POINTER = -1 };

static inline bool contact_is_on_node(const struct contact *contact) {
	return contact->state == CONTACT_PRESSING || contact->state == CONTACT_DRAGGING;
}

void contact_begin(struct contact *contact, int finger, struct point at, uint64_t time_ns);
void contact_move(struct contact *contact, struct point at, uint64_t time_ns);
// From where it came down.
struct point contact_travel(const struct contact *contact);
// Whether that is more than a finger's unsteadiness.
bool contact_has_left_start(const struct contact *contact);
// Whether the distance between two has changed by as much.
bool contact_pinches(const struct contact *one, const struct contact *other);
// Over its last moments, in pixels a second; 0 if that is too slow for a flick.
struct point contact_velocity(const struct contact *contact);
// So that its movement so far does not count as a flick.
void contact_forget_velocity(struct contact *contact);

// `node` is what the hit's spot is in. These three send events.
void contact_press(struct contact *contact, const struct hit *hit, struct spot node, struct array *news);
void contact_drag(struct contact *contact, struct array *news);
void contact_release(struct contact *contact, struct painting *painting, struct array *news);
// Leaves it up. There is an event only if it was on a node.
void contact_cancel(struct contact *contact, struct array *news);

// Finds its node again. Returns false if that is gone.
bool contact_refresh(struct contact *contact, struct painting *painting);
void contact_check_inside(struct contact *contact, struct painting *painting);
