// The properties of each type of 3D node.
#include "scene/node.h"

#define NODE(member) FIELD(struct node, member)

const struct property node_type_property = {
	.name = "type",
	.read = read_choice,
	CHOICES("group", "mesh", "camera", "light"),
};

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
	{ "position", read_floats, NODE(position), ANY_FLOAT, .flags = PROPERTY_ANIMATES },
	{ "rotation", read_floats, NODE(rotation), ANY_FLOAT, .flags = PROPERTY_ANIMATES },
	{ "scale", read_floats, NODE(scale), .initial.floats = { 1, 1, 1 }, ANY_FLOAT,
		.flags = PROPERTY_ANIMATES | PROPERTY_UNIFORM },
	{ "visible", read_flag, NODE(visible), .initial.flag = true, .flags = PROPERTY_REFRAMES },
	{ "opacity", read_floats, NODE(opacity), .initial.floats = { 1 }, .max = 1, .flags = PROPERTY_ANIMATES },
};
static const struct property_table spatial_table = { PROPERTIES(spatial_properties), .base = &node_table };

static const struct property mesh_properties[] = {
	{ "mesh", read_reference, NODE(mesh), .flags = PROPERTY_REQUIRED | PROPERTY_REFRAMES },
	{ "material", read_reference, NODE(material) },
};

static const struct property camera_properties[] = {
	{ "fov", read_floats, NODE(camera.fov), .initial.floats = { 45 }, .max = 180,
		.flags = PROPERTY_ANIMATES | PROPERTY_ABOVE_MIN | PROPERTY_BELOW_MAX },
	{ "near", read_floats, NODE(camera.near), .initial.floats = { 0.1F }, .max = FLT_MAX,
		.flags = PROPERTY_ABOVE_MIN },
	{ "far", read_floats, NODE(camera.far), .initial.floats = { 1000 }, .max = FLT_MAX,
		.flags = PROPERTY_ABOVE_MIN },
};

static const struct property light_properties[] = {
	{ "kind", read_choice, NODE(light.kind), CHOICES("directional", "point") },
	{ "color", read_color, NODE(light.color), .initial.floats = { 1, 1, 1, 1 }, .flags = PROPERTY_ANIMATES },
	{ "direction", read_floats, NODE(light.direction), .initial.floats = { 0, 0, -1 }, ANY_FLOAT,
		.flags = PROPERTY_ANIMATES | PROPERTY_NOT_ZERO },
	{ "attenuation", read_floats, NODE(light.attenuation), .initial.floats = { 1, 0, 0 }, .max = FLT_MAX,
		.flags = PROPERTY_ANIMATES | PROPERTY_NOT_ZERO },
};

const struct property_table node_tables[] = {
	[NODE_GROUP] = { "a group", .base = &spatial_table },
	[NODE_MESH] = { "a mesh node", PROPERTIES(mesh_properties), .base = &spatial_table },
	[NODE_CAMERA] = { "a camera", PROPERTIES(camera_properties), .base = &spatial_table },
	[NODE_LIGHT] = { "a light", PROPERTIES(light_properties), .base = &spatial_table },
};
