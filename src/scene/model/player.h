// The moving state of one model node. Once it is committed, only the frame writes to it.
#pragma once

#include "scene/model/rig.h"
#include "scene/resource/mesh.h"

// A mesh that joints or weights deform. Its part has it in place of the file's.
struct puppet {
	const struct rig_part *rigging;
	const struct player *player;
	struct node *node;
	struct mesh *mesh; // a reference
	float *positions, *normals; // its drawn ones; its given ones stay at rest
	// What it was last deformed by.
	float (*joints)[4][4]; // by columns
	float *weights;
	bool is_posed, is_stale;
};

struct player_part {
	struct node *node; // a reference; it may have been removed
	float position[3], quaternion[4], scale[3]; // at rest
};

struct player {
	struct shared shared;
	struct rig *rig; // a reference
	struct player_part *parts;
	float *weights;
	size_t puppet_count;
	struct puppet *puppets;

	bool has_started, joins_late; // its tree's clock is already running
	uint32_t clip; // that it is playing, as a node has it
	float speed;
	int64_t since_ns; // on the tree's clock: when it had got to
	double played_ns; // this point
};

// Takes references to the rig and to the node of each of its parts.
struct player *player_create(struct reader *reader, struct rig *rig, struct node *const *nodes);

// Follows the node's `clip`, `speed` and `time`, and poses the parts.
void player_play(struct node *model, int64_t time_ns);
// Of the clip that it is playing, or 0.
double player_duration_ns(const struct player *player);
// Poses the parts as they are at a share of the way through the clip.
void player_seek(struct player *player, double share);
