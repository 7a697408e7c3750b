#include "raster/kernels/mapping.h"

#include "raster/kernels/corners.h"
#include "raster/kernels/maths.h"

static void reflect_in_sphere(const struct batch *batch, size_t place, vf uv[2]) {
	vf ray[3], normal[3];
	batch_load(batch, ATTRIBUTE_POSITION, 3, place, ray);
	batch_load(batch, ATTRIBUTE_NORMAL, 3, place, normal);
	normalize_exactly(ray);
	normalize_exactly(normal);
	vf twice_along = 2 * (ray[0] * normal[0] + ray[1] * normal[1] + ray[2] * normal[2]);
	unrolled (i, 3) {
		ray[i] -= twice_along * normal[i];
	}
	ray[2] += 1;
	normalize_exactly(ray);
	uv[0] = 0.5f + 0.5f * ray[0];
	uv[1] = 0.5f - 0.5f * ray[1];
}

static void find_coordinates(const struct batch *batch, const struct recipe *recipe,
	const struct raster_mapping *mapping, size_t place, vf coordinates[4]) {
	vf given[3] = { [2] = recipe->needs_more_coordinates ? vf_load(batch->values[ATTRIBUTE_W] + place)
														 : vf_splat(0) };
	switch (mapping->coordinates) {
	case RASTER_COORDINATES_UV:
		batch_load(batch, ATTRIBUTE_UV, 2, place, given);
		break;
	case RASTER_COORDINATES_UV2:
		batch_load(batch, ATTRIBUTE_UV2, 2, place, given);
		break;
	case RASTER_COORDINATES_OBJECT:
		batch_load(batch, ATTRIBUTE_OBJECT, 3, place, given);
		break;
	case RASTER_COORDINATES_EYE:
		batch_load(batch, ATTRIBUTE_POSITION, 3, place, given);
		break;
	case RASTER_COORDINATES_SPHERE:
		reflect_in_sphere(batch, place, given);
		break;
	}
	unrolled (i, 4) {
		coordinates[i] = mapping->has_matrix ? transform_row(mapping->matrix[i], given)
			: i < 3                          ? given[i % 3]
											 : vf_splat(1);
	}
}

// Packed fragments have no neighbours to take differences with, so the derivatives come from the planes.
INLINE void set_up_steps(struct map_planes *map, const struct group_plane *divisors, int axes,
	const struct raster_texture *texture, int first) {
	vf divisor_x = vf_load(divisors->slope_x + first), divisor_y = vf_load(divisors->slope_y + first),
	   divisor = vf_load(divisors->origin + first);
	// A 1D texture does not change along v.
	int height = texture_height(texture, 0);
	int sizes[3] = { texture_width(texture, 0), height > 1 ? height : 0, texture->depth };
	vf terms[STEP_TERMS] = { 0 };
	unrolled (i, axes) {
		const struct group_plane *plane = &map->coordinates[i];
		float size = (float)sizes[i];
		vf x = vf_load(plane->slope_x + first), y = vf_load(plane->slope_y + first),
		   origin = vf_load(plane->origin + first);
		vf twist = (x * divisor_y - y * divisor_x) * size, across = (x * divisor - origin * divisor_x) * size,
		   down = (y * divisor - origin * divisor_y) * size;
		terms[STEP_SQUARE] += twist * twist;
		terms[STEP_ACROSS_SLOPE] += 2 * twist * across;
		terms[STEP_ACROSS_ORIGIN] += across * across;
		terms[STEP_DOWN_SLOPE] -= 2 * twist * down;
		terms[STEP_DOWN_ORIGIN] += down * down;
	}
	unrolled (i, STEP_TERMS) {
		vf_store(map->steps[i] + first, terms[i]);
	}
}

// The tangent is where u grows. A back face gets it reversed, like its normal.
static void set_up_tangents(struct tile *tile, const struct recipe *recipe, int first, vf coordinates[3][4]) {
	vf positions[3][3], normals[3][3], u[2], v[2], along_u[3], along_v[3], normal[3], bitangent[3];
	corners_load(&tile->batch, ATTRIBUTE_POSITION, first, positions);
	corners_load(&tile->batch, ATTRIBUTE_NORMAL, first, normals);
	unrolled (side, 2) {
		u[side] = coordinates[side + 1][0] - coordinates[0][0];
		v[side] = coordinates[side + 1][1] - coordinates[0][1];
	}
	vf inverse_area = 1 / (u[0] * v[1] - u[1] * v[0]);
	vm has_area = vf_less(vf_abs(inverse_area), vf_splat(INFINITY));
	unrolled (i, 3) {
		vf sides[2] = { positions[1][i] - positions[0][i], positions[2][i] - positions[0][i] };
		along_u[i] = vf_keep(has_area, (sides[0] * v[1] - sides[1] * v[0]) * inverse_area);
		along_v[i] = (sides[1] * u[0] - sides[0] * u[1]) * inverse_area;
		normal[i] = normals[0][i] + normals[1][i] + normals[2][i];
	}
	normalize_exactly(along_u);
	cross(normal, along_u, bitangent);
	vm are_backs = vm_from_bits(recipe->is_two_sided ? (unsigned)(tile->group.backs >> first) : 0);
	unrolled (i, 3) {
		vf_store(tile->group.tangents[i] + first, negate_where(are_backs, along_u[i]));
	}
	vm is_mirrored = vf_less(vf_splat(0), dot(bitangent, along_v));
	vf_store(tile->group.tangents[3] + first, negate_where(is_mirrored, vf_splat(1)));
}

// Plain uvs, which most textures have, take the short way.
static void set_up_uvs(
	struct tile *tile, const struct raster_texture *texture, int first, const struct weights *weights) {
	struct map_planes *map = &tile->group.maps[MAP_COLOR];
	unrolled (i, 2) {
		const float *values = tile->batch.values[ATTRIBUTE_UV + i] + corner_place(first, 0);
		plane_fit(&map->coordinates[i], first, weights,
			(vf[]){ vf_load(values), vf_load(values + LANES), vf_load(values + 2 * LANES) });
	}
	if (texture->needs_level) {
		set_up_steps(map, &tile->group.divisor, 2, texture, first);
	}
}

void mapping_set_up(
	struct tile *tile, const struct recipe *recipe, int kind, int first, const struct weights *weights) {
	const struct raster_mapping *mapping = map_mapping(recipe->material, kind);
	const struct raster_texture *texture = map_texture(recipe->material, kind);
	if (recipe->texture && mapping->coordinates == RASTER_COORDINATES_UV && !mapping->has_matrix) {
		set_up_uvs(tile, texture, first, weights);
		return;
	}
	struct map_planes *map = &tile->group.maps[kind];
	vf coordinates[3][4];
	for (int corner = 0; corner < 3; corner++) {
		find_coordinates(&tile->batch, recipe, mapping, corner_place(first, corner), coordinates[corner]);
	}
	for (int i = 0; i < 4; i++) {
		plane_fit(&map->coordinates[i], first, weights,
			(vf[]){ coordinates[0][i], coordinates[1][i], coordinates[2][i] });
	}
	if (texture->needs_level) {
		set_up_steps(map, &map->coordinates[3], texture->depth > 1 ? 3 : 2, texture, first);
	}
	if (kind == RASTER_MAP_NORMAL) {
		set_up_tangents(tile, recipe, first, coordinates);
	}
}
