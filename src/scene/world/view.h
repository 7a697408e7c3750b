// The 3D settings of a view3d, which its element holds.
#pragma once

#include "raster/raster.h"
#include "scene/interaction.h"

enum viewer { VIEWER_LOCAL, VIEWER_INFINITE };

struct view_settings {
	struct node *root; // owned; its children are the view's
	struct node *camera; // shared, or NULL for the first
	uint32_t number; // among the tree's views
	uint32_t samples;
	bool supersamples;
	enum raster_resolve resolve;
	float clip_planes[RASTER_MAX_CLIP_PLANES][4]; // zeros cut nothing
	float ambient[4];
	enum viewer viewer;
	struct raster_environment environment;
	struct orbit orbit;
};

// It has a view3d's position and size too, and builds on the table of a box.
extern const struct property_table view_table;

void view_finish(struct view_settings *view);
