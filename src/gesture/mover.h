// A node that a gesture is moving.
//
//     IDLE --grab--> HELD --let go--> GLIDING --at rest, or set by a client--> IDLE
//     IDLE --wheel--> GLIDING --grab--> HELD
#pragma once

#include "frame/hit/bookmark.h"
#include "gesture/kind.h"
#include "gesture/news.h"

enum mover_state { MOVER_IDLE, MOVER_HELD, MOVER_GLIDING };

// Zeroed is idle.
struct mover {
	enum mover_state state;
	const struct gesture_kind *kind;
	struct bookmark bookmark;
	struct spot node;
	json_t *names; // for events, which may outlive the node
	struct glide glides[2];
	double left_at[2]; // by its last step, and finer than the node holds it
	uint64_t time_ns; // of that
};

// Whether a gesture of this kind has room to follow a movement on the surface.
bool gesture_can_follow(const struct gesture_kind *kind, struct spot node, struct point movement);

// Makes an idle mover held. Returns false when out of memory.
bool mover_begin(struct mover *mover, const struct gesture_kind *kind, struct spot node, struct array *news);
void mover_end(struct mover *mover, struct array *news);
// Finds its node again. Returns false if that is gone, or no longer has the gesture.
bool mover_refresh(struct mover *mover, struct painting *painting);

// The fingers' middle has gone from one point to another, and their spread has grown by a factor.
void mover_follow(struct mover *mover, struct point from, struct point to, double factor);
// The velocity is the finger's, in pixels a second.
void mover_let_go(struct mover *mover, struct point velocity, uint64_t time_ns);
// Scrolls by so many pixels of the surface, or zooms at a point.
void mover_wheel(struct mover *mover, struct point distance, struct point at, uint64_t time_ns);
// Returns false once it is at rest.
bool mover_glide(struct mover *mover, uint64_t time_ns);
// Whether it glides so fast that a touch is meant to stop it.
bool mover_is_fast(const struct mover *mover);
