// The calls to the rasterizer that make one draw: views to their pictures, the backdrop, then the surface.
#pragma once

#include "frame/painting.h"

// Its memory is kept from one draw to the next.
struct passes {
	struct raster *raster;
	struct array pixels; // of a view on its way to its picture
	struct raster_surface backdrop; // with no pixels until something is above a still view
	uint64_t backdrop_serial; // of the page that it was made for
};

// Draws what the job's surface lacks of an updated painting. Returns as raster_render() does.
int passes_draw(struct passes *passes, struct painting *painting, const struct frame_job *job);
// Leaves the rasterizer alone.
void passes_finish(struct passes *passes);
