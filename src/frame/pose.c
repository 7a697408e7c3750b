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
};

static inline bool animate(struct node *node, int64_t time_ns) {
	bool is_animating = false;
	for (const struct animation *animation = node->animations; animation; animation = animation->next) {
		is_animating |= animation_apply(animation, time_ns, node);
	}
	return is_animating;
}

// The motion of one view at a time, as a task goes through nodes in document order.
struct motion_tally {
	size_t view;
	uint32_t end; // of its nodes
	unsigned motion;
};

static void tally_report(const struct level *level, const struct motion_tally *tally) {
	atomic_fetch_or_explicit(&level->pose.motions[tally->view], tally->motion, memory_order_relaxed);
}

static struct motion_tally tally_from(const struct tree *tree, size_t view, uint32_t node) {
	const struct tree_view *views = tree->views.items;
	while (tree_node(tree, views[view].node)->view.end <= node) {
		view++;
	}
	return (struct motion_tally){ view, tree_node(tree, views[view].node)->view.end, 0 };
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
	struct motion_tally tally = { 0 };

	// A loop of its own, so that the divisions of many nodes overlap.
	for (const uint32_t *index = tree->order + start; index < end; index++) {
		struct node *node = &nodes[*index];
		bool is_visible = node->visible & pose.is_visible[node->parent];
		pose.is_visible[*index] = is_visible;
		if (!node->animations) {
			continue;
		}
		if (*index >= tally.end) {
			tally_report(level, &tally);
			tally = tally_from(tree, tally.view, *index);
		}
		// A hidden camera still sees.
		bool shows = animate(node, time_ns) && (is_visible || node->carries_camera);
		tally.motion |= shows ? MOTION_POSSIBLE | MOTION_SHOWS : MOTION_POSSIBLE;
	}
	tally_report(level, &tally);
	for (const uint32_t *index = tree->order + start; index < end; index++) {
		const struct node *node = &nodes[*index];
		const struct raster_draw *parent = &pose.draws[node->parent];
		struct raster_draw *draw = &pose.draws[*index];
		transform_compose(
			is_top ? NULL : &parent->to_world, node->position, node->rotation, node->scale, &draw->to_world);
		draw->opacity = is_top ? node->opacity : node->opacity * parent->opacity;
		bool is_drawn = node->type == NODE_MESH && pose.is_visible[*index] && draw->opacity > 0;
		draw->mesh = is_drawn ? tree->meshes[node->mesh].raster : NULL;
		draw->material = &tree->materials[is_drawn ? node->material : 0].raster;
	}
}

void pose_tree(struct pool *pool, const struct tree *tree, int64_t time_ns, struct pose pose) {
	const struct tree_view *views = tree->views.items;
	for (size_t i = 0; i < tree->views.count; i++) {
		pose.is_visible[views[i].node] = true;
		atomic_store_explicit(&pose.motions[i], 0, memory_order_relaxed);
	}
	struct level level = { .tree = tree, .pose = pose, .time_ns = time_ns };
	for (level.depth = 1; level.depth < tree->level_count; level.depth++) {
		size_t count = tree->level_starts[level.depth + 1] - tree->level_starts[level.depth];
		pool_run(pool, howmany(count, CHUNK), pose_chunk, &level);
	}
}
