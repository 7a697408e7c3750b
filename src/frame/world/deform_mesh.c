#include "frame/world/deform_mesh.h"

#include "base/pool.h"
#include "scene/world/affine.h"
#include "scene/world/transform.h"

enum { CHUNK = 1024 }; // vertices in one task

static void keep(struct puppet *puppet, void *kept, const void *latest, size_t size) {
	puppet->is_stale |= memcmp(kept, latest, size) != 0;
	memcpy(kept, latest, size);
}

// The mesh stays in its node's space, so that a `use` of the model can show it anywhere.
static void follow_joints(struct puppet *puppet, struct pose pose, const struct placement *home) {
	const struct skin *skin = puppet->rigging->skin;
	struct raster_affine from_world;
	if (!affine_invert(pose_matrix(pose, home), &from_world)) {
		return;
	}
	for (size_t i = 0; i < puppet->rigging->deformer->joint_count; i++) {
		const struct placement *joint = roster_home(pose.roster, puppet->player->parts[skin->joints[i]].node);
		if (!joint) {
			continue;
		}
		struct raster_affine to_joint =
			skin->matrices ? affine_of_columns(skin->matrices + 16 * i) : AFFINE_IDENTITY;
		struct raster_affine from_joint;
		struct raster_affine whole;
		transform_multiply(&from_world, pose_matrix(pose, joint), &from_joint);
		transform_multiply(&from_joint, &to_joint, &whole);
		float columns[4][4] = { 0 };
		for (int j = 0; j < 12; j++) {
			columns[j % 4][j / 4] = whole.rows[j / 4][j % 4];
		}
		keep(puppet, puppet->joints[i], columns, sizeof(columns));
	}
}

void puppet_follow(struct puppet *puppet, struct pose pose) {
	const struct rig_part *rigging = puppet->rigging;
	const struct placement *home = roster_home(pose.roster, puppet->node);
	if (!home || !(home->is_visible || puppet->node->is_repeated)) {
		return;
	}
	puppet->is_stale = !puppet->is_posed;
	keep(puppet, puppet->weights, puppet->player->weights + rigging->first_weight,
		rigging->weight_count * sizeof(float));
	if (rigging->skin) {
		follow_joints(puppet, pose, home);
	}
}

static void add_offsets(
	float *restrict values, const float *restrict offsets, float weight, size_t first, size_t end) {
	size_t i = 3 * first;
	for (float4 sum, offset; i + 4 <= 3 * end; i += 4) {
		memcpy(&sum, values + i, sizeof(sum));
		memcpy(&offset, offsets + i, sizeof(offset));
		sum += weight * offset;
		memcpy(values + i, &sum, sizeof(sum));
	}
	for (; i < 3 * end; i++) {
		values[i] += weight * offsets[i];
	}
}

static void morph(const struct puppet *puppet, size_t first, size_t end) {
	const struct deformer *deformer = puppet->rigging->deformer;
	size_t size = 3 * (end - first) * sizeof(float);
	memcpy(puppet->positions + 3 * first,
		(const float *)mesh_numbers(puppet->mesh, MESH_POSITIONS) + 3 * first, size);
	if (puppet->normals) {
		memcpy(puppet->normals + 3 * first,
			(const float *)mesh_numbers(puppet->mesh, MESH_NORMALS) + 3 * first, size);
	}
	for (size_t i = 0; i < MIN(deformer->target_count, puppet->rigging->weight_count); i++) {
		const struct morph_target *target = &deformer->targets[i];
		if (puppet->weights[i] != 0 && target->positions) {
			add_offsets(puppet->positions, target->positions, puppet->weights[i], first, end);
		}
		if (puppet->weights[i] != 0 && target->normals && puppet->normals) {
			add_offsets(puppet->normals, target->normals, puppet->weights[i], first, end);
		}
	}
}

static inline float4 load(const float column[4]) {
	return (float4){ column[0], column[1], column[2], column[3] };
}

static inline void turn(float vector[3], float4 x, float4 y, float4 z, float4 offset) {
	float4 turned = (x * vector[0] + y * vector[1]) + (z * vector[2] + offset);
	memcpy(vector, &turned, 3 * sizeof(float));
}

static void bend(const struct puppet *puppet, size_t first, size_t end) {
	const size_t each = puppet->rigging->deformer->influence_count;
	const struct influence *influence = puppet->rigging->deformer->influences + first * each;
	for (size_t i = first; i < end; i++) {
		float4 x = { 0 }, y = { 0 }, z = { 0 }, offset = { 0 };
		for (const struct influence *last = influence + each; influence < last; influence++) {
			float(*joint)[4] = puppet->joints[influence->joint];
			x += influence->weight * load(joint[0]);
			y += influence->weight * load(joint[1]);
			z += influence->weight * load(joint[2]);
			offset += influence->weight * load(joint[3]);
		}
		turn(puppet->positions + 3 * i, x, y, z, offset);
		if (puppet->normals) {
			turn(puppet->normals + 3 * i, x, y, z, (float4){ 0 });
		}
	}
}

static void move_vertices(void *context, size_t chunk, int worker) {
	(void)worker;
	const struct puppet *puppet = context;
	size_t end = MIN((chunk + 1) * CHUNK, puppet->rigging->deformer->vertex_count);
	morph(puppet, chunk * CHUNK, end);
	if (puppet->rigging->skin) {
		bend(puppet, chunk * CHUNK, end);
	}
}

static struct volume volume_of_box(struct raster_box box) {
	struct volume volume;
	for (int i = 0; i < 3; i++) {
		volume.min[i] = box.min[i];
		volume.max[i] = box.max[i];
		volume.center[i] = (volume.min[i] + volume.max[i]) / 2;
	}
	volume.radius = volume_distance(volume.center, volume.max);
	return box.min[0] > box.max[0] ? no_volume : volume;
}

struct refit {
	struct raster_mesh *mesh;
	struct raster_mesh_data data;
};

static void refit_part(void *context, size_t part, int worker) {
	(void)worker;
	const struct refit *refit = context;
	raster_mesh_deform_part(refit->mesh, &refit->data, part);
}

static void run(struct pool *pool, size_t count, pool_task *task, void *context) {
	if (pool) {
		pool_run(pool, count, task, context);
	}
	for (size_t i = 0; !pool && i < count; i++) {
		task(context, i, 0);
	}
}

void puppet_deform(struct puppet *puppet, struct pool *pool) {
	if (!puppet->is_stale) {
		return;
	}
	struct mesh *mesh = puppet->mesh;
	run(pool, howmany(puppet->rigging->deformer->vertex_count, CHUNK), move_vertices, puppet);
	for (int kind = 0; kind < FORM_COUNT; kind++) {
		const struct mesh_form *form = mesh->forms[kind];
		if (form) {
			run(pool, raster_mesh_part_count(form->raster), refit_part,
				&(struct refit){ form->raster, mesh_data(mesh) });
			raster_mesh_finish_deforming(form->raster);
		}
	}
	mesh->volume = volume_of_box(raster_mesh_bounds(mesh->forms[FORM_WHOLE]->raster));
	puppet->is_stale = false;
	puppet->is_posed = true;
}
