// Decides which gesture takes which fingers, and moves each gesture's node by them.
#pragma once

#include "gesture/contact.h"

enum { MAX_CONTACTS = 64, MAX_MOVERS = 32 }; // at once; further ones are ignored

// Zeroed is at rest.
struct steering {
	struct contact contacts[MAX_CONTACTS];
	struct mover movers[MAX_MOVERS];
	struct array *news;
	uint64_t time_ns; // of the frame
};

#define FOR_EACH_CONTACT(each, owner) \
	for (struct contact *each = (owner)->contacts; each < (owner)->contacts + MAX_CONTACTS; each++)
#define FOR_EACH_MOVER(each, owner) \
	for (struct mover *each = (owner)->movers; each < (owner)->movers + MAX_MOVERS; each++)

// Whether a node answers to a gesture, or keeps drags from those around it.
bool steering_concerns(struct spot node);

// For a finger that has just come down on `node`. Returns whether it joined a gesture or caught a glide.
bool steering_catch(struct steering *steering, struct contact *contact, struct spot node);
// Whether it and another on the same node have begun a pinch, for which neither need go far.
bool steering_finds_pinch(struct steering *steering, const struct contact *contact);
// For one that has just begun to move. Returns whether a gesture took it.
bool steering_take(struct steering *steering, struct contact *contact);
// For one that steers. The last to leave a node may flick it.
void steering_leave(struct steering *steering, struct contact *contact, bool may_flick);
// The distance is in pixels.
void steering_wheel(struct steering *steering, struct spot node, struct point at, struct point distance);

// Brings the nodes up to their fingers and to the time.
void steering_advance(struct steering *steering);
// Finds the nodes again, and ends the gestures of those that are gone.
void steering_refresh(struct steering *steering, struct painting *painting);
