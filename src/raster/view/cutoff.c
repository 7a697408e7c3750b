#include "raster/view/cutoff.h"

#include "base/util.h"
#include "geometry/vec3.h"
#include "raster/texture.h"

static int nearest_texel(double place, int size, enum raster_wrap wrap) {
	double phase = wrap == RASTER_WRAP_REPEAT ? place - floor(place)
		: wrap == RASTER_WRAP_MIRROR          ? fabs(remainder(place, 2))
											  : place;
	return phase > 0 ? (int)MIN(phase * size, size - 1) : 0;
}

bool cutoff_removes(const struct raster_material *material, const struct vertex *vertex) {
	const struct raster_texture *texture = material->texture;
	const struct raster_mapping *mapping = &material->mapping;
	double alpha = (double)material->diffuse[3] * vertex->color[3];
	if (texture && mapping->coordinates <= RASTER_COORDINATES_UV2 &&
		material->texture_mode != RASTER_TEXTURE_DECAL) {
		bool is_second = mapping->coordinates == RASTER_COORDINATES_UV2;
		struct vec3 given = { is_second ? vertex->uv2[0] : vertex->u, is_second ? vertex->uv2[1] : vertex->v,
			vertex->w };
		double place[4] = { given.x, given.y, given.z, 1 };
		for (int i = 0; mapping->has_matrix && i < 4; i++) {
			place[i] = plane_at(plane_load(mapping->matrix[i]), given);
		}
		int x = nearest_texel(place[0] / place[3], texture_width(texture, 0), texture->wrap[0]);
		int y = nearest_texel(place[1] / place[3], texture_height(texture, 0), texture->wrap[1]);
		int z = nearest_texel(place[2] / place[3], texture_depth(texture, 0), texture->wrap[2]);
		alpha = (material->texture_mode == RASTER_TEXTURE_REPLACE ? 1 : alpha) *
			(texture_row(texture, 0, y, z)[x] >> 24) / 255;
	}
	return alpha < material->alpha_cutoff;
}
