// How far a view's vertices reach towards each side of a camera that looks down -z from above. It frames
// models far more closely than their boxes can, since those grow with every turn on the way up a hierarchy.
#pragma once

#include "frame/world/pose.h"
#include "scene/world/volume.h"

enum { SILHOUETTE_WIDTHS = 5 };

struct silhouette {
	bool has_model;
	bool is_known; // else the view's volume has to do
	// The most that ±x or ±y, plus z times the slope of the camera's side, comes to.
	double across[SILHOUETTE_WIDTHS][2], up[2];
	double nearest, farthest;
};

// It will be known if the view has a model, no animations but clips, and few enough vertices.
void silhouette_begin(
	struct silhouette *silhouette, const struct roster *roster, size_t view, size_t pose_count);
// Takes in the view as it is posed.
void silhouette_add(struct silhouette *silhouette, struct pose pose, size_t view);
// `view_aspect` is width over height.
struct raster_camera silhouette_camera(
	const struct silhouette *silhouette, const struct volume *content, double view_aspect);
