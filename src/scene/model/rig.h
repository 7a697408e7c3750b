// What moves in a model file: clips, skins and morph targets. Immutable, and shared by all its nodes.
#pragma once

#include "scene/reading/property.h"

// Each is NULL, or has 3 floats for each vertex.
struct morph_target {
	float *positions, *normals;
};

struct influence {
	uint32_t joint;
	float weight;
};

// How the vertices of one mesh follow joints and weights.
struct deformer {
	size_t vertex_count;
	size_t joint_count; // that a skin needs
	size_t influence_count; // for each vertex; their weights add up to 1
	struct influence *influences;
	size_t target_count;
	struct morph_target *targets;
};

struct skin {
	size_t joint_count;
	size_t *joints; // parts
	float *matrices; // 16 for each joint, from the mesh to it; or NULL for identities
};

struct rig_part {
	const struct deformer *deformer; // NULL unless its mesh has a skin or weights
	const struct skin *skin; // or NULL
	size_t first_weight, weight_count; // among the rig's
};

struct track {
	size_t part;
	bool moves_weights; // rather than a property of the part's node
	struct property weights; // what the animation then takes for its property
	struct animation *animation;
};

struct rig_clip {
	double duration_ns;
	size_t track_count;
	struct track *tracks;
};

struct rig {
	struct shared shared;
	size_t part_count, weight_count, clip_count;
	struct rig_part *parts;
	float *weights; // at rest
	struct rig_clip *clips;
	json_t *clip_names; // indices into clips
	struct array blocks; // of pointers to all the memory above
};

// The reader's resolver is the file's.
struct rig *rig_read(struct reader *reader, const json_t *document);
