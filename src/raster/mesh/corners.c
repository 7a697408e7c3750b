// Makes a mesh from the vertices of another.
#include <stdlib.h>
#include <string.h>

#include "raster/mesh/mesh.h"

struct raster_mesh *mesh_create_from_corners(
	const struct raster_mesh *like, const float *corners, size_t triangles, const atomic_bool *cancel) {
	size_t count = 3 * triangles;
	float *positions = calloc((count + 1) * (sizeof(struct vertex) / sizeof(float)), sizeof(float));
	if (!positions) {
		return NULL;
	}
	float *normals = positions + 3 * count, *uvs = normals + 3 * count, *colors = uvs + 2 * count,
		  *uvs2 = colors + 4 * count, *ws = uvs2 + 2 * count;
	for (size_t i = 0; i < count; i++) {
		struct vertex vertex = { 0 };
		memcpy(&vertex, corners + i * like->vertex_floats, like->vertex_floats * sizeof(float));
		memcpy(positions + 3 * i, vertex.position, sizeof(vertex.position));
		memcpy(normals + 3 * i, vertex.normal, sizeof(vertex.normal));
		memcpy(colors + 4 * i, vertex.color, sizeof(vertex.color));
		memcpy(uvs2 + 2 * i, vertex.uv2, sizeof(vertex.uv2));
		uvs[2 * i] = vertex.u;
		uvs[2 * i + 1] = vertex.v;
		ws[i] = vertex.w;
	}
	struct raster_mesh_data data = {
		.primitive = RASTER_TRIANGLES,
		.vertex_count = count,
		.positions = positions,
		.normals = like->has_normals ? normals : NULL,
		.uvs = uvs,
		.colors = like->has_colors ? colors : NULL,
		.uvs2 = like->has_more_uvs ? uvs2 : NULL,
		.ws = like->has_more_uvs ? ws : NULL,
	};
	struct raster_mesh *mesh = raster_mesh_create(&data, cancel);
	free(positions);
	return mesh;
}
