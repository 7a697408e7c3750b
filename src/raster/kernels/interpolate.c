#include "raster/kernels/interpolate.h"

#include "raster/kernels/run.h"

INLINE vi level_at(const struct term terms[STEP_TERMS], const struct window *window, vf scale) {
	vf square = term_at(terms[STEP_SQUARE], window);
	vf across = (square * window->y + term_at(terms[STEP_ACROSS_SLOPE], window)) * window->y +
		term_at(terms[STEP_ACROSS_ORIGIN], window);
	vf down = (square * window->x + term_at(terms[STEP_DOWN_SLOPE], window)) * window->x +
		term_at(terms[STEP_DOWN_ORIGIN], window);
	scale *= scale;
	vf squared_step = vf_clamp(vf_max(across, down) * (scale * scale), 1, 1 << 2 * (MAX_LEVELS - 2));
	// The bits of a float are roughly its logarithm, and squaring it first halves the error.
	return ((vi)(squared_step * squared_step) - (vi)vf_splat(1)) >> (25 - LEVEL_BITS);
}

// Without `axes` of the map's coordinates, finds only the scale that corrects attributes for perspective.
INLINE void interpolate_coordinates(struct run run, const struct map_planes *map,
	const struct group_plane *divisor_plane, int axes, bool needs_level) {
	struct linear divisor = linear_open(run, divisor_plane), coordinates[3];
	unrolled (i, axes) {
		coordinates[i] = linear_open(run, &map->coordinates[i]);
	}
	struct term steps[STEP_TERMS];
	unrolled (i, STEP_TERMS) {
		steps[i] = term_open(run, map->steps[i]);
	}
	for (size_t at = run.begin; at < run.end; at += LANES) {
		struct window window = open_window(run, at);
		vf scale = 1 / linear_at(&divisor, &window, true);
		vf_store(run.batch->scale + at, scale);
		unrolled (i, axes) {
			vf_store(run.batch->values[i < 2 ? ATTRIBUTE_UV + i : ATTRIBUTE_W] + at,
				linear_at(&coordinates[i], &window, true) * scale);
		}
		if (needs_level) {
			vi_store(run.batch->mip_level + at, level_at(steps, &window, scale));
		}
	}
}

// From a pixel of the tile to eye space, at a z of 1, under a perspective camera.
struct rays {
	float origin[2], step[2];
};

enum color_goal { TO_FLOATS, TO_TINTS, TO_PIXELS };

// With three channels, alpha is the given one. Finished pixels need nothing else, and so find their own
// scale.
INLINE void interpolate_colors(struct run run, int channels, float alpha, enum color_goal goal) {
	struct linear linears[4], divisor = linear_open(run, &run.group->divisor);
	unrolled (i, channels) {
		linears[i] = linear_open(run, &run.group->attributes[i]);
	}
	struct tints *tints = run.batch->tints;
	float one = goal == TO_FLOATS ? 1 : color_one(goal == TO_TINTS);
	for (size_t at = run.begin; at < run.end; at += LANES) {
		struct window window = open_window(run, at);
		vf scale = goal == TO_PIXELS ? one / linear_at(&divisor, &window, true)
									 : one * vf_load(run.batch->scale + at);
		vf rgba[4] = { [3] = vf_splat(alpha * one) };
		unrolled (i, channels) {
			rgba[i] = linear_at(&linears[i], &window, i == 3) * scale;
		}
		if (goal == TO_FLOATS) {
			batch_store(run.batch, ATTRIBUTE_COLOR, channels, at, rgba);
		} else {
			batch_store_channels(run.batch, tints, at, channels_round(rgba, one), goal == TO_TINTS);
		}
	}
}

// The normals are to no particular length. With `rays`, finds positions too.
INLINE void interpolate_normals(struct run run, const struct rays *rays) {
	struct linear linears[3];
	unrolled (i, 3) {
		linears[i] = linear_open(run, &run.group->attributes[ATTRIBUTE_NORMAL - ATTRIBUTE_COLOR + i]);
	}
	struct term distance = term_open(run, run.group->distance);
	for (size_t at = run.begin; at < run.end; at += LANES) {
		struct window window = open_window(run, at);
		unrolled (i, 3) {
			vf_store(run.batch->values[ATTRIBUTE_NORMAL + i] + at, linear_at(&linears[i], &window, false));
		}
		if (rays) {
			vf z = -term_at(distance, &window) * vf_load(run.batch->scale + at);
			batch_store(run.batch, ATTRIBUTE_POSITION, 3, at,
				(vf[]){ vf_madd(window.x, vf_splat(rays->step[0]), vf_splat(rays->origin[0])) * z,
					vf_madd(window.y, vf_splat(rays->step[1]), vf_splat(rays->origin[1])) * z, z });
		}
	}
}

INLINE void spread_colors(struct run run) {
	struct term colors = term_open(run, (const float *)run.group->colors);
	for (size_t at = run.begin; at < run.end; at += LANES) {
		struct window window = open_window(run, at);
		vi_store(run.batch->colors + at, (vi)term_at(colors, &window));
	}
}

INLINE void spread_tints(struct run run) {
	struct term tints[2] = { term_open(run, run.group->tints[0]), term_open(run, run.group->tints[1]) };
	struct tints *spread = run.batch->tints;
	for (size_t at = run.begin; at < run.end; at += LANES) {
		struct window window = open_window(run, at);
		unrolled (i, 2) {
			vf_store(spread->halves[i] + at, term_at(tints[i], &window));
		}
	}
}

INLINE void interpolate_for_lighting(struct run run, const struct recipe *recipe, const struct rays *rays) {
	if (recipe->interpolates_alpha) {
		interpolate_colors(run, 4, 0, TO_FLOATS);
	} else if (recipe->interpolates_color) {
		interpolate_colors(run, 3, 0, TO_FLOATS);
	}
	if (recipe->needs_position) {
		struct rays own = *rays;
		interpolate_normals(run, &own);
	} else {
		interpolate_normals(run, NULL);
	}
}

INLINE void interpolate_run(struct run run, const struct recipe *recipe, const struct rays *rays) {
	const struct map_planes *map = &run.group->maps[MAP_COLOR];
	if (recipe->texture && recipe->texture->needs_level) {
		interpolate_coordinates(run, map, &run.group->divisor, 2, true);
	} else if (recipe->texture) {
		interpolate_coordinates(run, map, &run.group->divisor, 2, false);
	} else if (recipe_lights_pixels(recipe) && (recipe->interpolates_color || recipe->needs_position)) {
		interpolate_coordinates(run, map, &run.group->divisor, 0, false);
	}
	float alpha = recipe->side.diffuse[3];
	if (recipe->is_flat && recipe->texture) {
		spread_tints(run);
	} else if (recipe->is_flat) {
		spread_colors(run);
	} else if (recipe_lights_pixels(recipe)) {
		interpolate_for_lighting(run, recipe, rays);
	} else if (recipe->interpolates_alpha && recipe->texture) {
		interpolate_colors(run, 4, alpha, TO_TINTS);
	} else if (recipe->interpolates_alpha) {
		interpolate_colors(run, 4, alpha, TO_PIXELS);
	} else if (recipe->texture) {
		interpolate_colors(run, 3, alpha, TO_TINTS);
	} else {
		interpolate_colors(run, 3, alpha, TO_PIXELS);
	}
}

void interpolate_batch(struct tile *tile, const struct recipe *recipe, const struct fragments *fragments) {
	struct rays rays = { 0 };
	unrolled (i, 2) {
		if (recipe->needs_position) {
			rays.step[i] = -1 / tile->group.lens.zoom[i];
			rays.origin[i] = tile->group.lens.slope[i] * rays.step[i];
		}
	}
	if (runs_are_short(tile, fragments)) {
		interpolate_run(whole_run(tile, fragments), recipe, &rays);
		return;
	}
	for (struct run run = run_before(tile, fragments); run_advance(&run, fragments);) {
		interpolate_run(run, recipe, &rays);
	}
}

INLINE void interpolate_map_run(
	struct run run, const struct map_planes *map, const struct raster_texture *texture) {
	if (texture->depth > 1) {
		interpolate_coordinates(run, map, &map->coordinates[3], 3, texture->needs_level);
	} else if (texture->needs_level) {
		interpolate_coordinates(run, map, &map->coordinates[3], 2, true);
	} else {
		interpolate_coordinates(run, map, &map->coordinates[3], 2, false);
	}
}

void interpolate_map(
	struct tile *tile, const struct fragments *fragments, int kind, const struct raster_texture *texture) {
	const struct map_planes *map = &tile->group.maps[kind];
	if (runs_are_short(tile, fragments)) {
		interpolate_map_run(whole_run(tile, fragments), map, texture);
		return;
	}
	for (struct run run = run_before(tile, fragments); run_advance(&run, fragments);) {
		interpolate_map_run(run, map, texture);
	}
}

void interpolate_parallel_positions(struct tile *tile, const struct fragments *fragments) {
	struct run run = whole_run(tile, fragments);
	struct lens lens = tile->group.lens;
	struct linear depth = linear_open(run, group_depths(run.group));
	for (size_t at = 0; at < run.end; at += LANES) {
		struct window window = open_window(run, at);
		vf position[3] = { window.x, window.y,
			linear_at(&depth, &window, false) * vf_load(run.batch->scale + at) };
		unrolled (i, 2) {
			position[i] = (position[i] - lens.offset[i] - lens.slope[i] * position[2]) * (1 / lens.zoom[i]);
		}
		batch_store(run.batch, ATTRIBUTE_POSITION, 3, at, position);
	}
}
