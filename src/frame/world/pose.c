#include "frame/world/pose.h"

#include "base/pool.h"
#include "base/util.h"
#include "frame/pixels.h"
#include "scene/world/affine.h"
#include "scene/world/instances.h"
#include "scene/world/transform.h"

// Nodes in one task: some tens of microseconds.
enum { CHUNK = 512, CROWD_CHUNK = 4096 };

struct level {
	struct pose pose;
	int64_t time_ns;
	size_t depth;
};

void motion_add(struct motion *motion, int64_t holds_until) {
	motion->is_possible = true;
	int64_t old = motion->holds_until;
	while (holds_until < old && !atomic_compare_exchange_weak(&motion->holds_until, &old, holds_until)) {
	}
}

// The motion of one view at a time, as a task goes through nodes in document order.
struct motion_tally {
	int view; // or -1
	int64_t holds_until;
};

static void tally_report(struct pose pose, struct motion_tally tally) {
	if (tally.view >= 0) {
		motion_add(&pose.motions[tally.view], tally.holds_until);
	}
}

// Gives the point in the space of the placement's parent. Returns false if it has none.
static bool find_target(struct pose pose, const struct placement *placement, float point[3]) {
	const struct placement *target = roster_home(pose.roster, placement->node->aim.target);
	struct raster_affine to_parent;
	if (!target ||
		!affine_invert(pose_matrix(pose, roster_placement(pose.roster, placement->parent)), &to_parent)) {
		return false;
	}
	vec3_store(point, affine_point(&to_parent, affine_point(pose_matrix(pose, target), (struct vec3){ 0 })));
	return true;
}

// `target` is where the node that it looks at is, once that is known.
static void place_elaborate(const struct node *node, const float target[3],
	const struct raster_affine *parent, struct raster_affine *result) {
	bool has_point = node->aim.is_set > 0 && !node->aim.target;
	struct raster_affine own = affine_of_node(node, has_point ? node->aim.point : target);
	transform_multiply(parent, &own, result);
}

// Nodes and their animations are scattered over the heap, so they are asked for ahead: first the node, and
// then what it points to.
__attribute__((always_inline)) static inline void prefetch_nodes(
	const struct placement *placements, const uint32_t *index, const uint32_t *end) {
	enum { NODES_AHEAD = 8, CACHE_LINE = 64, NODE_LINES = 2, ANIMATION_LINES = 3 };
	if (end - index <= NODES_AHEAD) {
		return;
	}
	const char *node = (const char *)placements[index[NODES_AHEAD]].node;
	const char *animations = (const char *)placements[index[NODES_AHEAD / 2]].node->animations;
	for (size_t line = 0; line < NODE_LINES; line++) {
		__builtin_prefetch(node + CACHE_LINE * line, 1);
	}
	for (size_t line = 0; animations && line < ANIMATION_LINES; line++) {
		__builtin_prefetch(animations + CACHE_LINE * line);
	}
}

static void pose_chunk(void *context, size_t chunk, int worker) {
	(void)worker;
	const struct level *level = context;
	const struct pose pose = level->pose;
	const struct roster *roster = pose.roster;
	const int64_t time_ns = level->time_ns;
	const bool is_top = level->depth == 1;
	struct placement *placements = roster->placements.items;
	const uint32_t *order = roster->order.items;
	size_t start = roster->level_starts[level->depth] + chunk * CHUNK;
	const uint32_t *end = order + MIN(start + CHUNK, roster->level_starts[level->depth + 1]);
	struct motion_tally tally = { .view = -1 };

	// A loop of its own, so that the divisions of many nodes overlap.
	for (const uint32_t *index = order + start; index < end; index++) {
		prefetch_nodes(placements, index, end);
		struct placement *placement = &placements[*index];
		struct node *node = placement->node;
		const bool is_parent_visible = placements[placement->parent].is_visible;
		if (!node->animations) {
			placement->is_visible = node->visible & is_parent_visible;
			continue;
		}
		if (placement->view != tally.view) {
			tally_report(pose, tally);
			tally = (struct motion_tally){ placement->view, INT64_MAX };
		}
		// An expiry may hide it.
		int64_t until = node->is_repeated ? node->holds_until : pose_animate(node->animations, time_ns, node);
		placement->is_visible = node->visible & is_parent_visible;
		if (placement->is_visible || placement->is_watched) {
			tally.holds_until = MIN(tally.holds_until, until);
		}
	}
	tally_report(pose, tally);
	for (const uint32_t *index = order + start; index < end; index++) {
		const struct placement *placement = &placements[*index];
		const struct node *node = placement->node;
		const struct raster_draw *parent = &pose.draws[placements[placement->parent].draw];
		struct raster_draw *draw = &pose.draws[placement->draw];
		if (__builtin_expect(node->is_elaborate, 0)) {
			place_elaborate(node, NULL, &parent->to_world, &draw->to_world);
		} else {
			transform_compose(is_top ? NULL : &parent->to_world, node->position, node->rotation, node->scale,
				&draw->to_world);
		}
		draw->opacity = node->opacity * parent->opacity;
		draw->mesh = placement->is_visible && draw->opacity > 0 ? placement->mesh : NULL;
	}
}

// Any number of places may show such a node, so it is animated before any is posed.
static void animate_repeated(void *context, size_t chunk, int worker) {
	(void)worker;
	const struct level *level = context;
	const struct array *repeated = &level->pose.roster->repeated;
	for (size_t i = chunk * CHUNK; i < MIN((chunk + 1) * CHUNK, repeated->count); i++) {
		struct node *node = ((struct node **)repeated->items)[i];
		node->holds_until = pose_animate(node->animations, level->time_ns, node);
	}
}

// Turns a node towards another, which only now has its place, and takes all below it along.
static void turn_looker(struct pose pose, uint32_t looker) {
	for (uint32_t i = looker; i < roster_placement(pose.roster, looker)->end; i++) {
		const struct placement *placement = roster_placement(pose.roster, i);
		float *point = placement->node->aim.point;
		place_elaborate(placement->node, find_target(pose, placement, point) ? point : NULL,
			pose_matrix(pose, roster_placement(pose.roster, placement->parent)),
			&pose.draws[placement->draw].to_world);
	}
}

struct march {
	const struct crowd *crowd;
	const struct raster_affine *transforms; // or NULL
	struct raster_draw *draws;
};

static void pose_members(void *context, size_t chunk, int worker) {
	(void)worker;
	const struct march *march = context;
	const struct crowd *crowd = march->crowd;
	const size_t end = MIN((chunk + 1) * CROWD_CHUNK, crowd->size);
	for (size_t coat = 0; coat < crowd->coat_count; coat++) {
		struct raster_draw model = crowd->posed;
		model.mesh = crowd->is_shown ? crowd->coats[coat].mesh : NULL;
		model.material = crowd->coats[coat].material;
		for (size_t i = chunk * CROWD_CHUNK; i < end; i++) {
			struct raster_draw *draw = &march->draws[coat * crowd->size + i];
			*draw = model;
			if (march->transforms) {
				transform_multiply(&model.to_world, &march->transforms[i], &draw->to_world);
			}
		}
	}
}

static void pose_crowd(struct pool *pool, struct pose pose, struct crowd *crowd) {
	const struct placement *placement = roster_placement(pose.roster, crowd->placement);
	const struct instances *instances = placement->node->instances;
	struct raster_draw *own = &pose.draws[placement->draw];
	const bool is_shown = placement->is_visible && own->opacity > 0;
	if (crowd->is_posed && is_shown == crowd->is_shown &&
		(!is_shown || same_bytes(own, &crowd->posed, sizeof(*own)))) {
		return;
	}
	crowd->is_posed = true;
	crowd->is_shown = is_shown;
	crowd->posed = *own;
	pool_run(pool, howmany(crowd->size, CROWD_CHUNK), pose_members,
		&(struct march){ crowd, instances ? instances->transforms : NULL, own + 1 });
}

void pose_nodes(struct pool *pool, int64_t time_ns, struct pose pose) {
	const struct roster *roster = pose.roster;
	for (size_t i = 0; i < roster->views.count; i++) {
		pose.draws[roster_placement(roster, roster_view(roster, i)->root)->draw] =
			(struct raster_draw){ .to_world = AFFINE_IDENTITY, .opacity = 1 };
		pose.motions[i] = (struct motion){ .holds_until = INT64_MAX };
	}
	struct level level = { .pose = pose, .time_ns = time_ns };
	pool_run(pool, howmany(roster->repeated.count, CHUNK), animate_repeated, &level);
	for (level.depth = 1; level.depth < roster->level_count; level.depth++) {
		size_t count = roster->level_starts[level.depth + 1] - roster->level_starts[level.depth];
		pool_run(pool, howmany(count, CHUNK), pose_chunk, &level);
	}
	for (size_t i = 0, turned_end = 0; i < roster->lookers.count; i++) {
		uint32_t looker = roster_listed(&roster->lookers, i);
		if (looker >= turned_end) {
			turn_looker(pose, looker);
			turned_end = roster_placement(roster, looker)->end;
		}
	}
	for (size_t i = 0; i < roster->crowds.count; i++) {
		pose_crowd(pool, pose, (struct crowd *)roster->crowds.items + i);
	}
}
