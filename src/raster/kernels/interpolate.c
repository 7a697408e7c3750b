#include "raster/kernels/interpolate.h"

#include "raster/texture.h"

// A vector of fragments. Their primitives are among the LANES from `first`, so a shuffle does for a gather.
struct window {
	bool is_mixed; // a constant
	size_t first;
	vorder order;
	vf x, y;
};

struct constants {
	struct recipe recipe;
	bool needs_level;
	float squared_width, squared_height, last_level;
	float ray_x, ray_y, ray_step; // from a pixel to eye space, at a distance of 1
};

INLINE vf fetch(const float *terms, const struct window *window) {
	return window->is_mixed ? vf_permute(vf_load(terms + window->first), window->order)
							: vf_splat(terms[window->first]);
}

INLINE vf evaluate_exactly(const struct plane *plane, const struct window *window) {
	return fetch(plane->slope_x, window) * window->x +
		(fetch(plane->slope_y, window) * window->y + fetch(plane->origin, window));
}

INLINE vf evaluate(const struct plane *plane, const struct window *window) {
	return vf_madd(fetch(plane->slope_x, window), window->x,
		vf_madd(fetch(plane->slope_y, window), window->y, fetch(plane->origin, window)));
}

// Packed lanes have no neighbours to take differences with, so the derivatives come from the planes.
INLINE vf find_level(const struct group *group, const struct window *window,
	const struct constants *constants, const vf uv[2], vf scale) {
	const struct plane *u = &group->attributes[ATTRIBUTE_UV], *v = u + 1;
	vf divisor_x = fetch(group->divisor.slope_x, window), divisor_y = fetch(group->divisor.slope_y, window);
	vf u_x = (fetch(u->slope_x, window) - uv[0] * divisor_x) * scale,
	   v_x = (fetch(v->slope_x, window) - uv[1] * divisor_x) * scale;
	vf u_y = (fetch(u->slope_y, window) - uv[0] * divisor_y) * scale,
	   v_y = (fetch(v->slope_y, window) - uv[1] * divisor_y) * scale;
	vf squared_step = vf_max(u_x * u_x * constants->squared_width + v_x * v_x * constants->squared_height,
		u_y * u_y * constants->squared_width + v_y * v_y * constants->squared_height);
	// The bits of a float are roughly its logarithm, and squaring it first halves the error.
	squared_step = vf_max(squared_step, vf_splat(1));
	return vf_min(vf_from((vi)(squared_step * squared_step) - (vi)vf_splat(1)) * 0x1p-25f,
		vf_splat(constants->last_level));
}

INLINE void interpolate_vector(const struct group *group, const struct window *window,
	const struct constants *constants, struct batch *restrict batch, int place, vf level_range[2]) {
	const struct recipe *recipe = &constants->recipe;
	vf scale = 1 / evaluate_exactly(&group->divisor, window), values[3];
	if (recipe->texture) {
		unrolled (i, 2) {
			values[i] = evaluate_exactly(&group->attributes[ATTRIBUTE_UV + i], window) * scale;
		}
		batch_store(batch, ATTRIBUTE_UV, 2, place, values);
		if (constants->needs_level) {
			vf level = find_level(group, window, constants, values, scale);
			vf_store(batch->mip_level + place, level);
			level_range[0] = vf_min(level_range[0], level);
			level_range[1] = vf_max(level_range[1], level);
		}
	}
	if (recipe->interpolates_color) {
		unrolled (i, 3) {
			values[i] = evaluate(&group->attributes[ATTRIBUTE_COLOR + i], window) * scale;
		}
		batch_store(batch, ATTRIBUTE_COLOR, 3, place, values);
	}
	if (recipe->interpolates_alpha) {
		vf_store(batch->values[ATTRIBUTE_ALPHA] + place,
			evaluate_exactly(&group->attributes[ATTRIBUTE_ALPHA], window) * scale);
	}
	if (recipe->lighting != RASTER_LIGHTING_PIXEL) {
		return;
	}
	unrolled (i, 3) {
		values[i] = evaluate(&group->attributes[ATTRIBUTE_NORMAL + i], window) * scale;
	}
	batch_store(batch, ATTRIBUTE_NORMAL, 3, place, values);
	if (recipe->needs_position) {
		vf distance = fetch(group->distance, window) * scale;
		values[0] = vf_madd(window->x, vf_splat(constants->ray_step), vf_splat(constants->ray_x)) * distance;
		values[1] = vf_madd(window->y, vf_splat(-constants->ray_step), vf_splat(constants->ray_y)) * distance;
		values[2] = -distance;
		batch_store(batch, ATTRIBUTE_POSITION, 3, place, values);
	}
}

static struct constants find_constants(const struct tile *tile, const struct recipe *recipe) {
	const struct view *view = tile->view;
	struct constants constants = { .recipe = *recipe, .ray_step = 1 / view->focal_length };
	constants.ray_x = ((float)tile->frame.x + 0.5f - view->center_x) * constants.ray_step;
	constants.ray_y = (view->center_y - (float)tile->frame.y - 0.5f) * constants.ray_step;
	if (recipe->texture) {
		float width = (float)texture_width(recipe->texture, 0),
			  height = (float)texture_height(recipe->texture, 0);
		constants.needs_level = recipe->texture->level_count > 1;
		constants.squared_width = width * width;
		constants.squared_height = height * height;
		constants.last_level = (float)(recipe->texture->level_count - 1);
	}
	return constants;
}

void interpolate_batch(struct tile *tile, const struct recipe *recipe, const int32_t *fragments) {
	struct constants constants = find_constants(tile, recipe);
	struct batch *batch = &tile->batch;
	vf level_range[2] = { vf_splat(MAX_LEVELS), vf_splat(0) };
	for (int place = 0, end = batch->count * LANES; place < end; place += LANES) {
		vi packed = vi_load(fragments + place);
		int first = fragments[place] >> FRAGMENT_PLACE_SHIFT;
		struct window window = {
			.first = first, .x = vf_from(packed & 0xff), .y = vf_from(packed >> FRAGMENT_Y_SHIFT & 0xff)
		};
		if (first == fragments[place + LANES - 1] >> FRAGMENT_PLACE_SHIFT) {
			interpolate_vector(&tile->group, &window, &constants, batch, place, level_range);
		} else {
			window.is_mixed = true;
			window.order = vorder_from_lanes((packed >> FRAGMENT_PLACE_SHIFT) - first);
			interpolate_vector(&tile->group, &window, &constants, batch, place, level_range);
		}
	}
	if (constants.needs_level) {
		vf_range(level_range[0], level_range[1], &batch->least_level, &batch->greatest_level);
	}
}
