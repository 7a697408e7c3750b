// A view's lights in eye space, in the form that shading needs.
#pragma once

#include "raster/raster.h"

enum { STUDIO_SOFTBOXES = 4 };

struct lamp {
	bool is_local, is_spot;
	bool has_ambient; // that depends on the place
	float vector[3]; // its position if it is local, and else the unit vector towards it
	float diffuse[3], specular[3], ambient[3];
	float attenuation[3];
	float axis[3]; // of a spot: the unit vector against its direction
	float edge_slope, edge_offset; // from the cosine to the axis, to 0 outside the cone and 1 inside
	float cone_cosine, cone_sine; // of an angle a little wider than it; both 0 if that is past a right angle
	float exponent;
	unsigned whole_exponent; // the same, if multiplying is the quicker way to it, and else 0
	float least_cosine; // that it can take without underflow
};

struct softbox {
	float direction[3], radiance;
	float sides[2][3]; // across and along it, each longer as that side is shorter
};

struct lamps {
	struct lamp *items;
	size_t count;
	bool any_local;
	float ambient[3]; // all that is the same everywhere
	float exposure; // a factor
	float up[3];
	struct softbox softboxes[STUDIO_SOFTBOXES];
};

// Needs lamps->items to have room.
void lamps_prepare(struct lamps *lamps, const struct raster_view *view);
