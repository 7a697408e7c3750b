// The decoder's output is not trusted, so every index and length is checked here.
#include "scene/model/rig.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "scene/motion/animate.h"
#include "scene/world/node.h"

struct builder {
	struct reader *reader;
	struct rig *rig;
	const json_t *document;
	struct skin *skins;
	struct deformer *deformers;
	json_t *deformer_names; // indices into those
};

static void rig_destroy(void *object) {
	struct rig *rig = object;
	for (size_t i = 0; i < rig->clip_count; i++) {
		for (size_t j = 0; j < rig->clips[i].track_count; j++) {
			animations_free(rig->clips[i].tracks[j].animation);
		}
	}
	for (size_t i = 0; i < rig->blocks.count; i++) {
		free(((void **)rig->blocks.items)[i]);
	}
	array_finish(&rig->blocks);
	json_decref(rig->clip_names);
	free(rig);
}

// Returns zeroed memory that goes with the rig, or NULL.
static void *allocate(const struct builder *builder, size_t count, size_t size) {
	if (!reader_charge(builder->reader, NULL, (uint64_t)count * size)) {
		return NULL;
	}
	void *block = calloc(count + 1, size);
	if (!reader_add_pointer(builder->reader, &builder->rig->blocks, block)) {
		free(block);
		return NULL;
	}
	return block;
}

static bool check(const struct builder *builder, bool is_right, const char *fault) {
	return is_right || reader_invalid(builder->reader, NULL, "%s", fault);
}

static size_t length_of(const json_t *range) {
	return (size_t)CLAMP(json_integer_value(json_object_get(range, "length")), 0, INT32_MAX) / sizeof(float);
}

// A range that is missing leaves *floats NULL. One that is longer than `count` loses its end.
static bool read_range(
	const struct builder *builder, const json_t *range, size_t count, const char *fault, float **floats) {
	struct scene_bytes bytes;
	uint64_t offset = json_integer_value(json_object_get(range, "offset"));
	if (!range || !reader_open(builder->reader, NULL, json_object_get(range, "src"), &bytes)) {
		return !range;
	}
	bool fits =
		length_of(range) >= count && offset <= bytes.size && count <= (bytes.size - offset) / sizeof(float);
	*floats = check(builder, fits, fault) ? allocate(builder, count, sizeof(float)) : NULL;
	return *floats && memcpy(*floats, (const char *)bytes.data + offset, count * sizeof(float));
}

static bool read_index(const struct builder *builder, const json_t *json, size_t count, size_t *index) {
	*index = (size_t)json_integer_value(json);
	return check(builder, json_is_integer(json) && *index < count,
		"it refers to a node or a skin that it does not have");
}

// A vertex with no weight at all follows its first joint.
static void settle_influences(struct deformer *deformer, const float *joints, const float *weights) {
	size_t each = deformer->influence_count;
	for (size_t first = 0; first < deformer->vertex_count * each; first += each) {
		float sum = 0;
		for (size_t i = first; i < first + each; i++) {
			sum += MAX(weights[i], 0);
		}
		for (size_t i = first; i < first + each; i++) {
			float weight = sum > 0 ? MAX(weights[i], 0) / sum : (float)(i == first);
			uint32_t joint = weight > 0 ? (uint32_t)fminf(fmaxf(roundf(joints[i]), 0), SCENE_MAX_NODES) : 0;
			deformer->influences[i] = (struct influence){ joint, weight };
			deformer->joint_count = MAX(deformer->joint_count, joint + 1);
		}
	}
}

static bool read_influences(const struct builder *builder, const json_t *json, struct deformer *deformer) {
	static const char fault[] = "a mesh has too few joints or weights";
	const json_t *range = json_object_get(json, "joints");
	size_t each = length_of(range) / MAX(deformer->vertex_count, 1);
	size_t count = each * deformer->vertex_count;
	float *joints = NULL;
	float *weights = NULL;
	if (!read_range(builder, range, count, fault, &joints) ||
		!read_range(builder, json_object_get(json, "weights"), count, fault, &weights)) {
		return false;
	}
	if (!joints || !weights) {
		return true;
	}
	deformer->influence_count = each;
	deformer->influences = allocate(builder, count, sizeof(*deformer->influences));
	if (deformer->influences) {
		settle_influences(deformer, joints, weights);
	}
	return deformer->influences;
}

static bool read_deformer(
	const struct builder *builder, const char *name, const json_t *json, struct deformer *deformer) {
	static const char fault[] = "a morph target has fewer vertices than its mesh";
	const json_t *mesh = json_object_get(json_object_get(builder->document, "meshes"), name);
	const json_t *targets = json_object_get(json, "targets");
	deformer->vertex_count = length_of(json_object_get(mesh, "positions")) / 3;
	deformer->target_count = json_array_size(targets);
	deformer->targets = allocate(builder, deformer->target_count, sizeof(*deformer->targets));
	bool ok = deformer->targets && read_influences(builder, json, deformer);
	for (size_t i = 0; ok && i < deformer->target_count; i++) {
		const json_t *target = json_array_get(targets, i);
		struct morph_target *offsets = &deformer->targets[i];
		ok = read_range(builder, json_object_get(target, "positions"), 3 * deformer->vertex_count, fault,
				 &offsets->positions) &&
			read_range(builder, json_object_get(target, "normals"), 3 * deformer->vertex_count, fault,
				&offsets->normals);
	}
	return ok;
}

static bool read_deformers(struct builder *builder) {
	json_t *table = json_object_get(builder->document, "deformers");
	builder->deformers = allocate(builder, json_object_size(table), sizeof(*builder->deformers));
	bool ok = builder->deformers;
	const char *name;
	const json_t *json;
	json_object_foreach(table, name, json) {
		size_t index = json_object_size(builder->deformer_names);
		ok = ok && reader_define(builder->reader, builder->deformer_names, name, index) &&
			read_deformer(builder, name, json, &builder->deformers[index]);
	}
	return ok;
}

static bool read_skins(struct builder *builder) {
	const json_t *skins = json_object_get(builder->document, "skins");
	builder->skins = allocate(builder, json_array_size(skins), sizeof(*builder->skins));
	bool ok = builder->skins;
	for (size_t i = 0; ok && i < json_array_size(skins); i++) {
		const json_t *json = json_array_get(skins, i);
		const json_t *joints = json_object_get(json, "joints");
		struct skin *skin = &builder->skins[i];
		skin->joint_count = json_array_size(joints);
		skin->joints = allocate(builder, skin->joint_count, sizeof(*skin->joints));
		ok = skin->joints &&
			read_range(builder, json_object_get(json, "matrices"), 16 * skin->joint_count,
				"a skin has fewer matrices than joints", &skin->matrices);
		for (size_t j = 0; ok && j < skin->joint_count; j++) {
			ok = read_index(builder, json_array_get(joints, j), builder->rig->part_count, &skin->joints[j]);
		}
	}
	return ok;
}

static bool read_weights(const struct builder *builder, const json_t *parts) {
	struct rig *rig = builder->rig;
	for (size_t i = 0; i < rig->part_count; i++) {
		rig->parts[i].first_weight = rig->weight_count;
		rig->parts[i].weight_count = json_array_size(json_object_get(json_array_get(parts, i), "weights"));
		rig->weight_count += rig->parts[i].weight_count;
	}
	rig->weights = allocate(builder, rig->weight_count, sizeof(*rig->weights));
	bool ok = rig->weights;
	for (size_t i = 0; ok && i < rig->part_count; i++) {
		const json_t *weights = json_object_get(json_array_get(parts, i), "weights");
		ok = read_numbers(
			builder->reader, NULL, weights, &any_float, rig->weights + rig->parts[i].first_weight);
	}
	return ok;
}

static bool read_part(const struct builder *builder, const json_t *json, struct rig_part *part) {
	const struct rig *rig = builder->rig;
	const json_t *number =
		json_object_get(builder->deformer_names, json_string_value(json_object_get(json, "mesh")));
	const struct deformer *deformer = number ? &builder->deformers[json_integer_value(number)] : NULL;
	const json_t *skin = deformer && deformer->influence_count > 0 ? json_object_get(json, "skin") : NULL;
	const json_t *owner = json_object_get(json, "weights_of");
	size_t index;
	if (skin) {
		if (!read_index(
				builder, skin, json_array_size(json_object_get(builder->document, "skins")), &index) ||
			!check(builder, deformer->joint_count <= builder->skins[index].joint_count,
				"a vertex follows a joint that its skin does not have")) {
			return false;
		}
		part->skin = &builder->skins[index];
	}
	if (owner) {
		if (!read_index(builder, owner, rig->part_count, &index)) {
			return false;
		}
		part->first_weight = rig->parts[index].first_weight;
		part->weight_count = rig->parts[index].weight_count;
	}
	part->deformer = skin || owner ? deformer : NULL;
	return true;
}

static const struct property kind = { .read = read_choice,
	CHOICES("position", "quaternion", "scale", "weights") };
static const struct property manner = { .read = read_choice, CHOICES("linear", "step", "cubic") };

static bool read_track(const struct builder *builder, const json_t *json, struct track *track) {
	struct reader *reader = builder->reader;
	union value which;
	union value interpolation;
	if (!reader_proceed(reader) ||
		!read_index(builder, json_object_get(json, "part"), builder->rig->part_count, &track->part) ||
		!read_choice(reader, NULL, json_object_get(json, "property"), &kind, &which) ||
		!read_choice(reader, NULL, json_object_get(json, "interpolation"), &manner, &interpolation)) {
		return false;
	}
	const struct property *property = property_named(&node_tables[NODE_GROUP], kind.choices[which.index]);
	size_t count = builder->rig->parts[track->part].weight_count;
	track->moves_weights = !property;
	track->weights = (struct property){ "weights", read_floats, .size = count * sizeof(float), ANY_FLOAT };
	if (!check(builder, property || (count > 0 && count <= UINT16_MAX),
			"a clip moves too many weights, or none") ||
		!check(builder, json_is_object(json_object_get(json, "keyframes")) && member_of(json, "times"),
			"a clip has no keyframes")) {
		return false;
	}
	track->animation = animation_create(ANIMATION_SHAPED, property ?: &track->weights, "");
	if (!track->animation) {
		return reader_out_of_memory(reader);
	}
	track->animation->timing.duration_ns = -1;
	return keyframes_read(reader, NULL, json, interpolation.index, track->animation);
}

static bool read_clips(const struct builder *builder) {
	struct rig *rig = builder->rig;
	const json_t *clips = json_object_get(builder->document, "clips");
	rig->clips = allocate(builder, json_array_size(clips), sizeof(*rig->clips));
	bool ok = rig->clips;
	for (size_t i = 0; ok && i < json_array_size(clips); i++) {
		const json_t *json = json_array_get(clips, i);
		const json_t *tracks = json_object_get(json, "tracks");
		const char *name = json_string_value(json_object_get(json, "name")) ?: "";
		struct rig_clip *clip = &rig->clips[rig->clip_count++];
		clip->tracks = allocate(builder, json_array_size(tracks), sizeof(*clip->tracks));
		ok = clip->tracks &&
			(json_object_get(rig->clip_names, name) ||
				reader_define(builder->reader, rig->clip_names, name, i));
		while (ok && clip->track_count < json_array_size(tracks)) {
			struct track *track = &clip->tracks[clip->track_count++];
			ok = read_track(builder, json_array_get(tracks, clip->track_count - 1), track);
			clip->duration_ns = ok ? MAX(clip->duration_ns, track->animation->timing.duration_ns) : 0;
		}
	}
	return ok;
}

struct rig *rig_read(struct reader *reader, const json_t *document) {
	struct rig *rig = reader_allocate(reader, sizeof(*rig), rig_destroy);
	if (!rig) {
		return NULL;
	}
	const json_t *parts = json_object_get(document, "parts");
	struct builder builder = { reader, rig, document, .deformer_names = json_object() };
	rig->clip_names = json_object();
	rig->part_count = json_array_size(parts);
	rig->parts = allocate(&builder, rig->part_count, sizeof(*rig->parts));
	bool ok = rig->parts && read_deformers(&builder) && read_skins(&builder) && read_weights(&builder, parts);
	for (size_t i = 0; ok && i < rig->part_count; i++) {
		ok = read_part(&builder, json_array_get(parts, i), &rig->parts[i]);
	}
	ok = ok && read_clips(&builder);
	json_decref(builder.deformer_names);
	if (!ok) {
		rig_destroy(rig);
		return NULL;
	}
	return rig;
}
