// What surfaces look like: textures, materials, lights and fog. Part of raster.h.
//
// Colours are display-encoded. In every struct, a field left at zero turns its feature off.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "raster/state.h"

enum {
	RASTER_MAX_TEXTURE_SIZE = 16384,
	RASTER_MAX_VOLUME_SIZE = 512, // along each axis of a texture whose depth is above 1
	RASTER_MAX_LIGHTS = 256,
};

// For shrinking. Each is OpenGL's filter of that name, and trilinear is its LINEAR_MIPMAP_LINEAR.
enum raster_filter {
	RASTER_FILTER_TRILINEAR,
	RASTER_FILTER_LINEAR,
	RASTER_FILTER_NEAREST,
	RASTER_FILTER_NEAREST_MIPMAP_NEAREST,
	RASTER_FILTER_LINEAR_MIPMAP_NEAREST,
	RASTER_FILTER_NEAREST_MIPMAP_LINEAR,
};

// Auto enlarges the way that the shrinking filter reads one level.
enum raster_mag_filter { RASTER_MAG_AUTO, RASTER_MAG_LINEAR, RASTER_MAG_NEAREST };
enum raster_wrap { RASTER_WRAP_REPEAT, RASTER_WRAP_CLAMP, RASTER_WRAP_MIRROR };

// A 1D texture has a height of 1, and a 3D one a depth above 1.
struct raster_texture_data {
	int width, height;
	const uint8_t *rgba; // packed rows from the top, slice after slice, not premultiplied; NULL is clear
	enum raster_filter filter;
	enum raster_wrap wrap[3]; // along u, v and w
	enum raster_mag_filter mag_filter;
	int depth;
	// Mip levels from 1 on, each half the size of the one before, rounded down. The rest are generated.
	const uint8_t *const *levels;
	int level_count;
};

// Part of a texture's largest level, and inside it. A depth of 0 counts as 1.
struct raster_texels {
	int x, y, z, width, height, depth;
	const uint8_t *rgba;
};

// These two copy the data, and return NULL when out of memory. Any thread may call them.
struct raster_texture *raster_texture_create(const struct raster_texture_data *data);
// A copy with a part replaced. What lies under that part in the other levels is generated again.
struct raster_texture *raster_texture_replace(
	const struct raster_texture *texture, const struct raster_texels *part);
void raster_texture_destroy(struct raster_texture *texture);
// Copies out the largest level, as raster_texture_create() takes it. Neither this nor replacing is for a
// texture that has been refilled.
void raster_texture_read(const struct raster_texture *texture, uint8_t *rgba);
// Overwrites a 2D texture that is not being drawn, from premultiplied ARGB8888 of its size. `pitch` is in
// bytes. Allocates nothing.
void raster_texture_refill(struct raster_texture *texture, const void *pixels, size_t pitch);

// Where texture coordinates come from. The generated ones are a position (x, y, z, 1), in the mesh's own
// space or the camera's, so that the rows of the matrix are OpenGL's planes.
enum raster_coordinates {
	RASTER_COORDINATES_UV,
	RASTER_COORDINATES_UV2,
	RASTER_COORDINATES_OBJECT,
	RASTER_COORDINATES_EYE,
	RASTER_COORDINATES_SPHERE, // v runs down, so that the picture of a mirror ball is upright
};

struct raster_mapping {
	enum raster_coordinates coordinates;
	bool has_matrix;
	float matrix[4][4]; // rows that multiply (u, v, w, 1); the last gives a divisor
};

struct raster_map {
	const struct raster_texture *texture; // or NULL
	struct raster_mapping mapping;
};

enum raster_map_kind {
	RASTER_MAP_METALLIC_ROUGHNESS, // blue and green multiply them
	RASTER_MAP_NORMAL, // x along u and y against v; tangents follow from the coordinates
	RASTER_MAP_OCCLUSION, // in red
	RASTER_MAP_EMISSION,
	RASTER_MAP_COUNT,
};

// glTF's metallic-roughness model. The material's `diffuse` and `texture` are the base colour, and its
// `emission` counts too. The mesh's colours are linear. Back faces are lit as front ones.
// Zero is not glTF's default for every field: RASTER_PBR_DEFAULTS is.
struct raster_pbr {
	float metallic, roughness;
	float normal_scale, occlusion_strength, emission_strength;
	float ior, specular, specular_color[3]; // how much a non-metal reflects
	float sheen_color[3], sheen_roughness;
	float clearcoat, clearcoat_roughness;
	float transmission; // blends, keeping the reflections; nothing is refracted
	struct raster_map maps[RASTER_MAP_COUNT];
};

#define RASTER_PBR_DEFAULTS \
	{ \
		.metallic = 1, .roughness = 1, .normal_scale = 1, .occlusion_strength = 1, .emission_strength = 1, \
		.ior = 1.5f, .specular = 1, .specular_color = { 1, 1, 1 }, \
	}

enum raster_lighting {
	RASTER_LIGHTING_PIXEL,
	RASTER_LIGHTING_VERTEX,
	RASTER_LIGHTING_NONE,
	RASTER_LIGHTING_PBR,
};

enum raster_cull { RASTER_CULL_BACK, RASTER_CULL_FRONT, RASTER_CULL_NONE };
enum raster_blend { RASTER_BLEND_AUTO, RASTER_BLEND_NONE, RASTER_BLEND_ALPHA };
enum raster_highlight { RASTER_HIGHLIGHT_HALF_VECTOR, RASTER_HIGHLIGHT_REFLECTION };

// OpenGL's texture functions, for an RGBA texture.
enum raster_texture_mode {
	RASTER_TEXTURE_MODULATE,
	RASTER_TEXTURE_REPLACE,
	RASTER_TEXTURE_DECAL,
	RASTER_TEXTURE_BLEND,
};

// The colours of back faces, in place of the material's own.
struct raster_back {
	float diffuse[4], ambient[3], specular[3], emission[3];
	float shininess;
};

struct raster_material {
	float diffuse[4], ambient[3], specular[3], emission[3];
	float shininess;
	const struct raster_texture *texture; // or NULL
	enum raster_lighting lighting;
	enum raster_cull cull;
	enum raster_blend blend;
	float alpha_cutoff; // pixels with less alpha are left out; 0 keeps all
	float point_size; // in pixels
	struct raster_state state;

	enum raster_highlight highlight;
	bool is_flat; // a primitive has the colour of its last vertex, which is lit as with vertex lighting
	bool is_two_sided; // back faces are lit with their normals reversed
	bool has_back; // and is then two-sided
	bool ignores_fog, ignores_shadows;
	struct raster_back back;
	struct raster_mapping mapping; // of `texture`
	enum raster_texture_mode texture_mode;
	float texture_color[3]; // what RASTER_TEXTURE_BLEND mixes in
	struct raster_pbr pbr;
};

enum raster_light_kind { RASTER_LIGHT_DIRECTIONAL, RASTER_LIGHT_POINT, RASTER_LIGHT_SPOT };

// A PBR material takes only `color`, whose largest channel is the intensity and may be above 1. At 1, a white
// matte surface that faces the light is white, which is glTF's intensity of pi.
struct raster_light {
	enum raster_light_kind kind;
	float vector[3]; // in the world: the direction it shines in (any length), or its position
	float color[3];
	float attenuation[3]; // unless it is directional: constant, linear, quadratic
	float ambient[3];
	bool has_specular; // else highlights have `color`
	float specular[3];
	// Of a spot. Angles are degrees from its axis, up to 90; it fades over the last `penumbra` of the cone.
	float direction[3], cone, penumbra, exponent;
	bool casts_shadows; // if it is directional or a spot
	int shadow_size; // of its map, in texels; 0 follows the size of the view
	float shadow_distance; // in front of the camera, beyond which its map need not reach; 0 is no limit
};

enum raster_fog_kind { RASTER_FOG_NONE, RASTER_FOG_LINEAR, RASTER_FOG_EXP, RASTER_FOG_EXP2 };

// Distance is along the view direction.
struct raster_fog {
	enum raster_fog_kind kind;
	float color[3];
	float start, end; // of linear fog
	float density; // of the others
};

// What a view's materials share, besides its lights and its ambient colour.
struct raster_environment {
	struct raster_fog fog;
	bool has_infinite_viewer; // highlights are as seen along the view direction
	float studio; // how brightly the studio lights PBR materials; 1 is normal
	float exposure; // of PBR materials, in stops
};
