#include "frame/pose.h"

#include "base/pool.h"
#include "base/util.h"
#include "frame/transform.h"

// Nodes in one task: some tens of microseconds.
enum { CHUNK = 512 };

struct level {
	const struct tree *tree;
	struct pose pose;
	int64_t time_ns;
	size_t depth;
	atomic_bool is_animating;
};

static inline bool animate(const struct animation *animation, void *node, int64_t time_ns) {
	bool is_animating = false;
	for (; animation; animation = animation->next) {
		is_animating |= animation_apply(animation, time_ns, node);
	}
	return is_animating;
}

static bool animate_views(const struct level *level) {
	bool is_animating = false;
	for (size_t i = 0; i < level->tree->views.count; i++) {
		uint32_t index = level->tree->order[i];
		struct element *node = tree_node(level->tree, index)->view.element;
		is_animating |= animate(node->animations, node, level->time_ns) && node->visible;
		level->pose.visibility[index] = node->visible && node->opacity > 0 ? NODE_SHOWN : VIEW_HIDDEN;
	}
	return is_animating;
}

static void pose_chunk(void *context, size_t chunk, int worker) {
	(void)worker;
	struct level *level = context;
	const struct tree *tree = level->tree;
	const struct pose pose = level->pose;
	const int64_t time_ns = level->time_ns;
	const bool is_top = level->depth == 1;
	struct node *nodes = tree->nodes.items;
	size_t start = tree->level_starts[level->depth] + chunk * CHUNK;
	const uint32_t *end = tree->order + MIN(start + CHUNK, tree->level_starts[level->depth + 1]);
	bool is_animating = false;

	// A loop of its own, so that the divisions of many nodes overlap.
	for (const uint32_t *index = tree->order + start; index < end; index++) {
		struct node *node = &nodes[*index];
		uint8_t visibility = MIN(node->visible ? NODE_SHOWN : NODE_HIDDEN, pose.visibility[node->parent]);
		pose.visibility[*index] = visibility;
		// A hidden camera still sees.
		is_animating |= animate(node->animations, node, time_ns) &&
			visibility >= (node->carries_camera ? NODE_HIDDEN : NODE_SHOWN);
	}
	for (const uint32_t *index = tree->order + start; index < end; index++) {
		const struct node *node = &nodes[*index];
		const struct raster_draw *parent = &pose.draws[node->parent];
		struct raster_draw *draw = &pose.draws[*index];
		transform_compose(
			is_top ? NULL : &parent->to_world, node->position, node->rotation, node->scale, &draw->to_world);
		draw->opacity = is_top ? node->opacity : node->opacity * parent->opacity;
		bool is_drawn = node->type == NODE_MESH && pose.visibility[*index] == NODE_SHOWN && draw->opacity > 0;
		draw->mesh = is_drawn ? tree->meshes[node->mesh].raster : NULL;
		draw->material = &tree->materials[is_drawn ? node->material : 0].raster;
	}
	if (is_animating) {
		atomic_store_explicit(&level->is_animating, true, memory_order_relaxed);
	}
}

bool pose_tree(struct pool *pool, const struct tree *tree, uint64_t time_ns, struct pose pose) {
	struct level level = { .tree = tree, .pose = pose, .time_ns = tree_time(tree, time_ns) };
	atomic_init(&level.is_animating, animate_views(&level));
	for (level.depth = 1; level.depth < tree->level_count; level.depth++) {
		size_t count = tree->level_starts[level.depth + 1] - tree->level_starts[level.depth];
		pool_run(pool, howmany(count, CHUNK), pose_chunk, &level);
	}
	return atomic_load(&level.is_animating);
}
