// What 2D nodes hold that is too big to copy. All of it is reference-counted and, unless a morph has made it,
// immutable.
#pragma once

#include "base/shared.h"
#include "decode/decode.h"
#include "raster/raster.h"

struct shared_path {
	struct shared shared;
	struct path path;
	struct bounds bounds;
};

struct point_list {
	struct shared shared;
	const struct point *points;
	size_t count;
	size_t most; // past which appending drops the oldest
	struct point_block *block; // holds the points
};

// There is at least one length, and none is negative.
struct dash_list {
	struct shared shared;
	size_t count;
	float lengths[];
};

struct picture_frame {
	struct raster_image *image;
	uint64_t end_ns; // from the start of a play
};

// An image file: frames of pixels, or a drawing.
struct picture {
	struct shared shared;
	float size[2]; // above 0
	struct drawing *drawing; // or NULL; it takes nothing from the page but a tint
	struct video_frame *video; // that its one frame shows, or NULL
	struct decoded_file packed; // that its frames are read from as they are drawn, or zeros
	struct picture *unpacked; // a copy of those, if a paint has needed one
	uint32_t plays; // 0 is forever
	size_t frame_count; // 0 for a drawing
	struct picture_frame frames[];
};

enum fit { FIT_CONTAIN, FIT_COVER, FIT_FILL, FIT_NONE };
enum filter { FILTER_SMOOTH, FILTER_NEAREST };
enum paint_units { UNITS_BOX, UNITS_PIXELS };

// All of a gradient that can move. It is nothing but floats.
struct gradient_numbers {
	struct point from, to;
	float from_radius, to_radius;
	float transform[6];
	struct raster_stop stops[];
};

// A point of it goes through `transform`, then through its units or its fit, into the node's coordinates.
struct paint {
	struct shared shared;
	struct raster_paint raster; // complete, but for to_surface
	float transform[6];
	enum paint_units units; // of a gradient, like the next three
	struct gradient_numbers *numbers;
	size_t stop_count;
	bool is_copy;
	enum fit fit; // of an image, like the next two
	enum filter filter;
	struct picture *picture; // never a drawing
	struct path edge; // round the picture, in its pixels
};

// 0 for an image.
size_t gradient_count_floats(const struct paint *paint);
// Whether two differ in their numbers alone.
bool gradients_match(const struct paint *a, const struct paint *b);
// One whose numbers may be changed. Returns NULL when out of memory.
struct paint *gradient_copy(const struct paint *model);
void gradient_follow_numbers(struct paint *paint);

struct marquee {
	float speed, gap, pause;
};

// Only delivery and the frame use these fields, and they may change them.
struct shared_text {
	struct shared shared;
	struct text_layout *layout;
	struct lettering *lettering;
	struct dial *dial; // of a clock, or NULL
	struct marquee marquee;
	bool is_same; // as the text that it replaces, so a marquee goes on from where it is
	int64_t start_ns; // of a marquee, on the tree's clock
};
