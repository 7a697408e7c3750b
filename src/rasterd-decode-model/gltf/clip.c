// Each animation becomes a clip, and each of its channels a track.
#include <math.h>
#include <string.h>

#include "base/util.h"
#include "rasterd-decode-model/gltf/gltf.h"

static const struct target {
	const char *path, *property;
	size_t width; // of an element of its accessor
} targets[] = {
	{ "translation", "position", 3 },
	{ "rotation", "quaternion", 4 },
	{ "scale", "scale", 3 },
	{ "weights", "weights", 1 },
};

static const struct target *find_target(const char *path) {
	for (size_t i = 0; i < LENGTH(targets); i++) {
		if (strcmp(targets[i].path, path) == 0) {
			return &targets[i];
		}
	}
	fragment_warn("not drawn: the animation of anything but a node's placement and morph weights");
	return NULL;
}

static const char *interpolation_of(const json_t *sampler) {
	const char *name = gltf_string(sampler, "interpolation");
	return strcmp(name, "STEP") == 0 ? "step" : strcmp(name, "CUBICSPLINE") == 0 ? "cubic" : "linear";
}

// Exporters repeat a time, or start just below zero.
static void settle_times(struct floats times) {
	float last = 0;
	for (size_t i = 0; i < times.count; i++) {
		last = times.values[i] = fmaxf(times.values[i], i == 0 ? 0 : nextafterf(last, INFINITY));
	}
}

// Returns NULL for a channel that moves nothing.
static json_t *convert_channel(const struct gltf *gltf, const json_t *animation, const json_t *channel) {
	const json_t *aim = json_object_get(channel, "target");
	const struct target *target = find_target(gltf_string(aim, "path"));
	const json_t *node = json_object_get(aim, "node");
	if (!target || !node || !gltf_entry(gltf, "nodes", node) ||
		gltf->parts[json_integer_value(node)] == NO_PARENT) {
		return NULL;
	}
	json_int_t part = gltf->parts[json_integer_value(node)];
	if (target->width == 1 && !json_object_get(json_array_get(fragment.parts, part), "weights")) {
		return NULL;
	}
	const json_t *sampler = json_array_get(
		json_object_get(animation, "samplers"), json_integer_value(json_object_get(channel, "sampler")));
	struct floats times = gltf_accessor(gltf, json_object_get(sampler, "input"), 1, 1);
	settle_times(times);
	return json_pack("{sI ss ss so so}", "part", part, "property", target->property, "interpolation",
		interpolation_of(sampler), "times", gltf_range(times), "keyframes",
		gltf_range(gltf_accessor(gltf, json_object_get(sampler, "output"), target->width, target->width)));
}

void gltf_convert_clips(const struct gltf *gltf) {
	size_t i;
	const json_t *animation;
	json_array_foreach(json_object_get(gltf->root, "animations"), i, animation) {
		json_t *tracks = json_array();
		const json_t *channels = json_object_get(animation, "channels");
		for (size_t j = 0; j < json_array_size(channels); j++) {
			fragment_append(tracks, convert_channel(gltf, animation, json_array_get(channels, j)));
		}
		const char *name = gltf_string(animation, "name");
		fragment_append(fragment.clips,
			json_pack(
				"{so so}", "name", *name ? json_string(name) : json_sprintf("clip%zu", i), "tracks", tracks));
	}
}
