#include "scene/model/player.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "scene/resource/resources.h"
#include "scene/world/node.h"

enum { BYTES_PER_VERTEX = 64 }; // of a puppet, roughly

static void player_destroy(void *object) {
	struct player *player = object;
	for (size_t i = 0; i < player->puppet_count; i++) {
		struct puppet *puppet = &player->puppets[i];
		shared_unref(puppet->mesh);
		free(puppet->joints);
		free(puppet->weights);
	}
	for (size_t i = 0; player->parts && i < player->rig->part_count; i++) {
		shared_unref(player->parts[i].node);
	}
	free(player->puppets);
	free(player->parts);
	free(player->weights);
	shared_unref(player->rig);
	free(player);
}

static bool unshare_array(
	struct reader *reader, struct mesh *mesh, enum mesh_attribute attribute, float **numbers) {
	struct mesh_array *shared = mesh->drawn[attribute];
	struct mesh_array *own = shared ? mesh_array_create(reader, NULL, shared->count, 3) : NULL;
	if (own) {
		*numbers = memcpy(own->numbers, shared->numbers, shared->count * sizeof(float[3]));
		mesh->drawn[attribute] = own;
		shared_unref(shared);
	}
	return own || !shared;
}

// Gives the node a copy of its mesh that may change in place.
static bool take_mesh(struct reader *reader, struct puppet *puppet) {
	struct node *node = puppet->node;
	struct mesh *base = node->type == NODE_MESH ? node->mesh->mesh : NULL;
	if (!base || base->forms[FORM_WHOLE]->primitives ||
		mesh_data(base).vertex_count != puppet->rigging->deformer->vertex_count) {
		return reader_invalid(reader, NULL, "a skin or a morph target does not fit its mesh");
	}
	if (!reader_charge(reader, NULL, (uint64_t)mesh_data(base).vertex_count * BYTES_PER_VERTEX)) {
		return false;
	}
	json_t *no_change = json_pack("{si}", "first", 0);
	struct mesh *mesh = puppet->mesh = no_change ? mesh_read(reader, NULL, no_change, base) : NULL;
	json_decref(no_change);
	if (!mesh) {
		return !no_change && reader_out_of_memory(reader);
	}
	struct resource *resource = resource_create(RESOURCE_MESH);
	if (!resource) {
		return reader_out_of_memory(reader);
	}
	resource->mesh = shared_ref(mesh);
	shared_unref(node->mesh);
	node->mesh = resource;
	mesh->is_deformed = true;
	return unshare_array(reader, mesh, MESH_POSITIONS, &puppet->positions) &&
		unshare_array(reader, mesh, MESH_NORMALS, &puppet->normals);
}

static bool add_puppet(struct reader *reader, struct player *player, size_t index) {
	const struct rig_part *rigging = &player->rig->parts[index];
	struct node *node = player->parts[index].node;
	struct puppet *puppet = &player->puppets[player->puppet_count++];
	*puppet = (struct puppet){ .rigging = rigging, .player = player, .node = node };
	if (!take_mesh(reader, puppet)) {
		return false;
	}
	puppet->joints = calloc(rigging->deformer->joint_count + 1, sizeof(*puppet->joints));
	puppet->weights = calloc(rigging->weight_count + 1, sizeof(float));
	return (puppet->joints && puppet->weights) || reader_out_of_memory(reader);
}

struct player *player_create(struct reader *reader, struct rig *rig, struct node *const *nodes) {
	struct player *player = reader_allocate(reader, sizeof(*player), player_destroy);
	if (!player) {
		return NULL;
	}
	size_t puppet_count = 0;
	for (size_t i = 0; i < rig->part_count; i++) {
		puppet_count += !!rig->parts[i].deformer;
	}
	player->rig = shared_ref(rig);
	player->joins_late = reader->layer->is_built;
	player->parts = calloc(rig->part_count + 1, sizeof(*player->parts));
	player->weights = calloc(rig->weight_count + 1, sizeof(*player->weights));
	player->puppets = calloc(puppet_count + 1, sizeof(*player->puppets));
	bool ok = (player->parts && player->weights && player->puppets) || reader_out_of_memory(reader);
	for (size_t i = 0; ok && i < rig->part_count; i++) {
		struct player_part *part = &player->parts[i];
		memcpy(part->position, nodes[i]->position, sizeof(part->position));
		memcpy(part->quaternion, nodes[i]->quaternion, sizeof(part->quaternion));
		memcpy(part->scale, nodes[i]->scale, sizeof(part->scale));
		part->node = shared_ref(nodes[i]);
		ok = !rig->parts[i].deformer || add_puppet(reader, player, i);
	}
	if (!ok) {
		player_destroy(player);
		return NULL;
	}
	memcpy(player->weights, rig->weights, rig->weight_count * sizeof(float));
	return player;
}

static const struct rig_clip *clip_of(const struct player *player) {
	static const struct rig_clip none;
	return player->clip < player->rig->clip_count ? &player->rig->clips[player->clip] : &none;
}

static void sample(struct player *player, double time_ns) {
	const struct rig_clip *clip = clip_of(player);
	for (const struct track *track = clip->tracks; clip->tracks && track < clip->tracks + clip->track_count;
		 track++) {
		struct node *node = player->parts[track->part].node;
		float *value = track->moves_weights ? player->weights + player->rig->parts[track->part].first_weight
											: (float *)((char *)node + track->animation->offset);
		animation_sample(track->animation, (int64_t)time_ns, value);
		node_notice(node, track->animation->property);
	}
}

// Only what the clip has moved goes back, so that updates of other parts stay.
static void stop(struct player *player) {
	const struct rig_clip *clip = clip_of(player);
	for (size_t i = 0; i < clip->track_count; i++) {
		const struct player_part *part = &player->parts[clip->tracks[i].part];
		memcpy(part->node->position, part->position, sizeof(part->position));
		memcpy(part->node->quaternion, part->quaternion, sizeof(part->quaternion));
		memcpy(part->node->scale, part->scale, sizeof(part->scale));
	}
	memcpy(player->weights, player->rig->weights, player->rig->weight_count * sizeof(float));
}

static double played_by(const struct player *player, int64_t time_ns) {
	return player->played_ns + (double)(time_ns - player->since_ns) * player->speed;
}

void player_play(struct node *model, int64_t time_ns) {
	struct player *player = model->model.player;
	bool is_new_clip = model->model.clip != player->clip;
	if (is_new_clip && player->has_started) {
		stop(player);
	}
	if (is_new_clip || !player->has_started || model->model.speed != player->speed) {
		player->played_ns = is_new_clip ? 0 : played_by(player, time_ns);
		player->since_ns = player->has_started || player->joins_late ? time_ns : 0;
		player->has_started = true;
		player->clip = model->model.clip;
		player->speed = model->model.speed;
	}
	double duration_ns = clip_of(player)->duration_ns;
	double point_ns = played_by(player, time_ns) + model->model.time * 1e9;
	// A clip that only `time` moves holds its ends.
	if (duration_ns > 0 && (point_ns < 0 || point_ns > duration_ns) &&
		(player->speed != 0 || player->played_ns != 0)) {
		point_ns -= floor(point_ns / duration_ns) * duration_ns;
	}
	sample(player, fmin(fmax(point_ns, 0), duration_ns));
}

double player_duration_ns(const struct player *player) {
	return clip_of(player)->duration_ns;
}

void player_seek(struct player *player, double share) {
	sample(player, clip_of(player)->duration_ns * share);
}
