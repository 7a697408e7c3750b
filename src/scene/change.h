// One checked step of an update, on its way to a tree.
#pragma once

#include "scene/property.h"
#include "scene/tree.h"

enum change_kind {
	CHANGE_NODE, // sets a property, which ends its animation
	CHANGE_ANIMATION, // starts one from the present value, or ends one; with no property, ends all
	CHANGE_MATERIAL,
	CHANGE_MESH,
	CHANGE_TEXTURE,
};

struct change {
	enum change_kind kind;
	uint32_t index; // of the node or resource
	struct tree *tree;
	const struct property *property;
	union {
		union value value;
		struct animation *animation; // owned, until it is applied
		struct tree_mesh mesh;
		const struct raster_texture *texture;
	};
};

void change_apply(struct change *change, uint64_t time_ns);
void change_finish(struct change *change);

// Brings what the tree derives up to date, after a run of changes.
void tree_settle(struct tree *tree);
void tree_finish(struct tree *tree);
