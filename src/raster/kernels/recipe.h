// What shading a group takes. What is not needed is not fetched, set up or interpolated.
#pragma once

#include "raster/kernels/batch.h"
#include "raster/view/translucency.h"

enum { MAP_COLOR = RASTER_MAP_COUNT, MAP_COUNT }; // extends enum raster_map_kind

struct recipe {
	const struct shader *shader;
	const struct raster_material *material;
	struct raster_back side; // the colours of the faces in the group
	unsigned maps; // a bit for each kind
	// The colour map, if it only multiplies and is plain enough to be filtered while the next batch begins.
	const struct raster_texture *texture;
	enum raster_lighting lighting;
	bool has_colors, has_fog, has_shadows, is_two_sided;
	bool needs_normals, needs_more_coordinates; // at vertices
	bool needs_position; // for lighting
	bool interpolates_color, interpolates_alpha;
	bool is_flat; // each primitive has one colour, until textures and fog change it
};

void recipe_init(struct recipe *recipe, const struct view *view, const struct shader *shader,
	bool needs_color, bool needs_alpha) PER_ISA(recipe_init);

INLINE const struct raster_texture *map_texture(const struct raster_material *material, int kind) {
	return kind == MAP_COLOR ? material->texture : material->pbr.maps[kind].texture;
}

INLINE const struct raster_mapping *map_mapping(const struct raster_material *material, int kind) {
	return kind == MAP_COLOR ? &material->mapping : &material->pbr.maps[kind].mapping;
}

INLINE bool recipe_lights_pixels(const struct recipe *recipe) {
	return recipe->lighting == RASTER_LIGHTING_PIXEL || recipe->lighting == RASTER_LIGHTING_PBR;
}

// Else the pixels of a primitive are all alike.
INLINE bool recipe_needs_fragments(const struct recipe *recipe) {
	return !recipe->is_flat || recipe->maps || recipe->has_fog;
}

INLINE bool side_is_shiny(const struct raster_back *side) {
	return side->specular[0] > 0 || side->specular[1] > 0 || side->specular[2] > 0;
}
