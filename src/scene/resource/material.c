#include "scene/resource/material.h"

#include <stdlib.h>
#include <string.h>

#include "scene/resource/resources.h"
#include "scene/resource/texture.h"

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

static void derive_state(struct material *material) {
	static const struct blend_func named[] = {
		[BLEND_ADD] = { true, RASTER_FACTOR_SRC_ALPHA, RASTER_FACTOR_ONE },
		[BLEND_MULTIPLY] = { true, RASTER_FACTOR_DST_COLOR, RASTER_FACTOR_ZERO },
	};
	const struct blend_func func =
		material->blend_func.is_set ? material->blend_func : named[material->blend];
	struct raster_state *state = &material->raster.state;
	material->raster.blend = func.is_set ? RASTER_BLEND_AUTO : material->blend;
	state->has_factors = func.is_set;
	state->source_factor = func.source;
	state->destination_factor = func.destination;
	state->hides_color = !material->writes_color;
	state->offset_factor = material->polygon_offset[0];
	state->offset_units = material->polygon_offset[1];
	state->stipple = material->stipple;
	state->stipple_factor = material->stipple == UINT16_MAX ? 0 : material->stipple_factor;
}

static bool has_edge_color(const struct material *material) {
	const struct animation *animation = material->animations;
	while (
		animation && !(animation->count > 0 && animation->offset == offsetof(struct material, edge_color))) {
		animation = animation->next;
	}
	return animation || material->edge_color[3] > 0;
}

bool material_has_edges(const struct material *material) {
	return material->polygon_mode == POLYGON_FILL ? has_edge_color(material)
												  : material->polygon_mode != POLYGON_POINT;
}

static void derive_edges(struct material *material) {
	const struct raster_material *raster = &material->raster;
	const float *color = material->edge_color;
	material->faces = material->edges = *raster;
	if (material->polygon_mode == POLYGON_HIDDEN_LINE) {
		material->faces = (struct raster_material){
			.diffuse = { 0, 0, 0, 1 },
			.lighting = RASTER_LIGHTING_NONE,
			.cull = raster->cull,
			.blend = RASTER_BLEND_NONE,
			.state.hides_color = true,
		};
	}
	// Far enough behind for the whole width of a line.
	material->faces.state.offset_factor += 0.5F + 0.75F * raster->state.line_width;
	material->faces.state.offset_units += 2;
	if (has_edge_color(material)) {
		// It glows, since an unlit colour would be multiplied by those of the vertices.
		material->edges = (struct raster_material){
			.diffuse = { 0, 0, 0, color[3] },
			.emission = { color[0], color[1], color[2] },
			.lighting = RASTER_LIGHTING_VERTEX,
			.ignores_fog = raster->ignores_fog,
			.ignores_shadows = true,
			.state = raster->state,
		};
	}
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
	derive_state(material);
	if (material_has_edges(material)) {
		derive_edges(material);
	}
}

bool material_changed_after(const struct material *material, uint64_t time) {
	bool has_changed = material->changed > time;
	for (int i = 0; i < MAP_COUNT; i++) {
		has_changed |= material->maps[i].texture && material->maps[i].texture->changed > time;
	}
	return has_changed;
}

// All of it that decides which draws a mesh has.
static unsigned layout_of(const struct material *material) {
	return material->polygon_mode << 2 | material_has_edges(material) << 1 | material->casts_shadows;
}

void material_change(struct change *change, int64_t time_ns) {
	struct material *material = change->material;
	const unsigned layout = layout_of(material);
	animations_change(&material->animations, material, change, time_ns);
	if (change->kind == CHANGE_MATERIAL) {
		change->tree->is_restructured |= property_swap(change->property, &change->value, material);
	}
	change->tree->is_restructured |= layout_of(material) != layout;
	material->changed = ++change->tree->resource_clock;
}
