// The properties of each type of 3D node.
#include <math.h>

#include "scene/interaction_tables.h"
#include "scene/model/model.h"
#include "scene/world/instances.h"
#include "scene/world/node.h"

#define NODE(member) FIELD(struct node, member)
#define MOVES .flags = PROPERTY_ANIMATES
#define DIRECTION(x, y, z) \
	.initial.floats = { x, y, z }, ANY_FLOAT, .flags = PROPERTY_ANIMATES | PROPERTY_NOT_ZERO

const struct property node_type_property = {
	.name = "type",
	.read = read_choice,
	CHOICES("group", "mesh", "camera", "light", "model", "use"),
};

static bool read_quaternion(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	const float *q = value->floats;
	return read_floats(reader, place, json, property, value) &&
		(q[0] != 0 || q[1] != 0 || q[2] != 0 || q[3] != 0 ||
			reader_invalid(reader, place, "must not be all zeros"));
}

static bool read_affine(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	return read_floats(reader, place, json, property, value) &&
		matrix_check_affine(reader, place, value->floats);
}

bool matrix_check_affine(struct reader *reader, const struct place *place, const float matrix[16]) {
	// What has been inverted or multiplied in floats is seldom exact.
	const float slack = 1e-4F;
	return fabsf(matrix[3]) + fabsf(matrix[7]) + fabsf(matrix[11]) + fabsf(matrix[15] - 1) < slack ||
		reader_invalid(reader, place,
			"must have 0, 0, 0, 1 as its bottom row; it is given column by column, with the position last");
}

bool read_aim(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	value->aim.is_set = 1;
	if (json_is_string(json)) {
		return read_node_id(reader, place, json, property, value);
	}
	return reader_expect(reader, place, json, json_array_size(json) == 3, "an id or an array of 3 numbers") &&
		read_numbers(reader, place, json, &any_float, value->aim.point);
}

static bool read_window(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	const float *edges = value->floats;
	return read_floats(reader, place, json, property, value) &&
		((edges[0] != edges[1] && edges[2] != edges[3]) ||
			reader_invalid(reader, place, "is empty; it is left, right, bottom and top"));
}

static const struct property node_properties[] = {
	{ .name = "type", .flags = PROPERTY_FIXED },
	{ .name = "id", .flags = PROPERTY_FIXED },
	{ .name = "children", .flags = PROPERTY_FIXED },
	{ .name = "animate" },
	{ .name = "transition" },
	{ .name = "expires" },
};
const struct property_table node_table = { PROPERTIES(node_properties) };

static const struct property spatial_properties[] = {
	{ "position", read_floats, NODE(position), ANY_FLOAT, MOVES },
	{ "rotation", read_floats, NODE(rotation), ANY_FLOAT, MOVES },
	{ "scale", read_floats, NODE(scale), .initial.floats = { 1, 1, 1 }, ANY_FLOAT,
		.flags = PROPERTY_ANIMATES | PROPERTY_UNIFORM },
	{ "visible", read_flag, NODE(visible), .initial.flag = true, .flags = PROPERTY_REFRAMES },
	{ "opacity", read_floats, NODE(opacity), .initial.floats = { 1 }, .max = 1, MOVES },
	{ "material", read_material, NODE(material), .flags = PROPERTY_SHARED },
	{ "quaternion", read_quaternion, NODE(quaternion), .initial.floats = { 0, 0, 0, 1 }, ANY_FLOAT,
		.flags = PROPERTY_ANIMATES | PROPERTY_QUATERNION, .takes = TAKES_NUMBERS },
	{ "axis", read_floats, NODE(axis), DIRECTION(0, 1, 0) },
	{ "angle", read_floats, NODE(angle), ANY_FLOAT, MOVES },
	{ "matrix", read_affine, NODE(matrix), IDENTITY_MATRIX, ANY_FLOAT,
		.flags = PROPERTY_ANIMATES | PROPERTY_MATRIX, .takes = TAKES_NUMBERS },
	{ "look_at", read_aim, NODE(aim), ANY_FLOAT, .flags = PROPERTY_SHARED | PROPERTY_ANIMATES,
		.takes = TAKES_NUMBERS | TAKES_STRING },
	{ "up", read_floats, NODE(up), DIRECTION(0, 1, 0) },
	INTERACTION_PROPERTIES(struct node, read_pressed_node),
};
static const struct property_table spatial_table = { PROPERTIES(spatial_properties), .base = &node_table };

static const struct property mesh_properties[] = {
	{ "mesh", read_mesh, NODE(mesh), .flags = PROPERTY_REQUIRED | PROPERTY_REFRAMES | PROPERTY_SHARED },
	{ "instances", read_instances, NODE(instances),
		.flags = PROPERTY_REFRAMES | PROPERTY_SHARED | PROPERTY_SLOW, .takes = TAKES_OBJECT,
		.table = &instances_table },
	{ "default_material", read_material, NODE(default_material), .flags = PROPERTY_SHARED },
};

static const struct property model_properties[] = {
	{ .name = "src", .flags = PROPERTY_REQUIRED | PROPERTY_FIXED | PROPERTY_SLOW, .takes = TAKES_STRING },
	{ .name = "parts", .takes = TAKES_OBJECT },
	{ "clip", read_model_clip, NODE(model.clip), .flags = PROPERTY_REFRAMES,
		.takes = TAKES_STRING | TAKES_NUMBER | TAKES_FLAG },
	{ "speed", read_floats, NODE(model.speed), .initial.floats = { 1 }, ANY_FLOAT, MOVES },
	{ "time", read_floats, NODE(model.time), ANY_FLOAT, MOVES },
};

static const struct property use_properties[] = {
	{ "node", read_node_id, NODE(used),
		.flags = PROPERTY_DRAWS | PROPERTY_REQUIRED | PROPERTY_REFRAMES | PROPERTY_SHARED },
};

static const struct property camera_properties[] = {
	{ "fov", read_floats, NODE(camera.fov), .initial.floats = { 45 }, .max = 180,
		.flags = PROPERTY_ANIMATES | PROPERTY_ABOVE_MIN | PROPERTY_BELOW_MAX },
	{ "near", read_floats, NODE(camera.near), .initial.floats = { 0.1F }, ANY_FLOAT, MOVES },
	{ "far", read_floats, NODE(camera.far), .initial.floats = { 1000 }, ANY_FLOAT, MOVES },
	{ "projection", read_choice, NODE(camera.projection),
		CHOICES("perspective", "frustum", "orthographic", "oblique") },
	{ "height", read_floats, NODE(camera.height), .initial.floats = { 2 }, .max = FLT_MAX,
		.flags = PROPERTY_ANIMATES | PROPERTY_ABOVE_MIN },
	{ "window", read_window, NODE(camera.window), ANY_FLOAT, MOVES, .takes = TAKES_NUMBERS },
	{ "oblique_angle", read_floats, NODE(camera.oblique_angle), .initial.floats = { 45 }, ANY_FLOAT, MOVES },
	{ "oblique_scale", read_floats, NODE(camera.oblique_scale), .initial.floats = { 0.5F }, ANY_FLOAT,
		MOVES },
	{ "oblique_distance", read_floats, NODE(camera.oblique_distance), ANY_FLOAT, MOVES },
	ORBIT_PROPERTIES(struct node, camera),
};

static const struct property light_properties[] = {
	{ "kind", read_choice, NODE(light.kind), CHOICES("directional", "point", "spot") },
	{ "color", read_color, NODE(light.color), .initial.floats = { 1, 1, 1, 1 }, MOVES },
	{ "diffuse", read_color, NODE(light.diffuse), FOLLOWS_ANOTHER, MOVES },
	{ "specular", read_color, NODE(light.specular), FOLLOWS_ANOTHER, MOVES },
	{ "ambient", read_color, NODE(light.ambient), MOVES },
	{ "intensity", read_floats, NODE(light.intensity), .initial.floats = { 1 }, .max = FLT_MAX, MOVES },
	{ "direction", read_floats, NODE(light.direction), DIRECTION(0, 0, -1) },
	{ "attenuation", read_floats, NODE(light.attenuation), .initial.floats = { 1, 0, 0 }, .max = FLT_MAX,
		.flags = PROPERTY_ANIMATES | PROPERTY_NOT_ZERO },
	{ "cone", read_floats, NODE(light.cone), .initial.floats = { 45 }, .max = 90, MOVES },
	{ "penumbra", read_floats, NODE(light.penumbra), .max = 90, MOVES },
	{ "exponent", read_floats, NODE(light.exponent), .max = FLT_MAX, MOVES },
	{ "shadow", read_flag, NODE(light.casts_shadows) },
	{ "shadow_size", read_count, NODE(light.shadow_size), .min = 16, .max = RASTER_MAX_SHADOW_SIZE },
	{ "shadow_distance", read_floats, NODE(light.shadow_distance), .max = FLT_MAX,
		.flags = PROPERTY_ANIMATES },
};

const struct property_table node_tables[] = {
	[NODE_GROUP] = { "a group", .base = &spatial_table },
	[NODE_MESH] = { "a mesh node", PROPERTIES(mesh_properties), .base = &spatial_table },
	[NODE_CAMERA] = { "a camera", PROPERTIES(camera_properties), .base = &spatial_table },
	[NODE_LIGHT] = { "a light", PROPERTIES(light_properties), .base = &spatial_table },
	[NODE_MODEL] = { "a model", PROPERTIES(model_properties), .base = &spatial_table },
	[NODE_USE] = { "a use", PROPERTIES(use_properties), .base = &spatial_table },
	[NODE_VIEW] = { "a view3d", .base = &spatial_table },
};
