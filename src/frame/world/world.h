// The 3D worlds inside the views of one tree, posed only when one of them may have changed.
#pragma once

#include "frame/world/deform.h"
#include "frame/world/pose.h"
#include "scene/resource/mesh.h"

struct world {
	uint64_t version;
	size_t light_count; // that are on
	struct volume content; // if it has no camera, or orbits
	struct silhouette silhouette; // likewise
	bool is_measured; // those are up to date
	bool is_touched;
};

struct worlds {
	struct tree *tree;
	struct roster roster;
	struct pose pose;
	struct cast cast;
	struct array draws, lights;
	struct world each[SCENE_MAX_VIEWS]; // by the views' numbers, like the next
	struct motion motions[SCENE_MAX_VIEWS];
	uint64_t version;
	uint64_t resource_clock; // the tree's, when they were last posed
	uint64_t listing; // goes up when a view may have other materials or textures
	int64_t time_ns;
	bool is_touched;
};

void worlds_init(struct worlds *worlds, struct tree *tree);
// It reads nothing of the tree.
void worlds_finish(struct worlds *worlds);

void worlds_touch(struct worlds *worlds, const struct element *view);
// Marks the instances of each view whose world changes. Returns false when out of memory.
// What follows is for after this, and before the next delivery.
bool worlds_pose(struct worlds *worlds, struct pool *pool, int64_t time_ns);

// For a texture of the view with that number that is drawn anew, now or at a later time.
void world_follow_texture(struct worlds *worlds, size_t view, bool has_changed, int64_t holds_until);
// Comes after a texture has been given other pixels.
void worlds_derive(struct worlds *worlds);

// It goes up with every change.
uint64_t world_version(const struct worlds *worlds, const struct element *view);
bool world_is_animating(const struct worlds *worlds, const struct element *view);
// The time before which nothing in it moves.
int64_t world_holds_until(const struct worlds *worlds, const struct element *view);
// The camera that a view looks through, or NULL if it frames its content.
const struct placement *world_camera(const struct worlds *worlds, const struct element *view);
// Where that is, or the framing, before any orbit. Returns false if there is nothing to see.
bool world_resting_camera(
	const struct worlds *worlds, const struct element *view, double aspect, struct raster_camera *camera);
// Fills in all but the opacity. Returns false if there is nothing to see.
bool world_view(const struct worlds *worlds, const struct element *element, struct raster_rect rect,
	struct raster_view *result);
// Where the point that a label is anchored to shows. Returns false if the anchor is hidden, the point is not
// between the near and far planes, or it is covered and the label minds.
bool world_project(const struct worlds *worlds, const struct element *view, struct raster_rect rect,
	const struct element *label, struct point *pixel);
