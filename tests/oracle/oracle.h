// A second implementation of 3D scene files, on Mesa's llvmpipe. It shares no code with src/.
//
// It runs once and exits: any error ends the program, and what is loaded is never freed.
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>
#include <stdint.h>

#include "values.h"

enum { MAX_LIGHTS = 256 };

enum attribute { POSITION, NORMAL, UV, COLOR, ATTRIBUTE_COUNT };

struct mesh {
	GLenum mode;
	float *attributes[ATTRIBUTE_COUNT]; // NULL where absent
	uint32_t *indices; // or NULL
	size_t vertex_count, element_count;
	vec3 bounds[2];
	bool translucent;
	GLuint vertex_array;
	struct mesh *faceted; // see mesh_faceted()
};

struct texture {
	GLuint name;
	bool translucent;
};

enum lighting { LIGHTING_PIXEL, LIGHTING_VERTEX, LIGHTING_NONE };
enum cull { CULL_BACK, CULL_FRONT, CULL_NONE };
enum blend { BLEND_AUTO, BLEND_NONE, BLEND_ALPHA };

struct material {
	vec4 diffuse, ambient, specular, emission;
	double shininess, alpha_cutoff, point_size;
	const struct texture *texture; // or NULL
	enum lighting lighting;
	enum cull cull;
	enum blend blend;
};

enum node_type { NODE_GROUP, NODE_MESH, NODE_CAMERA, NODE_LIGHT };
enum property { PROPERTY_POSITION, PROPERTY_ROTATION, PROPERTY_SCALE, PROPERTY_OPACITY, PROPERTY_COUNT };

struct track {
	vec3 from, to;
	double duration; // 0 if the property keeps its value
	double repeat;
};

struct node {
	enum node_type type;
	struct node *parent, *next; // `next` is in document order
	struct track tracks[PROPERTY_COUNT];
	bool animated; // itself or through a parent
	mat4 to_world;
	float opacity; // with its parents'

	struct mesh *mesh;
	const struct material *material;
	const struct program *program;

	double fov, near, far;

	bool is_point_light;
	vec4 color;
	vec3 direction, attenuation;
};

// One view3d that fills the page. Hidden nodes are left out.
struct scene {
	vec4 background, ambient;
	int samples;
	struct node *nodes, *camera, *lights[MAX_LIGHTS];
	size_t node_count, light_count;
};

// A shader that does only what one kind of mesh and material needs under the scene's lights.
struct program {
	GLuint name;
	GLint transform, material, lights; // where its uniform arrays are
};

// The layout of those arrays.
struct transform_uniforms {
	mat4 to_clip, to_eye, normal_to_eye;
};
struct material_uniforms {
	vec4 diffuse, ambient, specular, emission;
	float shininess, alpha_cutoff, opacity;
	float least_alpha; // 1 when only the opacity shows through
};
struct light_uniforms {
	vec4 vector, color, attenuation; // in eye space: its position, or the way towards it
};

// resources.c: these need a current GL context, and find files in the folder open as `folder`.
void fill_buffer(GLenum target, const void *data, size_t size);
struct mesh *mesh_load(json_t *object, int folder);
// The same triangles, each with vertices of its own that carry its normal.
struct mesh *mesh_faceted(struct mesh *mesh);
struct texture *texture_load(json_t *object, int folder);

// order.c
void mesh_draw_from_the_back(const struct mesh *mesh, mat4 world_to_eye, mat4 to_world);

// scene.c
struct scene *scene_load(const char *path);

// shader.c
const struct program *program_for(
	const struct scene *scene, const struct mesh *mesh, const struct material *material);

// draw.c
enum order {
	ORDER_EXACT, // every mesh: the opaque ones as in the document, and blended primitives from the back
	ORDER_FAST, // the meshes in view, the opaque ones from front to back
};
struct painter *painter_create(struct scene *scene, int width, int height);
// Draws into the bound framebuffer, with the top of the picture in row 0.
void painter_draw(struct painter *painter, double time, enum order order);
