#include "raster/kernels/planes.h"

#include "raster/kernels/light.h"
#include "raster/kernels/tile.h"
#include "raster/texture.h"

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

INLINE void cross(const vf a[3], const vf b[3], vf product[3]) {
	unrolled (i, 3) {
		product[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
	}
}

// Makes numbers about 1, whatever the units of the scene, so that their products stay in range.
INLINE vf find_unit(vf positions[3][3]) {
	return vf_max(vf_max(vf_abs(positions[0][2]), vf_abs(positions[1][2])), vf_abs(positions[2][2]));
}

static void find_face_normals(
	const struct records *records, int corners, vf positions[3][3], vf normals[3][3]) {
	vf normal[3] = { vf_splat(0), vf_splat(0), vf_splat(1) };
	if (corners == 3) {
		vf scale = 1 / find_unit(positions), sides[2][3], sign;
		unrolled (i, 6) {
			sides[i / 3][i % 3] = (positions[i / 3 + 1][i % 3] - positions[0][i % 3]) * scale;
		}
		cross(sides[0], sides[1], normal);
		for (int lane = 0; lane < LANES; lane++) {
			sign[lane] = ((const struct draw *)records->draws[lane])->mirrored ? -1 : 1;
		}
		unrolled (i, 3) {
			normal[i] *= sign;
		}
	}
	unrolled (i, 9) {
		normals[i / 3][i % 3] = normal[i % 3];
	}
}

// A primitive's three corners go in the batch as three vectors in a row.
static void fetch_vertices(struct tile *tile, const struct recipe *recipe, int first) {
	const struct shader *shader = recipe->shader;
	struct batch *batch = &tile->batch;
	struct records records;
	find_records(tile, first, &records);
	vf fields[3][4], positions[3][3], normals[3][3];
	unrolled (corner, 3) {
		gather_floats(records.vertices[corner], offsetof(struct vertex, position), fields[corner]);
		batch_store(batch, ATTRIBUTE_UV, 1, 3 * first + corner * LANES, &fields[corner][3]);
	}
	transform_corners(&records, offsetof(struct draw, to_eye), true, fields, positions);
	bool lit = recipe->lighting != RASTER_LIGHTING_NONE;
	for (int corner = 0; (recipe->texture || (lit && shader->has_normals)) && corner < 3; corner++) {
		gather_floats(records.vertices[corner], offsetof(struct vertex, normal), fields[corner]);
		batch_store(batch, ATTRIBUTE_UV + 1, 1, 3 * first + corner * LANES, &fields[corner][3]);
	}
	if (lit && shader->has_normals) {
		transform_corners(&records, offsetof(struct draw, normal_to_eye), false, fields, normals);
	} else if (lit) {
		find_face_normals(&records, shader->primitive, positions, normals);
	}
	for (int corner = 0; corner < 3; corner++) {
		int place = 3 * first + corner * LANES;
		batch_store(batch, ATTRIBUTE_POSITION, 3, place, positions[corner]);
		if (lit) {
			batch_store(batch, ATTRIBUTE_NORMAL, 3, place, normals[corner]);
		}
		if (shader->has_colors) {
			vf color[4];
			gather_floats(records.vertices[corner], offsetof(struct vertex, color), color);
			unrolled (i, 4) {
				color[i] *= lit && i < 3 ? 1 : shader->material->diffuse[i];
			}
			batch_store(batch, ATTRIBUTE_COLOR, 4, place, color);
		}
	}
}

// Planes of the weights of the second and third corners, and of 1. Each is slope_x, slope_y, origin.
struct weights {
	vf second[3], third[3], one[3];
};

// Works on (x, y, w) with no division, so the primitive needs no clipping, and may reach behind the viewer.
INLINE void find_weights(const struct tile *tile, enum raster_primitive primitive, int first,
	struct weights *weights, vf *distance) {
	const struct view *view = tile->view;
	float center_x = view->center_x - (float)tile->frame.x - 0.5f,
		  center_y = view->center_y - (float)tile->frame.y - 0.5f;
	vf positions[3][3], corners[3][3];
	unrolled (corner, 3) {
		batch_load(&tile->batch, ATTRIBUTE_POSITION, 3, 3 * first + corner * LANES, positions[corner]);
	}
	vf unit = find_unit(positions), scale = 1 / unit;
	unrolled (corner, 3) {
		// The first corner, then the sides from it.
		vf eye[3];
		unrolled (i, 3) {
			eye[i] = (corner ? positions[corner][i] - positions[0][i] : positions[0][i]) * scale;
		}
		corners[corner][0] = view->focal_length * eye[0] - center_x * eye[2];
		corners[corner][1] = -view->focal_length * eye[1] - center_y * eye[2];
		corners[corner][2] = -eye[2];
	}
	// A line or a point gets the sides that it lacks across the screen. Attributes are constant along them.
	if (primitive != RASTER_TRIANGLES) {
		vf run = corners[1][0] * corners[0][2] - corners[0][0] * corners[1][2],
		   rise = corners[1][1] * corners[0][2] - corners[0][1] * corners[1][2];
		vm is_dot = vf_less(run * run + rise * rise, vf_splat(0x1p-40f));
		corners[1][0] = vf_select(is_dot, vf_splat(1), corners[1][0]);
		corners[2][0] = vf_keep(~is_dot, -rise);
		corners[2][1] = vf_select(is_dot, vf_splat(1), run);
	}
	cross(corners[1], corners[2], weights->one);
	cross(corners[2], corners[0], weights->second);
	cross(corners[0], corners[1], weights->third);
	// Scaled so that the divisor is positive, and at most 1 in the tile: its fourth power then stays in
	// range.
	const vf *one = weights->one;
	vf volume = corners[0][0] * one[0] + corners[0][1] * one[1] + corners[0][2] * one[2];
	scale = 1 / ((vf_abs(one[0]) + vf_abs(one[1])) * (float)TILE_SIZE + vf_abs(one[2]));
	scale = vf_select(vf_less(volume, vf_splat(0)), -scale, scale);
	*distance = volume * scale * unit;
	unrolled (i, 3) {
		weights->one[i] *= scale;
		weights->second[i] *= scale;
		weights->third[i] *= scale;
	}
}

INLINE void store_plane(struct plane *plane, int first, const vf terms[3]) {
	vf_store(plane->slope_x + first, terms[0]);
	vf_store(plane->slope_y + first, terms[1]);
	vf_store(plane->origin + first, terms[2]);
}

INLINE void set_up_attributes(
	struct tile *tile, int attribute, int count, bool clamp, int first, const struct weights *weights) {
	unrolled (i, count) {
		vf values[3], terms[3];
		unrolled (corner, 3) {
			values[corner] = vf_load(tile->batch.values[attribute + i] + 3 * first + corner * LANES);
			values[corner] = clamp ? vf_min(values[corner], vf_splat(1)) : values[corner];
		}
		unrolled (k, 3) {
			terms[k] = values[0] * weights->one[k] + (values[1] - values[0]) * weights->second[k] +
				(values[2] - values[0]) * weights->third[k];
		}
		store_plane(&tile->group.attributes[attribute + i], first, terms);
	}
}

// Packed fragments have no neighbours to take differences with, so the derivatives come from the planes.
static void set_up_steps(struct group *group, const struct raster_texture *texture, int first) {
	vf divisor_x = vf_load(group->divisor.slope_x + first),
	   divisor_y = vf_load(group->divisor.slope_y + first), divisor = vf_load(group->divisor.origin + first);
	vf terms[STEP_TERMS] = { 0 };
	unrolled (i, 2) {
		const struct plane *plane = &group->attributes[ATTRIBUTE_UV + i];
		float size = (float)(i ? texture_height(texture, 0) : texture_width(texture, 0));
		vf x = vf_load(plane->slope_x + first), y = vf_load(plane->slope_y + first),
		   origin = vf_load(plane->origin + first);
		vf twist = (x * divisor_y - y * divisor_x) * size, across = (x * divisor - origin * divisor_x) * size,
		   down = (y * divisor - origin * divisor_y) * size;
		terms[STEP_SQUARE] += twist * twist;
		terms[STEP_ACROSS_SLOPE] += 2 * twist * across;
		terms[STEP_ACROSS_ORIGIN] += across * across;
		terms[STEP_DOWN_SLOPE] -= 2 * twist * down;
		terms[STEP_DOWN_ORIGIN] += down * down;
	}
	unrolled (i, STEP_TERMS) {
		vf_store(group->steps[i] + first, terms[i]);
	}
}

// Whether each primitive has the same value at all its corners.
static bool corners_agree(const struct tile *tile, int attribute, int count) {
	for (int first = 0; first < tile->group.count; first += LANES) {
		for (int i = attribute; i < attribute + count; i++) {
			const float *values = tile->batch.values[i] + 3 * first;
			vm same = vf_equal(vf_load(values), vf_load(values + LANES)) &
				vf_equal(vf_load(values), vf_load(values + 2 * LANES));
			if (vm_any(~same)) {
				return false;
			}
		}
	}
	return true;
}

static void store_flat_colors(struct tile *tile, const struct recipe *recipe, int first) {
	const float *diffuse = recipe->shader->material->diffuse;
	vf rgba[4];
	unrolled (i, 4) {
		rgba[i] = (i < 3 ? recipe->interpolates_color : recipe->interpolates_alpha)
			? vf_load(tile->batch.values[ATTRIBUTE_COLOR + i] + 3 * first)
			: vf_splat(diffuse[i]);
	}
	struct channels color = channels_quantize(rgba, recipe->texture ? FRACTION_ONE : 255);
	vf_store(tile->group.tints[0] + first, (vf)color.blue_red);
	vf_store(tile->group.tints[1] + first, (vf)color.green_alpha);
	vi_store(tile->group.colors + first, channels_pack(color));
}

static void set_up_planes(struct tile *tile, const struct recipe *recipe, int first) {
	struct group *group = &tile->group;
	struct weights weights;
	vf distance;
	find_weights(tile, recipe->shader->primitive, first, &weights, &distance);
	store_plane(&group->divisor, first, weights.one);
	vf_store(group->distance + first, distance);
	if (recipe->texture) {
		set_up_attributes(tile, ATTRIBUTE_UV, 2, false, first, &weights);
	}
	if (recipe->texture && recipe->texture->level_count > 1) {
		set_up_steps(group, recipe->texture, first);
	}
	if (recipe->is_flat) {
		return;
	}
	if (recipe->interpolates_color) {
		set_up_attributes(
			tile, ATTRIBUTE_COLOR, 3, recipe->lighting == RASTER_LIGHTING_VERTEX, first, &weights);
	}
	if (recipe->interpolates_alpha) {
		set_up_attributes(tile, ATTRIBUTE_ALPHA, 1, false, first, &weights);
	}
	if (recipe->lighting == RASTER_LIGHTING_PIXEL) {
		set_up_attributes(tile, ATTRIBUTE_NORMAL, 3, false, first, &weights);
	}
}

void planes_set_up(struct tile *tile, struct recipe *recipe) {
	int count = tile->group.count;
	bool reads_vertices = recipe->texture || recipe->lighting != RASTER_LIGHTING_NONE ||
		recipe->interpolates_color || recipe->interpolates_alpha;
	for (int first = 0; reads_vertices && first < count; first += LANES) {
		fetch_vertices(tile, recipe, first);
	}
	// Every pixel of a flat face is then lit as its corners are.
	if (recipe->lighting == RASTER_LIGHTING_PIXEL && !recipe->needs_position &&
		corners_agree(tile, ATTRIBUTE_NORMAL, 3) &&
		(!recipe->interpolates_color || corners_agree(tile, ATTRIBUTE_COLOR, 3))) {
		recipe->lighting = RASTER_LIGHTING_VERTEX;
		recipe->interpolates_color = true;
	}
	if (recipe->lighting == RASTER_LIGHTING_VERTEX) {
		tile->batch.count = 3 * howmany(count, LANES);
		light_batch(&tile->batch, tile->view, recipe);
	}
	recipe->is_flat = recipe->lighting != RASTER_LIGHTING_PIXEL &&
		(!recipe->interpolates_color || corners_agree(tile, ATTRIBUTE_COLOR, 3)) &&
		(!recipe->interpolates_alpha || corners_agree(tile, ATTRIBUTE_ALPHA, 1));
	for (int first = 0; first < count; first += LANES) {
		if (recipe->is_flat) {
			store_flat_colors(tile, recipe, first);
		}
		if (!recipe->is_flat || recipe->texture) {
			set_up_planes(tile, recipe, first);
		}
	}
}
