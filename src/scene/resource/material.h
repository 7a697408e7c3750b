// A material is small, so it is changed and animated in place, like a node.
#pragma once

#include "scene/world/spatial.h"

enum polygon_mode { POLYGON_FILL, POLYGON_LINE, POLYGON_POINT, POLYGON_HIDDEN_LINE };
enum blend { BLEND_ADD = RASTER_BLEND_ALPHA + 1, BLEND_MULTIPLY }; // beyond those of enum raster_blend
enum shading { SHADING_SMOOTH, SHADING_FLAT };

// The base texture comes after those of enum raster_map_kind.
enum { MAP_BASE = RASTER_MAP_COUNT, MAP_COUNT };

struct material_map {
	struct resource *texture; // shared, or NULL
	enum raster_coordinates coordinates;
	float matrix[16]; // by columns
};

struct blend_func {
	bool is_set;
	enum raster_factor source, destination;
};

struct material {
	struct shared shared;
	struct animation *animations;
	uint64_t changed; // when, on its tree's resource_clock
	uint64_t stamp; // the frame's own: of the last view that listed it
	struct raster_material raster; // what the fields below stand for is derived from them
	float ambient[4]; // see color_or()
	struct material *back; // shared, or NULL
	enum shading shading;
	bool has_fog, has_shadows, casts_shadows, writes_color;
	uint32_t blend;
	struct blend_func blend_func;
	float polygon_offset[2];
	uint32_t stipple, stipple_factor;
	enum polygon_mode polygon_mode;
	float edge_color[4];
	struct material_map maps[MAP_COUNT];
	struct raster_material faces, edges; // derived too, for a mesh of triangles if it has edges
};

extern const struct property_table material_table;

// With all its defaults. Returns NULL when out of memory.
struct material *material_create(void);
// Brings `raster` up to date with the other fields, and with the textures that they name.
void material_derive(struct material *material);
// Whether it draws the edges of faces, now or in an animation.
bool material_has_edges(const struct material *material);
// Whether it or one of its textures has changed, by the same clock.
bool material_changed_after(const struct material *material, uint64_t time);
