// The properties that say how a node answers to touch, and those that gestures move.
#pragma once

#include <stdbool.h>

enum pointer_events { POINTER_EVENTS_AUTO, POINTER_EVENTS_NONE, POINTER_EVENTS_BOX };

// Of every node, 2D or 3D.
struct interaction {
	struct pressed *pressed; // shared, or NULL
	enum pointer_events pointer_events;
	bool is_draggable;
};

// A bit for each axis.
enum scroll_axes { SCROLL_NONE, SCROLL_X, SCROLL_Y, SCROLL_BOTH };

// Of a group, a row or a column.
struct handling {
	enum scroll_axes scroll;
	bool pan;
	bool is_stretched; // by a gesture, so its scroll_offset may be past the content's ends
	float zoom_range[2];
	float pan_bounds[4]; // x, y, width and height; all zeros for the parent's box
};

// Of a camera or a view.
struct orbit {
	bool is_on;
	float angles[2]; // yaw and pitch, from where the camera is
	float zoom;
	float target[4]; // the last is 0 for the default
	float axis[3]; // zeros for the default
	float yaw_range[2], pitch_range[2], zoom_range[2];
};
