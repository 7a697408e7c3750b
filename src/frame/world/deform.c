#include "frame/world/deform.h"

#include "base/pool.h"
#include "frame/world/deform_mesh.h"
#include "frame/world/framing.h"

enum {
	LARGE_MESH = 8192, // vertices, from which one mesh is worth sharing between threads
	MEASURED_POSES = 25,
};

struct performance {
	const struct cast *cast;
	struct pose pose;
	int64_t time_ns;
};

static struct placement *model_at(const struct cast *cast, const struct roster *roster, size_t index) {
	return roster_placement(roster, roster_listed(&cast->models, index));
}

static struct puppet *puppet_at(const struct cast *cast, size_t index) {
	return ((struct puppet **)cast->puppets.items)[index];
}

static bool add_model(struct cast *cast, uint32_t placement, const struct player *player) {
	if (!array_reserve(&cast->models, cast->models.count + 1, sizeof(placement)) ||
		!array_reserve(&cast->puppets, cast->puppets.count + player->puppet_count, sizeof(struct puppet *))) {
		return false;
	}
	((uint32_t *)cast->models.items)[cast->models.count++] = placement;
	for (size_t i = 0; i < player->puppet_count; i++) {
		player->puppets[i].is_posed = false; // its mesh may have gained a form
		((struct puppet **)cast->puppets.items)[cast->puppets.count++] = &player->puppets[i];
	}
	return true;
}

bool cast_make(struct cast *cast, const struct roster *roster) {
	cast->models.count = cast->puppets.count = 0;
	for (uint32_t i = 0; i < roster->placements.count; i++) {
		const struct node *node = roster_placement(roster, i)->node;
		if (node->type == NODE_MODEL && node->model.player && node->home == i &&
			!add_model(cast, i, node->model.player)) {
			return false;
		}
	}
	return true;
}

void cast_finish(struct cast *cast) {
	array_finish(&cast->models);
	array_finish(&cast->puppets);
}

static void play(void *context, size_t index, int worker) {
	(void)worker;
	const struct performance *performance = context;
	struct node *node = model_at(performance->cast, performance->pose.roster, index)->node;
	// Its `speed` or `time` may be animated.
	pose_animate(node->animations, performance->time_ns, node);
	player_play(node, performance->time_ns);
}

static void deform_small(void *context, size_t index, int worker) {
	(void)worker;
	const struct performance *performance = context;
	struct puppet *puppet = puppet_at(performance->cast, index);
	puppet_follow(puppet, performance->pose);
	if (puppet->rigging->deformer->vertex_count < LARGE_MESH) {
		puppet_deform(puppet, NULL);
	}
}

static void place(struct performance *performance, struct pool *pool) {
	const struct cast *cast = performance->cast;
	pose_nodes(pool, performance->time_ns, performance->pose);
	pool_run(pool, cast->puppets.count, deform_small, performance);
	for (size_t i = 0; i < cast->puppets.count; i++) {
		puppet_deform(puppet_at(cast, i), pool);
	}
}

void cast_pose(const struct cast *cast, struct pool *pool, int64_t time_ns, struct pose pose) {
	struct performance performance = { cast, pose, time_ns };
	pool_run(pool, cast->models.count, play, &performance);
	place(&performance, pool);
	for (size_t i = 0; i < cast->models.count; i++) {
		const struct placement *model = model_at(cast, pose.roster, i);
		bool shows = model->is_visible || model->is_watched || model->node->is_repeated;
		motion_add(&pose.motions[model->view],
			shows && model->node->model.speed != 0 && player_duration_ns(model->node->model.player) > 0
				? time_ns
				: INT64_MAX);
	}
}

static void seek(struct performance *performance, struct pool *pool, double share) {
	for (size_t i = 0; i < performance->cast->models.count; i++) {
		player_seek(model_at(performance->cast, performance->pose.roster, i)->node->model.player, share);
	}
	place(performance, pool);
}

struct volume cast_measure(const struct cast *cast, struct pool *pool, int64_t time_ns, struct pose pose,
	size_t view, struct silhouette *silhouette) {
	if (cast->models.count == 0) {
		*silhouette = (struct silhouette){ 0 };
		return framing_measure(pose.roster, view);
	}
	bool has_clips = false;
	for (size_t i = 0; i < cast->models.count; i++) {
		has_clips |= player_duration_ns(model_at(cast, pose.roster, i)->node->model.player) > 0;
	}
	const int pose_count = has_clips ? MEASURED_POSES : 1;
	struct volume all = no_volume;
	silhouette_begin(silhouette, pose.roster, view, pose_count);
	for (int step = 0; step < pose_count; step++) {
		if (has_clips) {
			seek(&(struct performance){ cast, pose, time_ns }, pool, (double)step / (MEASURED_POSES - 1));
		}
		all = volume_join(all, framing_measure(pose.roster, view));
		silhouette_add(silhouette, pose, view);
	}
	if (has_clips) {
		cast_pose(cast, pool, time_ns, pose);
	}
	return all;
}
