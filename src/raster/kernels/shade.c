#include "raster/kernels/shade.h"

#include <assert.h>

#include "raster/kernels/interpolate.h"
#include "raster/kernels/light.h"
#include "raster/kernels/sample.h"

static const struct shader *patch_shader(const struct tile *tile, const struct patch *patch) {
	return &tile->view->draws[source_visit(tile->visits, patch->source)->draw].shader;
}

static struct recipe find_recipe(const struct view *view, const struct shader *shader, enum shade_goal goal) {
	const struct raster_material *material = shader->material;
	enum raster_lighting lighting = goal == SHADE_TEST_ALPHA ? RASTER_LIGHTING_NONE : material->lighting;
	return (struct recipe){
		.shader = shader,
		.texture = material->texture,
		.lighting = lighting,
		.needs_position = light_needs_position(view, material),
		.interpolates_color = shader->has_colors || lighting == RASTER_LIGHTING_VERTEX,
		.interpolates_alpha = goal != SHADE_PAINT && shader->has_colors,
	};
}

// Takes patches while their primitives fit in one group, and returns the first that does not.
static struct patch *gather_group(struct tile *tile, struct patch *patch, const struct patch *end) {
	const struct shader *shader = patch_shader(tile, patch);
	uint32_t *sources = tile->group.sources, last = patch->source;
	size_t place = 0;
	for (; patch < end; patch++) {
		uint32_t source = patch->source;
		if ((source ^ last) >= CLUSTER_SIZE && !shader_equal(shader, patch_shader(tile, patch))) {
			break;
		}
		place += source != last;
		if (place == GROUP_SIZE) {
			place--;
			break;
		}
		sources[place] = last = source;
		patch->place = (uint8_t)place;
	}
	tile->group.count = (int)place + 1;
	return patch;
}

// Takes patches while their pixels fit in one batch, and returns the first that does not.
// Without `fragments`, gives each pixel its primitive's colour.
INLINE struct patch *pack_pixels(
	struct tile *tile, struct patch *patch, const struct patch *end, struct fragments *restrict fragments) {
	int32_t *packed = fragments ? fragments->packed : tile->batch.colors;
	size_t count = 0;
	do {
		size_t place = patch->place, block = patch->block;
		unsigned pixels = covered_pixels(patch->coverage);
		vi values[PARTS];
		unrolled (part, PARTS) {
			values[part] = fragments ? block_x(block) | block_y(block, part) << FRAGMENT_Y_SHIFT |
					(int)place << FRAGMENT_PLACE_SHIFT
									 : vi_splat(tile->group.colors[place]);
		}
		if (pixels == (1 << BLOCK_PIXELS) - 1) {
			unrolled (part, PARTS) {
				vi_store(packed + count + part * LANES, values[part]);
			}
			count += BLOCK_PIXELS;
		} else {
			unrolled (part, PARTS) {
				unsigned bits = pixels >> part * LANES & ALL_LANES;
				vi_store(packed + count,
					fragments ? vi_permute(values[part], vorder_compress(bits)) : values[part]);
				count += lanes_count(bits);
			}
		}
		if (fragments) {
			fragments->ends[place] = (int)count;
		}
	} while (++patch < end && count <= BATCH_SIZE - BLOCK_PIXELS);
	assert(count > 0);
	unrolled (i, 2) {
		vi_store(packed + count + i * LANES, vi_splat(packed[count - 1]));
	}
	tile->batch.count = (int)howmany(count, LANES);
	tile->worker->stats.counters[RASTER_FRAGMENTS_SHADED] += count;
	tile->worker->stats.counters[RASTER_LANES_SHADED] += roundup(count, LANES);
	return patch;
}

INLINE void quantize_as(
	struct batch *restrict batch, const struct recipe *recipe, bool alpha_varies, bool textured) {
	const float *diffuse = recipe->shader->material->diffuse;
	struct tints *tints = batch->tints;
	vf rgba[4] = { vf_splat(diffuse[0]), vf_splat(diffuse[1]), vf_splat(diffuse[2]), vf_splat(diffuse[3]) };
	for (size_t at = 0, end = (size_t)batch->count * LANES; at < end; at += LANES) {
		batch_load(batch, ATTRIBUTE_COLOR, alpha_varies ? 4 : 3, at, rgba);
		batch_store_color(batch, tints, at, rgba, textured);
	}
}

static void quantize_batch(struct batch *batch, const struct recipe *recipe) {
	if (recipe->interpolates_alpha) {
		quantize_as(batch, recipe, true, recipe->texture);
	} else if (recipe->texture) {
		quantize_as(batch, recipe, false, true);
	} else {
		quantize_as(batch, recipe, false, false);
	}
}

// A batch that lacks only its texels, if it has a texture. It waits for them while the next is begun.
struct draft {
	struct patch *patches, *end;
	const struct shader *shader;
	bool is_textured;
	struct sample_plan plan;
	struct tints tints;
};

// Takes as many patches as fit. Without a texture, fills tile->batch.colors.
static void begin_draft(struct tile *tile, const struct recipe *recipe, struct patch *patches,
	const struct patch *end, struct draft *draft) {
	struct batch *batch = &tile->batch;
	draft->patches = patches;
	draft->shader = recipe->shader;
	draft->is_textured = recipe->texture;
	if (recipe->is_flat && !recipe->texture) {
		draft->end = pack_pixels(tile, patches, end, NULL);
		return;
	}
	struct fragments fragments;
	draft->end = pack_pixels(tile, patches, end, &fragments);
	fragments.first_place = patches->place;
	fragments.last_place = draft->end[-1].place;
	batch->tints = &draft->tints;
	interpolate_batch(tile, recipe, &fragments);
	if (recipe->lighting == RASTER_LIGHTING_PIXEL) {
		light_batch(batch, tile->view, recipe);
		quantize_batch(batch, recipe);
	}
	if (recipe->texture) {
		sample_plan(batch, recipe->texture, &draft->plan);
	}
}

INLINE vm below_cutoff(vi colors, const struct shader *shader) {
	// Alpha is held in levels, so the cutoff is too: an alpha that equals it is kept.
	return vi_less(pixels_alpha(colors), quantize(vf_splat(shader->material->alpha_cutoff), 255));
}

// Turns each colour's alpha into the share that it has in the blend.
static void weigh_colors(int32_t *all_colors, size_t count, const struct shader *shader) {
	if (shader->blends_by_alpha && shader->opacity == 1 && !(shader->material->alpha_cutoff > 0)) {
		return;
	}
	for (size_t place = 0; place < count * LANES; place += LANES) {
		vi colors = vi_load(all_colors + place);
		vf alpha = shader->blends_by_alpha ? vf_from(pixels_alpha(colors)) : vf_splat(255);
		vi share = vi_round(vf_keep(~below_cutoff(colors, shader), alpha * shader->opacity));
		vi_store(all_colors + place, (colors & 0xffffff) | share << 24);
	}
}

static void cut_patches(
	struct patch *patch, const struct patch *end, const int32_t *colors, const struct shader *shader) {
	for (; patch < end; patch++) {
		unsigned pixels = covered_pixels(patch->coverage);
		vm cut[PARTS];
		unrolled (part, PARTS) {
			unsigned bits = pixels >> part * LANES & ALL_LANES;
			cut[part] = below_cutoff(vi_permute(vi_load(colors), vorder_expand(bits)), shader);
			colors += lanes_count(bits);
		}
		patch->coverage &= ~every_sample(vm_bits16(cut));
	}
}

// `next` is the draft to prefetch for.
static void finish_draft(
	struct tile *tile, const struct draft *draft, const struct draft *next, enum shade_goal goal) {
	int32_t *colors = tile->batch.colors;
	size_t count = tile->batch.count;
	if (draft->is_textured) {
		sample_filter(&draft->plan, &next->plan, &draft->tints, colors);
		count = draft->plan.count;
	}
	if (goal == SHADE_TEST_ALPHA) {
		cut_patches(draft->patches, draft->end, colors, draft->shader);
		return;
	}
	if (goal == SHADE_BLEND) {
		weigh_colors(colors, count, draft->shader);
	}
	canvas_draw(&tile->canvas, draft->patches, draft->end, colors, tile->frame.samples, goal == SHADE_BLEND);
}

void shade_patches(struct tile *tile, struct patch *patches, struct patch *end, enum shade_goal goal) {
	if (patches == end) {
		return;
	}
	worker_charge(tile->pass, tile->worker, RASTER_STAGE_COVER);
	struct draft drafts[2], *waiting = NULL;
	while (patches < end) {
		struct recipe recipe = find_recipe(tile->view, patch_shader(tile, patches), goal);
		const struct patch *group_end = gather_group(tile, patches, end);
		tile->worker->stats.counters[RASTER_PRIMITIVES_SHADED] += tile->group.count;
		planes_set_up(tile, &recipe);
		if (waiting && !recipe.texture) {
			finish_draft(tile, waiting, waiting, goal);
			waiting = NULL;
		}
		while (patches < group_end) {
			struct draft *draft = &drafts[waiting == drafts];
			begin_draft(tile, &recipe, patches, group_end, draft);
			patches = draft->end;
			if (!recipe.texture) {
				finish_draft(tile, draft, draft, goal);
				continue;
			}
			if (waiting) {
				finish_draft(tile, waiting, draft, goal);
			} else {
				sample_prefetch(&draft->plan);
			}
			waiting = draft;
		}
	}
	if (waiting) {
		finish_draft(tile, waiting, waiting, goal);
	}
	worker_charge(tile->pass, tile->worker, RASTER_STAGE_SHADE);
}
