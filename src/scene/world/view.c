#include "scene/world/view.h"

#include "scene/interaction_tables.h"
#include "scene/page/edit.h"
#include "scene/world/node.h"

#define VIEW(member) FIELD(struct element, view.member)
#define MOVES .flags = PROPERTY_ANIMATES

enum {
	MAX_VIEW_PIXELS = 1 << 22, // so that its far edge is within what the rasterizer takes
	MAX_EXPOSURE = 32,
};

static bool read_samples(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	(void)property;
	double samples = json_number_value(json);
	value->index = samples == 1 || samples == 2 || samples == 8 ? (uint32_t)samples : 4;
	return reader_expect(reader, place, json, samples == value->index, "1, 2, 4 or 8");
}

static bool read_planes(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	if (!reader_expect(reader, place, json, json_is_array(json), "an array of planes")) {
		return false;
	}
	if (json_array_size(json) > RASTER_MAX_CLIP_PLANES) {
		return reader_too_many(reader, place, "a view3d", RASTER_MAX_CLIP_PLANES, "clip planes");
	}
	for (size_t i = 0; i < json_array_size(json); i++) {
		const struct place *here = PLACE_INDEX(place, i);
		const json_t *plane = json_array_get(json, i);
		if (!reader_expect(reader, here, plane, json_array_size(plane) == 4, "an array of 4 numbers") ||
			!read_numbers(reader, here, plane, property, &value->floats[4 * i])) {
			return false;
		}
	}
	return true;
}

static const struct property view_properties[] = {
	{ "position", read_floats, FIELD(struct element, position), .min = -MAX_VIEW_PIXELS,
		.max = MAX_VIEW_PIXELS, MOVES },
	{ "size", read_size, FIELD(struct element, size), .initial.floats = { 0, 0, 1 }, .max = MAX_VIEW_PIXELS,
		MOVES },
	{ "camera", read_camera, VIEW(camera), .flags = PROPERTY_SHARED },
	{ "ambient", read_color, VIEW(ambient), .initial.floats = { 0.2F, 0.2F, 0.2F, 1 }, MOVES },
	{ "viewer", read_choice, VIEW(viewer), CHOICES("local", "infinite") },
	{ "environment", read_floats, VIEW(environment.studio), .initial.floats = { 1 }, .max = FLT_MAX, MOVES },
	{ "exposure", read_floats, VIEW(environment.exposure), .min = -MAX_EXPOSURE, .max = MAX_EXPOSURE, MOVES },
	{ "fog", read_choice, VIEW(environment.fog.kind), CHOICES("none", "linear", "exp", "exp2") },
	{ "fog_color", read_color, VIEW(environment.fog.color), MOVES },
	{ "fog_start", read_floats, VIEW(environment.fog.start), ANY_FLOAT, MOVES },
	{ "fog_end", read_floats, VIEW(environment.fog.end), .initial.floats = { 1 }, ANY_FLOAT, MOVES },
	{ "fog_density", read_floats, VIEW(environment.fog.density), .initial.floats = { 1 }, .max = FLT_MAX,
		MOVES },
	{ "samples", read_samples, VIEW(samples), .initial.index = 4, .min = 1, .max = 8, .takes = TAKES_NUMBER },
	{ "supersample", read_flag, VIEW(supersamples) },
	{ "resolve", read_choice, VIEW(resolve), CHOICES("box", "tent") },
	{ "clip_planes", read_planes, VIEW(clip_planes), ANY_FLOAT, MOVES, .takes = TAKES_ARRAY },
	ORBIT_PROPERTIES(struct element, view),
};
const struct property_table view_table = { PROPERTIES(view_properties), .base = &box_table };

void view_finish(struct view_settings *view) {
	shared_unref(view->camera);
	node_release(view->root);
}
