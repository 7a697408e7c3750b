#include "raster/kernels/corners.h"

#include "raster/kernels/maths.h"

// Where one vector of primitives is in memory.
struct records {
	const void *draws[LANES], *vertices[3][LANES];
	bool one_draw;
};

static void find_records(const struct tile *tile, int first, struct records *restrict records) {
	const struct group *group = &tile->group;
	int count = CLAMP(group->count - first, 1, LANES);
	records->one_draw = true;
	for (int lane = 0; lane < count;) {
		uint32_t first_source = group->sources[first + lane];
		const struct visit *visit = source_visit(tile->visits, first_source);
		const struct draw *draw = &tile->view->draws[visit->draw];
		const struct cluster *cluster = &draw->mesh->clusters[visit->cluster];
		const float *vertices = draw->mesh->vertices + cluster->first_vertex;
		size_t stride = draw->mesh->vertex_floats;
		do {
			const uint8_t *indices = cluster->vertices[group->sources[first + lane] % CLUSTER_SIZE];
			records->draws[lane] = draw;
			unrolled (corner, 3) {
				records->vertices[corner][lane] = vertices + indices[corner] * stride;
			}
		} while (++lane < count && (group->sources[first + lane] ^ first_source) < CLUSTER_SIZE);
		records->one_draw &= draw == records->draws[0];
	}
	for (int lane = count; lane < LANES; lane++) {
		records->draws[lane] = records->draws[0];
		unrolled (corner, 3) {
			records->vertices[corner][lane] = records->vertices[corner][0];
		}
	}
}

INLINE void gather_floats(const void *const records[LANES], size_t offset, vf values[4]) {
	vi fields[4];
	vi_gather_records(records, offset, fields);
	unrolled (i, 4) {
		values[i] = (vf)fields[i];
	}
}

// Transforms an attribute of all three corners, by the matrix at `offset` in each lane's draw.
INLINE void transform_corners(
	const struct records *records, size_t offset, bool translate, vf corners[3][4], vf results[3][3]) {
	unrolled (row, 3) {
		vf factors[4];
		size_t row_offset = offset + row * sizeof(float[4]);
		if (records->one_draw) {
			const float *shared = (const float *)((const char *)records->draws[0] + row_offset);
			unrolled (i, 4) {
				factors[i] = vf_splat(shared[i]);
			}
		} else {
			gather_floats(records->draws, row_offset, factors);
		}
		unrolled (corner, 3) {
			vf sum = factors[0] * corners[corner][0] + factors[1] * corners[corner][1] +
				factors[2] * corners[corner][2];
			results[corner][row] = translate ? sum + factors[3] : sum;
		}
	}
}

// To no particular length. Lines and points face the viewer.
INLINE void find_face_normal(
	const struct records *records, enum raster_primitive primitive, vf positions[3][3], vf normal[3]) {
	if (primitive != RASTER_TRIANGLES) {
		normal[0] = normal[1] = vf_splat(0);
		normal[2] = vf_splat(1);
		return;
	}
	vf sides[2][3], sign = vf_splat(((const struct draw *)records->draws[0])->mirrored ? -1 : 1);
	for (int lane = 1; !records->one_draw && lane < LANES; lane++) {
		sign[lane] = ((const struct draw *)records->draws[lane])->mirrored ? -1 : 1;
	}
	unrolled (i, 6) {
		sides[i / 3][i % 3] = positions[i / 3 + 1][i % 3] - positions[0][i % 3];
	}
	// Makes numbers about 1, whatever the units of the scene, so that their products stay in range.
	vf scale = 1 / (vf_abs(sides[0][0]) + vf_abs(sides[0][1]) + vf_abs(sides[0][2]));
	stretch(sides[0], scale * sign);
	stretch(sides[1], scale);
	cross(sides[0], sides[1], normal);
}

static vm find_backs(const struct view *view, const struct records *records, vf positions[3][3]) {
	vf normal[3], away[3] = { positions[0][0], positions[0][1], positions[0][2] };
	find_face_normal(records, RASTER_TRIANGLES, positions, normal);
	if (view->source->camera.is_parallel) {
		unrolled (i, 2) {
			away[i] = vf_splat(view->projection[i][2] / view->projection[i][i]);
		}
		away[2] = vf_splat(-1);
	}
	return vf_less(vf_splat(0), normal[0] * away[0] + normal[1] * away[1] + normal[2] * away[2]);
}

// Reverses the normals of back faces. With a back material, ends the group where the side changes.
static void turn_backs(struct tile *tile, struct recipe *recipe, vm are_backs, int first) {
	struct group *group = &tile->group;
	unrolled (i, 9) {
		float *normal = tile->batch.values[ATTRIBUTE_NORMAL + i % 3] + corner_place(first, i / 3);
		vf_store(normal, negate_where(are_backs, vf_load(normal)));
	}
	unsigned backs = vm_bits(are_backs);
	group->backs = (first ? group->backs : 0) | (uint64_t)backs << first;
	if (!recipe->material->has_back || recipe->material->lighting == RASTER_LIGHTING_PBR) {
		return;
	}
	if (group->backs & 1) {
		recipe->side = recipe->material->back;
		backs ^= ALL_LANES;
	}
	if (backs) {
		group->count = MIN(group->count, first + __builtin_ctz(backs));
	}
}

INLINE void fetch_normals(struct batch *batch, const struct recipe *recipe, const struct records *records,
	vf positions[3][3], int first) {
	const struct shader *shader = recipe->shader;
	vf fields[3][4], normals[3][3];
	if (recipe->maps || (recipe->needs_normals && shader->has_normals)) {
		unrolled (corner, 3) {
			gather_floats(records->vertices[corner], offsetof(struct vertex, normal), fields[corner]);
			batch_store(batch, ATTRIBUTE_UV + 1, 1, corner_place(first, corner), &fields[corner][3]);
		}
		if (recipe->needs_normals && shader->has_normals) {
			transform_corners(records, offsetof(struct draw, normal_to_eye), false, fields, normals);
			unrolled (corner, 3) {
				batch_store(batch, ATTRIBUTE_NORMAL, 3, corner_place(first, corner), normals[corner]);
			}
		}
	}
	if (recipe->needs_normals && !shader->has_normals) {
		find_face_normal(records, shader->primitive, positions, normals[0]);
		unrolled (corner, 3) {
			batch_store(batch, ATTRIBUTE_NORMAL, 3, corner_place(first, corner), normals[0]);
		}
	}
}

INLINE void fetch_colors(
	struct batch *batch, const struct recipe *recipe, const struct records *records, int first) {
	bool lit = recipe->lighting != RASTER_LIGHTING_NONE;
	vf factors[4];
	unrolled (i, 4) {
		factors[i] = vf_splat(lit && i < 3 ? 1 : recipe->side.diffuse[i]);
	}
	for (int corner = 0; corner < 3; corner++) {
		vf color[4];
		gather_floats(records->vertices[corner], offsetof(struct vertex, color), color);
		unrolled (i, 4) {
			color[i] *= factors[i];
		}
		batch_store(batch, ATTRIBUTE_COLOR, 4, corner_place(first, corner), color);
	}
}

// What only unusual mappings read.
static void fetch_more_coordinates(struct batch *batch, const struct records *records, int first) {
	static const struct vertex blank;
	for (int corner = 0; corner < 3; corner++) {
		const void *vertices[LANES];
		for (int lane = 0; lane < LANES; lane++) {
			const struct draw *draw = records->draws[lane];
			vertices[lane] = draw->mesh->has_more_uvs ? records->vertices[corner][lane] : &blank;
		}
		vf fields[4];
		gather_floats(vertices, offsetof(struct vertex, uv2), fields);
		batch_store(batch, ATTRIBUTE_UV2, 3, corner_place(first, corner), fields);
		gather_floats(records->vertices[corner], offsetof(struct vertex, position), fields);
		batch_store(batch, ATTRIBUTE_OBJECT, 3, corner_place(first, corner), fields);
	}
}

static void fetch_vector(struct tile *tile, struct recipe *recipe, int first) {
	struct batch *batch = &tile->batch;
	struct records records;
	find_records(tile, first, &records);
	vf fields[3][4], positions[3][3];
	unrolled (corner, 3) {
		gather_floats(records.vertices[corner], offsetof(struct vertex, position), fields[corner]);
		batch_store(batch, ATTRIBUTE_UV, 1, corner_place(first, corner), &fields[corner][3]);
	}
	transform_corners(&records, offsetof(struct draw, to_eye), true, fields, positions);
	unrolled (corner, 3) {
		batch_store(batch, ATTRIBUTE_POSITION, 3, corner_place(first, corner), positions[corner]);
	}
	fetch_normals(batch, recipe, &records, positions, first);
	if (recipe->is_two_sided) {
		turn_backs(tile, recipe, find_backs(tile->view, &records, positions), first);
	}
	if (recipe->has_colors) {
		fetch_colors(batch, recipe, &records, first);
	}
	if (recipe->needs_more_coordinates) {
		fetch_more_coordinates(batch, &records, first);
	}
}

void corners_fetch(struct tile *tile, struct recipe *recipe) {
	for (int first = 0; first < tile->group.count; first += LANES) {
		fetch_vector(tile, recipe, first);
	}
}

void corners_flatten(struct tile *tile, enum raster_primitive primitive, int attribute, int count) {
	for (int first = 0; first < tile->group.count; first += LANES) {
		for (int i = attribute; i < attribute + count; i++) {
			vf last = vf_load(tile->batch.values[i] + corner_place(first, (int)primitive - 1));
			unrolled (corner, 3) {
				vf_store(tile->batch.values[i] + corner_place(first, corner), last);
			}
		}
	}
}
