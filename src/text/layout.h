// What a finished layout holds. Lengths are from the node's position.
#pragma once

#include "text/face.h"
#include "text/text.h"

struct stamp {
	const struct glyph *glyph;
	struct point position; // y is from its run's baseline
};

enum run_kind {
	RUN_OUTLINES,
	RUN_IMAGE, // one stamp
	RUN_STRIPE, // no stamps: it fills its ink
};

// Short, so that a tile or a view looks at few glyphs that are not in it.
enum { RUN_MAX_STAMPS = 32 };

// Neighbours that are drawn alike.
struct run {
	enum run_kind kind;
	struct bounds ink;
	float baseline, size, rotation;
	float reach; // of its glyphs from their origins, in ems
	bool has_color;
	float color[4];
	uint32_t first_stamp, stamp_count;
};

struct text_layout {
	struct shared shared;
	struct bounds box, ink;
	float first_baseline, run;
	struct array runs, stamps;
	struct array faces; // holds those of its glyphs
	struct path square; // from 0 to 1, if it has stripes
};
