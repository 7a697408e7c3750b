#include "raster/kernels/interpolate.h"

#include "raster/texture.h"

enum { LONG_RUN = 3 }; // vectors to a primitive, which make it worth loops of its own

// Fragments of one primitive, or of many. The last vector may run over the end.
struct run {
	bool is_mixed; // a constant
	size_t place, begin, end;
	const struct group *restrict group;
	const int32_t *restrict packed;
	struct batch *restrict batch;
};

// A vector of fragments. Their primitives are among the LANES from `first`, so a shuffle does for a gather.
struct window {
	bool is_mixed;
	size_t first;
	vorder order;
	vf x, y;
};

INLINE struct window open_window(struct run run, size_t at) {
	vi packed = vi_load(run.packed + at);
	struct window window = { run.is_mixed, run.place, .x = vf_from(packed & 0xff),
		.y = vf_from(packed >> FRAGMENT_Y_SHIFT & 0xff) };
	if (run.is_mixed) {
		window.first = (uint32_t)run.packed[at] >> FRAGMENT_PLACE_SHIFT;
		window.order = vorder_from_lanes((packed >> FRAGMENT_PLACE_SHIFT) - (int)window.first);
	}
	return window;
}

// A value of each primitive, as a run reads it. One that all its fragments share is loaded only once.
struct term {
	const float *values;
	vf shared;
};

INLINE struct term term_open(struct run run, const float *values) {
	return (struct term){ values, vf_splat(values[run.place]) };
}

INLINE vf term_at(struct term term, const struct window *window) {
	return window->is_mixed ? vf_permute(vf_load(term.values + window->first), window->order) : term.shared;
}

struct linear {
	struct term origin, slope_x, slope_y;
};

INLINE struct linear linear_open(struct run run, const struct plane *plane) {
	return (struct linear){ term_open(run, plane->origin), term_open(run, plane->slope_x),
		term_open(run, plane->slope_y) };
}

INLINE vf linear_at(const struct linear *linear, const struct window *window, bool exact) {
	vf origin = term_at(linear->origin, window), slope_x = term_at(linear->slope_x, window),
	   slope_y = term_at(linear->slope_y, window);
	return exact ? slope_x * window->x + (slope_y * window->y + origin)
				 : vf_madd(slope_x, window->x, vf_madd(slope_y, window->y, origin));
}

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

// Also finds the scale that corrects the other attributes for perspective.
INLINE void interpolate_uvs(struct run run, bool textured, bool needs_level) {
	const struct plane *planes = run.group->attributes + ATTRIBUTE_UV;
	struct linear divisor = linear_open(run, &run.group->divisor),
				  uv[2] = { linear_open(run, &planes[0]), linear_open(run, &planes[1]) };
	struct term steps[STEP_TERMS];
	unrolled (i, STEP_TERMS) {
		steps[i] = term_open(run, run.group->steps[i]);
	}
	for (size_t at = run.begin; at < run.end; at += LANES) {
		struct window window = open_window(run, at);
		vf scale = 1 / linear_at(&divisor, &window, true);
		vf_store(run.batch->scale + at, scale);
		unrolled (i, 2 * textured) {
			vf_store(run.batch->values[ATTRIBUTE_UV + i] + at, linear_at(&uv[i], &window, true) * scale);
		}
		if (needs_level) {
			vi_store(run.batch->mip_level + at, level_at(steps, &window, scale));
		}
	}
}

// From a pixel of the tile to eye space, at a distance of 1.
struct rays {
	float x, y, step;
};

enum color_goal { TO_FLOATS, TO_TINTS, TO_PIXELS };

// With three channels, alpha is the given one.
INLINE void interpolate_colors(struct run run, int channels, float alpha, enum color_goal goal) {
	struct linear linears[4];
	unrolled (i, channels) {
		linears[i] = linear_open(run, &run.group->attributes[ATTRIBUTE_COLOR + i]);
	}
	struct tints *tints = run.batch->tints;
	for (size_t at = run.begin; at < run.end; at += LANES) {
		struct window window = open_window(run, at);
		vf scale = vf_load(run.batch->scale + at), rgba[4] = { [3] = vf_splat(alpha) };
		unrolled (i, channels) {
			rgba[i] = linear_at(&linears[i], &window, i == 3) * scale;
		}
		if (goal == TO_FLOATS) {
			batch_store(run.batch, ATTRIBUTE_COLOR, channels, at, rgba);
		} else {
			batch_store_color(run.batch, tints, at, rgba, goal == TO_TINTS);
		}
	}
}

// The normals are to no particular length. With `rays`, finds positions too.
INLINE void interpolate_normals(struct run run, const struct rays *rays) {
	struct linear linears[3];
	unrolled (i, 3) {
		linears[i] = linear_open(run, &run.group->attributes[ATTRIBUTE_NORMAL + i]);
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
				(vf[]){ vf_madd(window.x, vf_splat(-rays->step), vf_splat(-rays->x)) * z,
					vf_madd(window.y, vf_splat(rays->step), vf_splat(-rays->y)) * z, z });
		}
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

INLINE void interpolate_for_lighting(struct run run, const struct recipe *recipe, struct rays rays) {
	if (recipe->interpolates_alpha) {
		interpolate_colors(run, 4, 0, TO_FLOATS);
	} else if (recipe->interpolates_color) {
		interpolate_colors(run, 3, 0, TO_FLOATS);
	}
	if (recipe->needs_position) {
		interpolate_normals(run, &rays);
	} else {
		interpolate_normals(run, NULL);
	}
}

INLINE void interpolate_run(struct run run, const struct recipe *recipe, struct rays rays) {
	if (recipe->texture && recipe->texture->level_count > 1) {
		interpolate_uvs(run, true, true);
	} else if (recipe->texture) {
		interpolate_uvs(run, true, false);
	} else if (recipe->interpolates_color || recipe->needs_position) {
		interpolate_uvs(run, false, false);
	}
	float alpha = recipe->shader->material->diffuse[3];
	if (recipe->is_flat) {
		spread_tints(run);
	} else if (recipe->lighting == RASTER_LIGHTING_PIXEL) {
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
	const struct view *view = tile->view;
	float step = 1 / view->focal_length;
	struct rays rays = { ((float)tile->frame.x + 0.5f - view->center_x) * step,
		(view->center_y - (float)tile->frame.y - 0.5f) * step, step };
	struct run run = { .group = &tile->group, .packed = fragments->packed, .batch = &tile->batch };
	int first = fragments->first_place, last = fragments->last_place;
	if (tile->batch.count < (last - first) * LONG_RUN) {
		run.is_mixed = true;
		run.end = (size_t)tile->batch.count * LANES;
		interpolate_run(run, recipe, rays);
		return;
	}
	for (int place = first; place <= last; place++) {
		run.place = place;
		run.begin = run.end;
		run.end = place < last ? fragments->ends[place] : tile->batch.count * LANES;
		interpolate_run(run, recipe, rays);
	}
}
