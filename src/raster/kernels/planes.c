#include "raster/kernels/planes.h"

#include "raster/kernels/corners.h"
#include "raster/kernels/light.h"
#include "raster/kernels/mapping.h"
#include "raster/kernels/maths.h"

static struct lens find_lens(const struct tile *tile) {
	const float(*projection)[4] = tile->view->projection;
	const struct tile_frame *frame = &tile->frame;
	float origin[2] = { (float)frame->x + 0.5f + frame->shift_x, (float)frame->y + 0.5f + frame->shift_y };
	struct lens lens = { .is_parallel = tile->view->source->camera.is_parallel };
	unrolled (i, 2) {
		lens.zoom[i] = projection[i][i];
		lens.slope[i] = projection[i][2] - origin[i] * projection[3][2];
		lens.offset[i] = projection[i][3] - origin[i] * projection[3][3];
	}
	return lens;
}

// Gives x, y and w of the first corner, and then of the sides from it. Returns what they were divided by, to
// make numbers about 1 whatever the units of the scene.
INLINE vf project_corners(const struct lens *lens, vf positions[3][3], vf corners[3][3]) {
	vf unit = lens->is_parallel
		? vf_splat(1)
		: vf_max(vf_max(vf_abs(positions[0][2]), vf_abs(positions[1][2])), vf_abs(positions[2][2]));
	vf scale = 1 / unit;
	unrolled (corner, 3) {
		vf eye[3];
		unrolled (i, 3) {
			eye[i] = (corner ? positions[corner][i] - positions[0][i] : positions[0][i]) * scale;
		}
		unrolled (i, 2) {
			corners[corner][i] = lens->zoom[i] * eye[i] + lens->slope[i] * eye[2];
		}
		corners[corner][2] = -eye[2];
	}
	if (lens->is_parallel) {
		corners[0][0] += lens->offset[0];
		corners[0][1] += lens->offset[1];
		corners[0][2] = vf_splat(1);
		corners[1][2] = corners[2][2] = vf_splat(0);
	}
	return unit;
}

// Works on (x, y, w) with no division, so the primitive needs no clipping, and may reach behind the viewer.
INLINE void find_weights(const struct tile *tile, enum raster_primitive primitive, int first,
	struct weights *weights, vf *distance) {
	vf positions[3][3], corners[3][3];
	corners_load(&tile->batch, ATTRIBUTE_POSITION, first, positions);
	vf unit = project_corners(&tile->group.lens, positions, corners);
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
	vf scale = 1 / ((vf_abs(one[0]) + vf_abs(one[1])) * (float)TILE_SIZE + vf_abs(one[2]));
	scale = vf_select(vf_less(volume, vf_splat(0)), -scale, scale);
	*distance = volume * scale * unit;
	unrolled (i, 3) {
		weights->one[i] *= scale;
		weights->second[i] *= scale;
		weights->third[i] *= scale;
	}
}

INLINE void set_up_attributes(
	struct tile *tile, int attribute, int count, bool clamp, int first, const struct weights *weights) {
	unrolled (i, count) {
		vf values[3];
		unrolled (corner, 3) {
			values[corner] = vf_load(tile->batch.values[attribute + i] + corner_place(first, corner));
			values[corner] = clamp ? vf_min(values[corner], vf_splat(1)) : values[corner];
		}
		plane_fit(&tile->group.attributes[attribute + i - ATTRIBUTE_COLOR], first, weights, values);
	}
}

// Whether each primitive has the same value at all its corners.
static bool corners_agree(const struct tile *tile, int attribute, int count) {
	for (int first = 0; first < tile->group.count; first += LANES) {
		for (int i = attribute; i < attribute + count; i++) {
			const float *values = tile->batch.values[i] + corner_place(first, 0);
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
	const float *diffuse = recipe->side.diffuse;
	vf rgba[4];
	unrolled (i, 4) {
		rgba[i] = (i < 3 ? recipe->interpolates_color : recipe->interpolates_alpha)
			? vf_load(tile->batch.values[ATTRIBUTE_COLOR + i] + corner_place(first, 0))
			: vf_splat(diffuse[i]);
	}
	struct channels color = channels_quantize(rgba, color_one(recipe->texture));
	vf_store(tile->group.tints[0] + first, (vf)color.blue_red);
	vf_store(tile->group.tints[1] + first, (vf)color.green_alpha);
	vi_store(tile->group.colors + first, channels_pack(color));
}

static void set_up_planes(struct tile *tile, const struct recipe *recipe, int first) {
	struct group *group = &tile->group;
	struct weights weights;
	vf distance;
	find_weights(tile, recipe->shader->primitive, first, &weights, &distance);
	plane_store(&group->divisor, first, weights.one);
	vf_store(group->distance + first, distance);
	each_bit (kind, recipe->maps) {
		mapping_set_up(tile, recipe, (int)kind, first, &weights);
	}
	if (recipe->has_fog || group->lens.is_parallel) {
		set_up_attributes(tile, ATTRIBUTE_POSITION + 2, 1, false, first, &weights);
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
	if (recipe_lights_pixels(recipe)) {
		set_up_attributes(tile, ATTRIBUTE_NORMAL, 3, false, first, &weights);
	}
}

// Does the lighting that can be done at vertices.
static void light_corners(struct tile *tile, struct recipe *recipe) {
	enum raster_primitive primitive = recipe->shader->primitive;
	// Every pixel of a flat face is then lit as its corners are.
	if (recipe->lighting == RASTER_LIGHTING_PIXEL && !recipe->needs_position &&
		(!recipe->shader->has_normals || corners_agree(tile, ATTRIBUTE_NORMAL, 3)) &&
		(!recipe->interpolates_color || corners_agree(tile, ATTRIBUTE_COLOR, 3))) {
		recipe->lighting = RASTER_LIGHTING_VERTEX;
		recipe->interpolates_color = true;
	}
	if (recipe->lighting == RASTER_LIGHTING_VERTEX) {
		tile->batch.count = 3 * howmany(tile->group.count, LANES);
		light_batch(&tile->batch, tile->view, recipe);
	}
	if (recipe->material->is_flat) {
		corners_flatten(tile, primitive, ATTRIBUTE_COLOR, recipe_lights_pixels(recipe) ? 4 + 3 : 4);
	}
}

void planes_set_up(struct tile *tile, struct recipe *recipe) {
	if (recipe->maps || recipe->has_fog || recipe->needs_normals || recipe->has_colors) {
		corners_fetch(tile, recipe);
		light_corners(tile, recipe);
	}
	recipe->is_flat = !recipe_lights_pixels(recipe) &&
		(!recipe->interpolates_color || corners_agree(tile, ATTRIBUTE_COLOR, 3)) &&
		(!recipe->interpolates_alpha || corners_agree(tile, ATTRIBUTE_ALPHA, 1));
	for (int first = 0; recipe->is_flat && first < tile->group.count; first += LANES) {
		store_flat_colors(tile, recipe, first);
	}
	if (recipe_needs_fragments(recipe)) {
		tile->group.lens = find_lens(tile);
		for (int first = 0; first < tile->group.count; first += LANES) {
			set_up_planes(tile, recipe, first);
		}
	}
}
