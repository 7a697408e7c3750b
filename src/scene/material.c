#include "scene/layer.h"

#define MATERIAL(member) FIELD(struct tree_material, member)

static const struct property material_properties[] = {
	{ "diffuse", read_color, MATERIAL(raster.diffuse), .initial.floats = { 1, 1, 1, 1 } },
	{ "ambient", read_color, MATERIAL(ambient), .initial.floats = { 0, 0, 0, -1 } },
	{ "specular", read_color, MATERIAL(specular) },
	{ "emission", read_color, MATERIAL(emission) },
	{ "shininess", read_floats, MATERIAL(raster.shininess), .initial.floats = { 32 }, .max = FLT_MAX },
	{ "texture", read_reference, MATERIAL(texture) },
	{ "lighting", read_choice, MATERIAL(raster.lighting), CHOICES("pixel", "vertex", "none") },
	{ "cull", read_choice, MATERIAL(raster.cull), CHOICES("back", "front", "none") },
	{ "blend", read_choice, MATERIAL(raster.blend), CHOICES("auto", "none", "alpha") },
	{ "alpha_cutoff", read_floats, MATERIAL(raster.alpha_cutoff), .max = 1 },
	{ "point_size", read_floats, MATERIAL(raster.point_size), .initial.floats = { 1 },
		.max = RASTER_MAX_POINT_SIZE, .flags = PROPERTY_ABOVE_MIN },
};

const struct property_table material_table = { "a material", PROPERTIES(material_properties) };
