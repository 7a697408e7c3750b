// The ways in which a mesh is drawn: whole, as its edges, or as its vertices.
#include <stdlib.h>

#include "scene/resource/material.h"
#include "scene/resource/mesh.h"

static void primitives_destroy(void *object) {
	struct mesh_primitives *primitives = object;
	primitives_finish(&primitives->list);
	free(primitives->drawn_indices);
	free(primitives->corners);
	free(primitives->joints);
	free(primitives);
}

struct mesh_primitives *mesh_primitives_create(void) {
	struct mesh_primitives *primitives = calloc(1, sizeof(*primitives));
	if (primitives) {
		primitives->shared.destroy = primitives_destroy;
	}
	return primitives;
}

static const float *drawn_numbers(const struct mesh *mesh, enum mesh_attribute attribute) {
	return mesh->drawn[attribute] ? &mesh->drawn[attribute]->numbers->real : NULL;
}

static struct raster_mesh_data data_of(const struct mesh *mesh, const struct mesh_primitives *primitives) {
	const struct faces faces = mesh_faces(mesh);
	struct raster_mesh_data data = {
		.primitive = RASTER_TRIANGLES - faces.topology,
		.vertex_count = mesh->drawn[MESH_POSITIONS]->count,
		.positions = drawn_numbers(mesh, MESH_POSITIONS),
		.normals = drawn_numbers(mesh, MESH_NORMALS),
		.uvs = drawn_numbers(mesh, MESH_UVS),
		.uvs2 = drawn_numbers(mesh, MESH_UVS2),
		.ws = drawn_numbers(mesh, MESH_UVWS),
		.colors = drawn_numbers(mesh, MESH_COLORS),
		.index_count = mesh_count(mesh, MESH_INDICES),
		.indices = faces.indices,
		.is_strip = faces.topology == TOPOLOGY_LINE_STRIP || faces.topology == TOPOLOGY_LINE_LOOP,
	};
	if (primitives) {
		data.primitive = primitives->list.corners;
		data.index_count = primitives->list.count * primitives->list.corners;
		data.indices = primitives->drawn_indices ? primitives->drawn_indices : primitives->list.indices;
		data.vertex_count = data.index_count > 0 ? data.vertex_count : 0;
	}
	return data;
}

struct raster_mesh_data mesh_data(const struct mesh *mesh) {
	return data_of(mesh, mesh->forms[FORM_WHOLE]->primitives);
}

// Takes over both, even when it fails. `raster` is NULL if making it failed.
static struct mesh_form *form_of(struct mesh_primitives *primitives, struct raster_mesh *raster) {
	struct mesh_form *form = raster ? malloc(sizeof(*form)) : NULL;
	if (form) {
		*form = (struct mesh_form){ primitives, raster };
	} else {
		raster_mesh_destroy(raster);
		shared_unref(primitives);
	}
	return form;
}

struct mesh_form *mesh_form_create(
	const struct mesh *mesh, struct mesh_primitives *primitives, const atomic_bool *cancel) {
	const struct raster_mesh_data data = data_of(mesh, primitives);
	return form_of(primitives, raster_mesh_create(&data, cancel));
}

struct mesh_form *mesh_form_patch(
	const struct mesh *mesh, const struct mesh_form *like, const bool *changed) {
	const struct raster_mesh_data data = data_of(mesh, like->primitives);
	return form_of(shared_ref(like->primitives),
		changed ? raster_mesh_patch(like->raster, &data, changed) : raster_mesh_refit(like->raster, &data));
}

void mesh_form_destroy(struct mesh_form *form) {
	if (form) {
		raster_mesh_destroy(form->raster);
		shared_unref(form->primitives);
		free(form);
	}
}

// Each vertex that is a corner, once.
static bool find_points(const struct primitives *whole, size_t vertex_count, struct primitives *points) {
	bool *is_taken = calloc(vertex_count + 1, sizeof(*is_taken));
	points->corners = 1;
	points->indices = calloc(vertex_count + 1, sizeof(*points->indices));
	points->origins = calloc(vertex_count + 1, sizeof(*points->origins));
	const bool ok = is_taken && points->indices && points->origins;
	for (size_t corner = 0; ok && corner < whole->count * whole->corners; corner++) {
		const uint32_t vertex = whole->indices[corner];
		if (!is_taken[vertex]) {
			is_taken[vertex] = true;
			points->origins[points->count] = whole->origins[corner / whole->corners];
			points->indices[points->count++] = vertex;
		}
	}
	free(is_taken);
	return ok;
}

static bool reduce(const struct mesh *mesh, enum form_kind kind, struct primitives *reduced) {
	const struct mesh_primitives *kept = mesh->forms[FORM_WHOLE]->primitives;
	const struct raster_mesh_data data = mesh_data(mesh);
	const struct faces faces = mesh_faces(mesh);
	struct primitives whole;
	if (kept) {
		whole = kept->list;
		whole.indices = kept->drawn_indices ? kept->drawn_indices : whole.indices;
	} else if (!faces_split(&faces, &whole)) {
		return false;
	}
	bool ok = kind == FORM_EDGES ? primitives_outline(&whole, data.positions, reduced)
								 : find_points(&whole, data.vertex_count, reduced);
	if (!kept) {
		primitives_finish(&whole);
	}
	return ok;
}

// As in OpenGL, the polygon mode means nothing to lines and points.
enum form_kind mesh_form_for(const struct mesh *mesh, const struct material *material) {
	const enum form_kind kind = material->polygon_mode == POLYGON_POINT ? FORM_POINTS
		: material_has_edges(material)                                  ? FORM_EDGES
																		: FORM_WHOLE;
	return kind == FORM_WHOLE || mesh_data(mesh).primitive == RASTER_TRIANGLES ? kind : FORM_WHOLE;
}

const struct mesh_form *mesh_form(struct mesh *mesh, enum form_kind kind) {
	struct mesh_form *known = mesh->forms[kind];
	if (known) {
		return known;
	}
	struct mesh_primitives *primitives = mesh_primitives_create();
	if (!primitives || !reduce(mesh, kind, &primitives->list)) {
		shared_unref(primitives);
		return NULL;
	}
	struct mesh_form *form = mesh_form_create(mesh, primitives, NULL);
	if (form && mesh->is_deformed) {
		struct mesh_form *rigid = form;
		form = mesh_form_patch(mesh, rigid, NULL);
		mesh_form_destroy(rigid);
	}
	if (form && !atomic_compare_exchange_strong(&mesh->forms[kind], &known, form)) {
		mesh_form_destroy(form);
	}
	return mesh->forms[kind];
}

uint32_t mesh_face(const struct mesh *mesh, const struct raster_mesh *form, uint32_t primitive) {
	const struct mesh_form *found = mesh->forms[FORM_WHOLE];
	for (int kind = FORM_EDGES; kind < FORM_COUNT; kind++) {
		const struct mesh_form *other = mesh->forms[kind];
		found = other && other->raster == form ? other : found;
	}
	return found->primitives ? found->primitives->list.origins[primitive].face : primitive;
}
