// How far a view's vertices reach towards each side of a camera that looks down -z. It frames models far
// more closely than their boxes can, since those grow with every turn on the way up a hierarchy.
#pragma once

#include "frame/pose.h"

enum { SILHOUETTE_WIDTHS = 5 };

// Zeroed is unknown.
struct silhouette {
	bool is_known;
	// The most that ±x or ±y, plus z times the slope of the camera's side, comes to.
	double across[SILHOUETTE_WIDTHS][2], up[2];
	double nearest, farthest;
};

// Whether the view has a model, no animations but clips, and few enough vertices to look at so many times.
bool silhouette_suits(const struct roster *roster, size_t view, size_t pose_count);
// Takes in the view as it is posed.
void silhouette_add(struct silhouette *silhouette, struct pose pose, size_t view);
// `aspect` is width over height. Returns false, and writes nothing, if there is nothing to go by.
bool silhouette_camera(const struct silhouette *silhouette, double aspect, struct raster_camera *camera);
