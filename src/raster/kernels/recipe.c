#include "raster/kernels/recipe.h"

_Static_assert(offsetof(struct raster_material, shininess) == offsetof(struct raster_back, shininess),
	"a material starts with the colours of its front");

static bool is_projective(const struct raster_mapping *mapping) {
	const float *divisor = mapping->matrix[3];
	return mapping->has_matrix && !(divisor[0] == 0 && divisor[1] == 0 && divisor[2] == 0 && divisor[3] == 1);
}

INLINE void add_map(struct recipe *recipe, int kind) {
	const struct raster_texture *texture = map_texture(recipe->material, kind);
	if (!texture) {
		return;
	}
	const struct raster_mapping *mapping = map_mapping(recipe->material, kind);
	recipe->maps |= 1u << kind;
	recipe->needs_normals |= mapping->coordinates == RASTER_COORDINATES_SPHERE;
	recipe->needs_more_coordinates |= mapping->coordinates == RASTER_COORDINATES_UV2 ||
		mapping->coordinates == RASTER_COORDINATES_OBJECT || mapping->has_matrix || texture->depth > 1;
}

static void choose_maps(struct recipe *recipe) {
	const struct raster_material *material = recipe->material;
	const struct raster_texture *texture = material->texture;
	add_map(recipe, MAP_COLOR);
	if (recipe->lighting == RASTER_LIGHTING_PBR) {
		for (int kind = 0; kind < RASTER_MAP_COUNT; kind++) {
			add_map(recipe, kind);
		}
	} else if (texture && material_texture_mode(material) <= RASTER_TEXTURE_REPLACE && texture->depth == 1 &&
		!texture->is_premultiplied && !is_projective(&material->mapping)) {
		recipe->texture = texture;
	}
}

static void choose_lighting(struct recipe *recipe, const struct view *view, bool needs_color) {
	const struct raster_material *material = recipe->material;
	bool is_pbr = material->lighting == RASTER_LIGHTING_PBR, has_back = material->has_back && !is_pbr;
	recipe->is_two_sided = recipe->shader->primitive == RASTER_TRIANGLES &&
		material->cull != RASTER_CULL_BACK &&
		(has_back || (needs_color && (is_pbr || material->is_two_sided)));
	recipe->needs_normals = needs_color || recipe->is_two_sided;
	if (!needs_color) {
		return;
	}
	// Vertices are too far apart for the edge of a shadow.
	recipe->has_shadows = view->shadows && !material->ignores_shadows;
	recipe->lighting = is_pbr ? RASTER_LIGHTING_PBR
		: recipe->has_shadows ? RASTER_LIGHTING_PIXEL
		: material->is_flat   ? RASTER_LIGHTING_VERTEX
							  : material->lighting;
	bool is_shiny = side_is_shiny(&recipe->side) || (has_back && side_is_shiny(&material->back));
	recipe->needs_position = is_pbr || recipe->has_shadows || view->lamps.any_local ||
		(is_shiny && !view->source->environment.has_infinite_viewer);
}

void recipe_init(struct recipe *recipe, const struct view *view, const struct shader *shader,
	bool needs_color, bool needs_alpha) {
	const struct raster_material *material = shader->material;
	*recipe = (struct recipe){
		.shader = shader,
		.material = material,
		.lighting = RASTER_LIGHTING_NONE,
		.has_colors = shader->has_colors,
		.has_fog =
			view->source->environment.fog.kind != RASTER_FOG_NONE && needs_color && !material->ignores_fog,
	};
	memcpy(&recipe->side, material, sizeof(recipe->side));
	if (material->texture && material_texture_mode(material) == RASTER_TEXTURE_REPLACE) {
		recipe->side = (struct raster_back){ .diffuse = { 1, 1, 1, 1 } };
		recipe->has_colors = false;
	} else if (material->lighting != RASTER_LIGHTING_NONE) {
		choose_lighting(recipe, view, needs_color);
	}
	choose_maps(recipe);
	recipe->interpolates_color = recipe->has_colors || recipe->lighting == RASTER_LIGHTING_VERTEX;
	recipe->interpolates_alpha = recipe->has_colors && needs_alpha;
}
