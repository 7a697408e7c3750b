#include "scene/view.h"

#include "scene/node.h"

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
	value->index = samples == 1 ? 1 : 4;
	return reader_expect(reader, place, json, samples == value->index, "1 or 4");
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
	{ "samples", read_samples, VIEW(samples), .initial.index = 4 },
};
const struct property_table view_table = { PROPERTIES(view_properties), .base = &box_table };

void view_finish(struct view_settings *view) {
	shared_unref(view->camera);
	node_release(view->root);
}
