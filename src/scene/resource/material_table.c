// The properties of a material.
#include <string.h>

#include "scene/resource/material.h"
#include "scene/world/node.h"

#define MATERIAL(member) FIELD(struct material, member)
#define MOVES .flags = PROPERTY_ANIMATES
#define SHARE(initial_value) .initial.floats = { initial_value }, .max = 1, MOVES
#define PIXELS \
	.initial.floats = { 1 }, .max = RASTER_MAX_POINT_SIZE, .flags = PROPERTY_ABOVE_MIN | PROPERTY_ANIMATES
#define WHITE .initial.floats = { 1, 1, 1, 1 }

// clang-format off
#define MAP(name, kind) \
	{ name, read_texture, MATERIAL(maps[kind].texture), .flags = PROPERTY_SHARED }, \
	{ name "_coordinates", read_choice, MATERIAL(maps[kind].coordinates), .choices = coordinate_names }, \
	{ name "_matrix", read_floats, MATERIAL(maps[kind].matrix), IDENTITY_MATRIX, ANY_FLOAT, MOVES }
// clang-format on

static const char *const coordinate_names[] = { "uv", "uv2", "object", "eye", "sphere", NULL };

static const struct property pbr_properties[] = {
	{ "metallic", read_floats, MATERIAL(raster.pbr.metallic), SHARE(0) },
	{ "roughness", read_floats, MATERIAL(raster.pbr.roughness), SHARE(0.5F) },
	{ "normal_scale", read_floats, MATERIAL(raster.pbr.normal_scale), .initial.floats = { 1 }, ANY_FLOAT,
		MOVES },
	{ "occlusion_strength", read_floats, MATERIAL(raster.pbr.occlusion_strength), SHARE(1) },
	{ "emission_strength", read_floats, MATERIAL(raster.pbr.emission_strength), .initial.floats = { 1 },
		.max = FLT_MAX, MOVES },
	{ "ior", read_floats, MATERIAL(raster.pbr.ior), .initial.floats = { 1.5F }, .max = FLT_MAX, MOVES },
	{ "specular_strength", read_floats, MATERIAL(raster.pbr.specular), SHARE(1) },
	{ "specular_color", read_color, MATERIAL(raster.pbr.specular_color), WHITE, MOVES },
	{ "sheen_color", read_color, MATERIAL(raster.pbr.sheen_color), MOVES },
	{ "sheen_roughness", read_floats, MATERIAL(raster.pbr.sheen_roughness), SHARE(0) },
	{ "clearcoat", read_floats, MATERIAL(raster.pbr.clearcoat), SHARE(0) },
	{ "clearcoat_roughness", read_floats, MATERIAL(raster.pbr.clearcoat_roughness), SHARE(0) },
	{ "transmission", read_floats, MATERIAL(raster.pbr.transmission), SHARE(0) },
	MAP("metallic_roughness_texture", RASTER_MAP_METALLIC_ROUGHNESS),
	MAP("normal_texture", RASTER_MAP_NORMAL),
	MAP("occlusion_texture", RASTER_MAP_OCCLUSION),
	MAP("emission_texture", RASTER_MAP_EMISSION),
};
static const struct property_table pbr_table = { PROPERTIES(pbr_properties) };

static bool read_blend_func(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	(void)property;
	const struct property factor = { "factor",
		CHOICES("zero", "one", "src_color", "one_minus_src_color", "dst_color", "one_minus_dst_color",
			"src_alpha", "one_minus_src_alpha", "dst_alpha", "one_minus_dst_alpha", "src_alpha_saturate") };
	union value source;
	union value destination;
	if (!reader_expect(reader, place, json, json_array_size(json) == 2, "an array of 2 factors") ||
		!read_choice(reader, PLACE_INDEX(place, 0), json_array_get(json, 0), &factor, &source) ||
		!read_choice(reader, PLACE_INDEX(place, 1), json_array_get(json, 1), &factor, &destination)) {
		return false;
	}
	memcpy(value, &(struct blend_func){ true, source.index, destination.index }, sizeof(struct blend_func));
	return true;
}

static bool read_depth_write(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	bool ok = read_flag(reader, place, json, property, value);
	value->index = value->flag ? RASTER_DEPTH_WRITE_ON : RASTER_DEPTH_WRITE_OFF;
	return ok;
}

static const struct property state_properties[] = {
	{ "blend", read_choice, MATERIAL(blend), CHOICES("auto", "none", "alpha", "add", "multiply") },
	{ "blend_func", read_blend_func, MATERIAL(blend_func), .takes = TAKES_ARRAY },
	{ "alpha_cutoff", read_floats, MATERIAL(raster.alpha_cutoff), SHARE(0) },
	{ "depth_test", read_choice, MATERIAL(raster.state.depth_test),
		CHOICES("less", "lequal", "equal", "greater", "gequal", "notequal", "always", "never") },
	{ "depth_write", read_depth_write, MATERIAL(raster.state.depth_write), .takes = TAKES_FLAG },
	{ "color_write", read_flag, MATERIAL(writes_color), .initial.flag = true },
	{ "polygon_offset", read_floats, MATERIAL(polygon_offset), ANY_FLOAT, MOVES },
	{ "polygon_mode", read_choice, MATERIAL(polygon_mode), CHOICES("fill", "line", "point", "hidden_line") },
	{ "edge_color", read_color, MATERIAL(edge_color), MOVES },
	{ "point_size", read_floats, MATERIAL(raster.point_size), PIXELS },
	{ "line_width", read_floats, MATERIAL(raster.state.line_width), PIXELS },
	{ "line_smooth", read_flag, MATERIAL(raster.state.has_smooth_lines) },
	{ "line_stipple", read_count, MATERIAL(stipple), .initial.index = UINT16_MAX, .max = UINT16_MAX },
	{ "line_stipple_factor", read_count, MATERIAL(stipple_factor), .initial.index = 1, .min = 1, .max = 256 },
};
static const struct property_table state_table = { PROPERTIES(state_properties), .base = &pbr_table };

static const struct property material_properties[] = {
	{ "diffuse", read_color, MATERIAL(raster.diffuse), WHITE, MOVES },
	{ "ambient", read_color, MATERIAL(ambient), FOLLOWS_ANOTHER, MOVES },
	{ "specular", read_color, MATERIAL(raster.specular), MOVES },
	{ "emission", read_color, MATERIAL(raster.emission), MOVES },
	{ "shininess", read_floats, MATERIAL(raster.shininess), .initial.floats = { 32 }, .max = FLT_MAX, MOVES },
	{ "lighting", read_choice, MATERIAL(raster.lighting), CHOICES("pixel", "vertex", "none", "pbr") },
	{ "shading", read_choice, MATERIAL(shading), CHOICES("smooth", "flat") },
	{ "highlight", read_choice, MATERIAL(raster.highlight), CHOICES("half_vector", "reflection") },
	{ "cull", read_choice, MATERIAL(raster.cull), CHOICES("back", "front", "none") },
	{ "two_sided", read_flag, MATERIAL(raster.is_two_sided) },
	{ "back", read_material, MATERIAL(back), .flags = PROPERTY_SHARED },
	{ "fog", read_flag, MATERIAL(has_fog), .initial.flag = true },
	{ "cast_shadows", read_flag, MATERIAL(casts_shadows), .initial.flag = true },
	{ "receive_shadows", read_flag, MATERIAL(has_shadows), .initial.flag = true },
	MAP("texture", MAP_BASE),
	{ "texture_mode", read_choice, MATERIAL(raster.texture_mode),
		CHOICES("modulate", "replace", "decal", "blend") },
	{ "texture_color", read_color, MATERIAL(raster.texture_color), MOVES },
	{ .name = "animate" },
	{ .name = "transition" },
};
const struct property_table material_table = { "a material", PROPERTIES(material_properties),
	.base = &state_table };
