// A mesh as it was given, and as it is drawn. Immutable, but for the forms that are added when first needed.
#pragma once

#include "geometry/geometry.h"
#include "raster/raster.h"
#include "scene/reading/property.h"
#include "scene/resource/mesh_array.h"
#include "scene/world/volume.h"

// Those of vertices come first.
enum mesh_attribute {
	MESH_POSITIONS,
	MESH_NORMALS,
	MESH_UVS,
	MESH_UVS2,
	MESH_UVWS,
	MESH_COLORS,
	MESH_FACE_COLORS,
	MESH_INDICES,
	MESH_FACES,
	MESH_ATTRIBUTE_COUNT,
};

enum normal_source { NORMALS_FLAT, NORMALS_SMOOTH, NORMALS_GIVEN };
enum { NO_SHAPE = SOLID_PLANE + 1 };

struct mesh_settings {
	enum topology topology;
	bool has_topology;
	enum normal_source normals;
	float crease_angle;
	uint32_t shape; // an enum solid_kind, or NO_SHAPE
	float size[3], segments[2]; // negative for the shape's own
};

// Primitives that several versions of a mesh share.
struct mesh_primitives {
	struct shared shared;
	struct primitives list;
	// If faces that meet at a vertex differ there, it is drawn as several. Else these are NULL.
	uint32_t *drawn_indices;
	uint32_t *corners; // for each drawn vertex, a place in list.indices where it is
	uint32_t *joints; // with smooth normals, for each drawn vertex: a number for its position
	size_t vertex_count;
};

enum form_kind { FORM_WHOLE, FORM_EDGES, FORM_POINTS, FORM_COUNT };

struct mesh_form {
	struct mesh_primitives *primitives; // NULL if they are just as given
	struct raster_mesh *raster;
};

struct mesh {
	struct shared shared;
	struct mesh_settings settings;
	struct mesh_array *arrays[MESH_ATTRIBUTE_COUNT]; // kept so that an update can replace one of them
	struct mesh_array *drawn[MESH_FACE_COLORS]; // the rasterizer's vertices; of uvws, only the last third
	struct mesh_form *_Atomic forms[FORM_COUNT]; // the first is never NULL
	struct volume volume;
	bool is_deformed; // it is one part's own, and the frame changes its forms and its drawn vertices
};

extern const struct property_table mesh_table;
extern const struct array_format mesh_formats[MESH_ATTRIBUTE_COUNT];

void *mesh_read(struct reader *reader, const struct place *place, json_t *json, void *base);

// What its whole form was made from.
struct raster_mesh_data mesh_data(const struct mesh *mesh);
// The form that a material draws, if need be over the whole one.
enum form_kind mesh_form_for(const struct mesh *mesh, const struct material *material);
// Only for triangles, and slow the first time. Any thread may call it. Returns NULL when out of memory.
const struct mesh_form *mesh_form(struct mesh *mesh, enum form_kind kind);
// The number of the given face that a primitive of one of its forms belongs to.
uint32_t mesh_face(const struct mesh *mesh, const struct raster_mesh *form, uint32_t primitive);

// The rest is for the files that make a mesh.

static inline const void *mesh_numbers(const struct mesh *mesh, enum mesh_attribute attribute) {
	return mesh->arrays[attribute] ? mesh->arrays[attribute]->numbers : NULL;
}

static inline size_t mesh_count(const struct mesh *mesh, enum mesh_attribute attribute) {
	return mesh->arrays[attribute] ? mesh->arrays[attribute]->count : 0;
}

struct faces mesh_faces(const struct mesh *mesh);
// `are_faces_nested` says that the indices came from inside `faces`.
bool mesh_check(
	struct reader *reader, const struct place *place, const struct mesh *mesh, bool are_faces_nested);
// Gives it the arrays of its shape.
bool mesh_make_shape(struct reader *reader, const struct place *place, struct mesh *mesh);
// Makes all that follows from its arrays. It has the forms that `base` has, if that is not NULL.
bool mesh_build(struct reader *reader, const struct place *place, struct mesh *mesh, struct mesh *base);
// The same, but quickly, for one that differs from `base` only in the values of its vertices and face
// colours.
bool mesh_patch(struct reader *reader, const struct place *place, struct mesh *mesh, struct mesh *base);

// Makes one of its drawn arrays from those that were given. `primitives` may be NULL.
bool mesh_gather(struct reader *reader, const struct place *place, struct mesh *mesh,
	struct mesh_primitives *primitives, enum mesh_attribute attribute);

// These three return NULL when out of memory.
struct mesh_primitives *mesh_primitives_create(void);
// Takes over the reference to `primitives`.
struct mesh_form *mesh_form_create(
	const struct mesh *mesh, struct mesh_primitives *primitives, const atomic_bool *cancel);
// `like` differs only in the drawn vertices that are marked, or in any if `changed` is NULL.
struct mesh_form *mesh_form_patch(const struct mesh *mesh, const struct mesh_form *like, const bool *changed);
void mesh_form_destroy(struct mesh_form *form);

// The resource that the name of a shape stands for in a scene with no such mesh. It lasts for ever.
// Returns false on failure, and gives NULL for any other name.
bool mesh_find_built_in(struct reader *reader, const char *name, struct resource **found);
