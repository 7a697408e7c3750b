// The built-in shapes, as meshes.
#include <pthread.h>
#include <string.h>

#include "scene/resource/mesh.h"
#include "scene/resource/resources.h"

static const struct {
	float height;
	int segments[2], least[2];
} solids[] = {
	[SOLID_BOX] = { 1, { 1, 1 }, { 1, 1 } },
	[SOLID_SPHERE] = { 1, { 48, 24 }, { 3, 2 } },
	[SOLID_CYLINDER] = { 1, { 48, 1 }, { 3, 1 } },
	[SOLID_CONE] = { 1, { 48, 1 }, { 3, 1 } },
	[SOLID_TORUS] = { 0.25F, { 48, 24 }, { 3, 3 } },
	[SOLID_PLANE] = { 1, { 1, 1 }, { 1, 1 } },
};

static bool describe(struct reader *reader, const struct place *place, const struct mesh_settings *settings,
	struct solid_shape *shape) {
	const float *size = settings->size;
	const bool is_uniform = size[0] < 0 || (size[0] == size[1] && size[1] == size[2]);
	*shape = (struct solid_shape){ .kind = settings->shape };
	for (int i = 0; i < 3; i++) {
		shape->size[i] = size[0] < 0 ? 1 : size[i];
	}
	shape->size[1] *= is_uniform ? solids[shape->kind].height : 1;
	for (int i = 0; i < 2; i++) {
		const int least = solids[shape->kind].least[i];
		const float segments =
			settings->segments[0] < 0 ? (float)solids[shape->kind].segments[i] : settings->segments[i];
		shape->segments[i] = (int)segments;
		if ((float)shape->segments[i] != segments || shape->segments[i] < least) {
			return reader_invalid(reader, PLACE_KEY(place, "segments"),
				"must be a whole number from %d up, not %g", least, segments);
		}
	}
	return true;
}

bool mesh_make_shape(struct reader *reader, const struct place *place, struct mesh *mesh) {
	struct solid_shape shape;
	struct solid solid;
	if (!describe(reader, place, &mesh->settings, &shape)) {
		return false;
	}
	if (!solid_create(&shape, &solid)) {
		return reader_out_of_memory(reader);
	}
	const struct {
		const void *numbers;
		size_t count;
	} sources[MESH_ATTRIBUTE_COUNT] = {
		[MESH_POSITIONS] = { solid.positions, solid.vertex_count },
		[MESH_NORMALS] = { mesh->settings.normals == NORMALS_GIVEN ? solid.normals : NULL,
			solid.vertex_count },
		[MESH_UVS] = { solid.uvs, solid.vertex_count },
		[MESH_INDICES] = { solid.faces.indices, solid.faces.count },
		[MESH_FACES] = { solid.faces.runs, solid.faces.run_count },
	};
	bool ok = true;
	for (int i = 0; ok && i < MESH_ATTRIBUTE_COUNT; i++) {
		if (sources[i].numbers) {
			shared_unref(mesh->arrays[i]);
			ok =
				(mesh->arrays[i] = mesh_array_create(reader, place, sources[i].count, mesh_formats[i].width));
		}
		if (sources[i].numbers && ok) {
			memcpy(mesh->arrays[i]->numbers, sources[i].numbers,
				sources[i].count * mesh_formats[i].width * sizeof(float));
		}
	}
	mesh->settings.has_topology = false;
	solid_finish(&solid);
	return ok;
}

static struct resource *create_built_in(struct reader *reader, const char *name) {
	json_t *json = json_pack("{ss}", "shape", name);
	struct resource *resource = json ? resource_create(RESOURCE_MESH) : NULL;
	if (!resource) {
		(void)reader_out_of_memory(reader);
	} else if (!(resource->shown = mesh_read(reader, NULL, json, NULL))) {
		shared_unref(resource);
		resource = NULL;
	}
	json_decref(json);
	return resource;
}

bool mesh_find_built_in(struct reader *reader, const char *name, struct resource **found) {
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	static struct resource *built_in[LENGTH(solids)];
	uint32_t kind;
	*found = NULL;
	if (!choice_find(property_named(&mesh_table, "shape"), name, &kind)) {
		return true;
	}
	pthread_mutex_lock(&lock);
	*found = built_in[kind] = built_in[kind] ? built_in[kind] : create_built_in(reader, name);
	pthread_mutex_unlock(&lock);
	return *found;
}
