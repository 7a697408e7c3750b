// A view3d on the page. It is drawn in place if it can be, and else to a picture that is shown as an image.
//
// A still view is not to be drawn again for a change above it. The first view of all is kept in the backdrop
// for that, with all that is under it. Any other is kept as a picture.
#pragma once

#include "frame/page/draft.h"

enum viewport_mode { VIEWPORT_IN_PLACE, VIEWPORT_IN_BACKDROP, VIEWPORT_AS_PICTURE };

// While this stays the same, so do the view's pixels.
struct view_look {
	struct raster_view view;
	struct raster_rect rect; // on the surface, or on the picture
	struct area area; // what shows of that
	uint64_t version;
	enum viewport_mode mode;
	bool is_animating;
};

struct viewport {
	struct view_look look;
	bool is_unchanged; // by the last painting, in place
	bool is_stale; // the picture is
	struct raster_paint paint;
	struct raster_image *picture;
};

// Takes up the draft's alpha. Returns false when out of memory.
bool viewport_paint(struct draft *draft);
// `pixels` is scratch memory, and `job` says what to cancel by and count in. Returns as raster_render() does.
int viewport_draw_picture(
	struct viewport *viewport, struct raster *raster, struct raster_job job, struct array *pixels);
void viewport_destroy(struct viewport *viewport);
