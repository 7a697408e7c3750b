#include "scene/material.h"

#include <stdlib.h>
#include <string.h>

#include "scene/node.h"
#include "scene/texture.h"

#define MATERIAL(member) FIELD(struct material, member)
#define MOVES .flags = PROPERTY_ANIMATES
#define SHARE(initial_value) .initial.floats = { initial_value }, .max = 1, MOVES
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
	{ "receive_shadows", read_flag, MATERIAL(has_shadows), .initial.flag = true },
	MAP("texture", MAP_BASE),
	{ "texture_mode", read_choice, MATERIAL(raster.texture_mode),
		CHOICES("modulate", "replace", "decal", "blend") },
	{ "texture_color", read_color, MATERIAL(raster.texture_color), MOVES },
	{ "blend", read_choice, MATERIAL(raster.blend), CHOICES("auto", "none", "alpha") },
	{ "alpha_cutoff", read_floats, MATERIAL(raster.alpha_cutoff), SHARE(0) },
	{ "point_size", read_floats, MATERIAL(raster.point_size), .initial.floats = { 1 },
		.max = RASTER_MAX_POINT_SIZE, .flags = PROPERTY_ABOVE_MIN | PROPERTY_ANIMATES },
	{ .name = "animate" },
	{ .name = "transition" },
};
const struct property_table material_table = { "a material", PROPERTIES(material_properties),
	.base = &pbr_table };

static void material_destroy(void *object) {
	struct material *material = object;
	properties_release(&material_table, material);
	animations_free(material->animations);
	free(material);
}

struct material *material_create(void) {
	struct material *material = calloc(1, sizeof(*material));
	if (material) {
		material->shared.destroy = material_destroy;
		properties_reset(&material_table, material);
	}
	return material;
}

static const struct raster_texture *derive_map(
	const struct material_map *map, struct raster_mapping *mapping) {
	if (!map->texture) {
		return NULL;
	}
	*mapping = (struct raster_mapping){ .coordinates = map->coordinates };
	for (int row = 0; row < 4; row++) {
		for (int column = 0; column < 4; column++) {
			mapping->matrix[row][column] = map->matrix[4 * column + row];
			mapping->has_matrix |= mapping->matrix[row][column] != (row == column ? 1.0F : 0.0F);
		}
	}
	return map->texture->texture->raster;
}

static void derive_back(const struct material *from, struct raster_back *back) {
	memcpy(back->diffuse, from->raster.diffuse, sizeof(back->diffuse));
	color_or(from->ambient, from->raster.diffuse, back->ambient);
	memcpy(back->specular, from->raster.specular, sizeof(back->specular));
	memcpy(back->emission, from->raster.emission, sizeof(back->emission));
	back->shininess = from->raster.shininess;
}

void material_derive(struct material *material) {
	struct raster_material *raster = &material->raster;
	color_or(material->ambient, raster->diffuse, raster->ambient);
	raster->is_flat = material->shading == SHADING_FLAT;
	raster->ignores_fog = !material->has_fog;
	raster->ignores_shadows = !material->has_shadows;
	raster->has_back = material->back;
	if (material->back) {
		derive_back(material->back, &raster->back);
	}
	raster->texture = derive_map(&material->maps[MAP_BASE], &raster->mapping);
	for (int i = 0; i < RASTER_MAP_COUNT; i++) {
		raster->pbr.maps[i].texture = derive_map(&material->maps[i], &raster->pbr.maps[i].mapping);
	}
}

void material_change(struct change *change, int64_t time_ns) {
	struct material *material = change->material;
	animations_change(&material->animations, material, change, time_ns);
	if (change->kind == CHANGE_MATERIAL) {
		change->tree->is_restructured |= property_swap(change->property, &change->value, material);
	}
	change->tree->resources_changed = true;
}
