// Whether shading a mesh with a material can give an alpha below 1.
#pragma once

#include "raster/mesh/mesh.h"
#include "raster/texture.h"

static inline enum raster_texture_mode material_texture_mode(const struct raster_material *material) {
	return material->lighting == RASTER_LIGHTING_PBR ? RASTER_TEXTURE_MODULATE : material->texture_mode;
}

// By its colours and its texture.
static inline bool surface_is_translucent(
	const struct raster_material *material, const struct raster_mesh *mesh) {
	bool by_color = material->diffuse[3] < 1 || mesh->translucent ||
		(material->has_back && material->back.diffuse[3] < 1);
	if (!material->texture) {
		return by_color;
	}
	enum raster_texture_mode mode = material_texture_mode(material);
	return (by_color && mode != RASTER_TEXTURE_REPLACE) ||
		(material->texture->translucent && mode != RASTER_TEXTURE_DECAL);
}

// Such a material is blended, whatever it says.
static inline bool material_transmits(const struct raster_material *material) {
	return material->lighting == RASTER_LIGHTING_PBR && material->pbr.transmission > 0;
}
