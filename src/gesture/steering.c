#include "gesture/steering.h"

#define CLOSEST_PINCH 4.0 // pixels from the fingers' middle; nearer than that, their spread says little

static const struct gesture_kind *const kinds[] = { &scroll_gesture, &pan_gesture, &orbit_gesture };

bool steering_concerns(struct spot node) {
	bool concerns = spot_interaction(node)->is_draggable;
	for (size_t i = 0; i < LENGTH(kinds); i++) {
		concerns |= kinds[i]->holder(node).page != NULL;
	}
	return concerns;
}

struct choice {
	const struct gesture_kind *kind; // or NULL
	struct spot node;
};

// How a gesture comes to be chosen.
enum claim { CLAIM_MOVING = 1 << 0, CLAIM_ZOOMING = 1 << 1, CLAIM_PAST_DRAGGABLE = 1 << 2 };

// The innermost at or above a node that has one of the claims.
static struct choice choose(struct spot node, struct point movement, unsigned claims) {
	for (; node.page; node = spot_parent(node)) {
		if (spot_interaction(node)->is_draggable && !(claims & CLAIM_PAST_DRAGGABLE)) {
			break;
		}
		for (size_t i = 0; i < LENGTH(kinds); i++) {
			if (kinds[i]->holder(node).page &&
				(((claims & CLAIM_ZOOMING) && kinds[i]->zoom) ||
					((claims & CLAIM_MOVING) && gesture_can_follow(kinds[i], node, movement)))) {
				return (struct choice){ kinds[i], node };
			}
		}
	}
	return (struct choice){ 0 };
}

// The one that is at work on the node, or a new one. NULL if there is none to be had.
static struct mover *mover_for(struct steering *steering, struct choice choice) {
	struct mover *idle = NULL;
	FOR_EACH_MOVER(mover, steering) {
		if (mover->state == MOVER_IDLE) {
			idle = mover;
		} else if (mover->kind == choice.kind && mover->node.instance == choice.node.instance) {
			return mover;
		}
	}
	return choice.kind && idle && mover_begin(idle, choice.kind, choice.node, steering->news) ? idle : NULL;
}

static bool steers(const struct contact *contact, const struct mover *mover) {
	return contact->state == CONTACT_STEERING && contact->mover == mover;
}

static size_t count_fingers(struct steering *steering, const struct mover *mover) {
	size_t count = 0;
	FOR_EACH_CONTACT(contact, steering) {
		count += steers(contact, mover);
	}
	return count;
}

struct hand {
	struct point middle;
	double spread;
};

static struct hand hand_of(const struct point *fingers, size_t count) {
	struct hand hand = { 0 };
	for (size_t i = 0; i < count; i++) {
		hand.middle.x += fingers[i].x / (float)count;
		hand.middle.y += fingers[i].y / (float)count;
	}
	for (size_t i = 0; i < count; i++) {
		hand.spread += hypotf(fingers[i].x - hand.middle.x, fingers[i].y - hand.middle.y) / (double)count;
	}
	hand.spread = MAX(hand.spread, CLOSEST_PINCH);
	return hand;
}

// All fingers are taken at once, or two that move together would seem to pinch by turns.
static void follow(struct steering *steering, struct mover *mover) {
	struct point before[MAX_CONTACTS];
	struct point after[MAX_CONTACTS];
	size_t count = 0;
	FOR_EACH_CONTACT(contact, steering) {
		if (steers(contact, mover)) {
			before[count] = contact->followed;
			after[count++] = contact->followed = contact->at;
		}
	}
	if (count > 0 && !same_bytes(before, after, count * sizeof(*before))) {
		const struct hand from = hand_of(before, count);
		const struct hand to = hand_of(after, count);
		mover_follow(mover, from.middle, to.middle, to.spread / from.spread);
	}
}

static void join(struct steering *steering, struct contact *contact, struct mover *mover) {
	contact_cancel(contact, steering->news);
	contact->state = CONTACT_STEERING;
	contact->mover = mover;
	mover->state = MOVER_HELD;
}

bool steering_catch(struct steering *steering, struct contact *contact, struct spot node) {
	struct mover *caught = NULL;
	FOR_EACH_MOVER(mover, steering) {
		if (mover->state == MOVER_IDLE || !spot_is_within(node, mover->node)) {
			continue;
		}
		if (mover->state == MOVER_GLIDING && !mover_is_fast(mover)) {
			mover_let_go(mover, (struct point){ 0 }, steering->time_ns);
		} else if (!caught || spot_is_within(mover->node, caught->node)) {
			caught = mover;
		}
	}
	if (caught) {
		follow(steering, caught);
		join(steering, contact, caught);
	}
	return caught;
}

static bool may_be_taken(const struct contact *contact, struct spot node) {
	struct spot inner = contact->node;
	if (!contact_is_on_node(contact) || !spot_is_within(inner, node)) {
		return false;
	}
	while (!spot_interaction(inner)->is_draggable && !spot_is_within(node, inner)) {
		inner = spot_parent(inner);
	}
	return !spot_interaction(inner)->is_draggable;
}

bool steering_finds_pinch(struct steering *steering, const struct contact *contact) {
	const struct choice zoomer = choose(contact->node, (struct point){ 0 }, CLAIM_ZOOMING);
	FOR_EACH_CONTACT(other, steering) {
		if (zoomer.kind && may_be_taken(other, zoomer.node) && contact_pinches(contact, other)) {
			return true;
		}
	}
	return false;
}

static struct choice choose_for_drag(struct steering *steering, const struct contact *contact) {
	const struct choice zoomer = choose(contact->node, (struct point){ 0 }, CLAIM_ZOOMING);
	FOR_EACH_CONTACT(other, steering) {
		if (zoomer.kind && other != contact && may_be_taken(other, zoomer.node)) {
			return zoomer;
		}
	}
	// One that has no room to move may yet get a second finger.
	const struct choice follower = choose(contact->node, contact_travel(contact), CLAIM_MOVING);
	return follower.kind ? follower : zoomer;
}

bool steering_take(struct steering *steering, struct contact *contact) {
	struct mover *mover = mover_for(steering, choose_for_drag(steering, contact));
	if (!mover) {
		return false;
	}
	follow(steering, mover);
	FOR_EACH_CONTACT(other, steering) {
		if (may_be_taken(other, mover->node)) {
			join(steering, other, mover);
		}
	}
	return true;
}

void steering_leave(struct steering *steering, struct contact *contact, bool may_flick) {
	struct mover *mover = contact->mover;
	follow(steering, mover);
	contact->state = CONTACT_UP;
	FOR_EACH_CONTACT(other, steering) {
		if (steers(other, mover)) {
			contact_forget_velocity(other);
		}
	}
	if (count_fingers(steering, mover) == 0) {
		mover_let_go(mover, may_flick ? contact_velocity(contact) : (struct point){ 0 }, steering->time_ns);
		if (!mover_glide(mover, steering->time_ns)) {
			mover_end(mover, steering->news);
		}
	}
}

void steering_wheel(struct steering *steering, struct spot node, struct point at, struct point distance) {
	const unsigned claims = CLAIM_MOVING | CLAIM_ZOOMING | CLAIM_PAST_DRAGGABLE;
	struct choice choice = choose(node, distance, claims);
	// Most mice have one wheel, which then serves a list that runs across.
	if (!choice.kind) {
		distance = (struct point){ distance.y, 0 };
		choice = choose(node, distance, claims);
	}
	struct mover *mover = distance.x != 0 || distance.y != 0 ? mover_for(steering, choice) : NULL;
	if (mover && count_fingers(steering, mover) == 0) {
		mover_wheel(mover, distance, at, steering->time_ns);
	}
}

void steering_advance(struct steering *steering) {
	FOR_EACH_MOVER(mover, steering) {
		if (mover->state == MOVER_HELD) {
			follow(steering, mover);
		} else if (mover->state == MOVER_GLIDING && !mover_glide(mover, steering->time_ns)) {
			mover_end(mover, steering->news);
		}
	}
}

void steering_refresh(struct steering *steering, struct painting *painting) {
	FOR_EACH_MOVER(mover, steering) {
		if (mover->state != MOVER_IDLE && !mover_refresh(mover, painting)) {
			mover_end(mover, steering->news);
		}
	}
	FOR_EACH_CONTACT(contact, steering) {
		if (contact_is_on_node(contact)
				? !contact_refresh(contact, painting)
				: contact->state == CONTACT_STEERING && contact->mover->state == MOVER_IDLE) {
			contact_cancel(contact, steering->news);
		}
	}
}
