#include "raster/kernels/shade.h"

#include "raster/kernels/combine.h"
#include "raster/kernels/light.h"
#include "raster/kernels/pack.h"
#include "raster/kernels/pbr.h"
#include "raster/kernels/sample.h"

static const struct shader *patch_shader(const struct tile *tile, const struct patch *patch) {
	return &tile->view->draws[source_visit(tile->visits, patch->source)->draw].shader;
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

// Sets up as many primitives as can be shaded together, and returns the first patch that is left.
static const struct patch *set_up_group(
	struct tile *tile, struct recipe *recipe, struct patch *patches, const struct patch *end) {
	end = gather_group(tile, patches, end);
	planes_set_up(tile, recipe);
	while (end[-1].place >= tile->group.count) {
		end--;
	}
	tile->worker->stats.counters[RASTER_PRIMITIVES_SHADED] += tile->group.count;
	return end;
}

INLINE void quantize_as(
	struct batch *restrict batch, const struct recipe *recipe, bool alpha_varies, bool textured) {
	const float *diffuse = recipe->side.diffuse;
	struct tints *tints = batch->tints;
	vf rgba[4] = { vf_splat(diffuse[0]), vf_splat(diffuse[1]), vf_splat(diffuse[2]), vf_splat(diffuse[3]) };
	for (size_t at = 0, end = (size_t)batch->count * LANES; at < end; at += LANES) {
		batch_load(batch, ATTRIBUTE_COLOR, alpha_varies ? 4 : 3, at, rgba);
		batch_store_channels(batch, tints, at, channels_quantize(rgba, color_one(textured)), textured);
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

// A batch that lacks only its texels, if it has a texture, and its fog. It waits for them while the next is
// begun.
struct draft {
	struct patch *patches, *end;
	const struct shader *shader;
	size_t count; // of vectors
	bool is_textured, has_fog;
	struct sample_plan plan;
	struct tints tints;
	ALIGNED int32_t fog[BATCH_ROOM];
};

static void color_fragments(
	struct tile *tile, const struct recipe *recipe, const struct fragments *fragments) {
	interpolate_batch(tile, recipe, fragments);
	if (tile->group.lens.is_parallel && recipe->needs_position && recipe_lights_pixels(recipe)) {
		interpolate_parallel_positions(tile, fragments);
	}
	if (recipe->lighting == RASTER_LIGHTING_PBR) {
		pbr_shade(tile, recipe, fragments);
		return;
	}
	if (recipe->lighting == RASTER_LIGHTING_PIXEL) {
		light_batch(&tile->batch, tile->view, recipe);
		quantize_batch(&tile->batch, recipe);
	}
	if (recipe->maps && !recipe->texture) {
		combine_texture(tile, recipe->material, fragments);
	}
}

// Takes as many patches as fit. Without a texture, fills tile->batch.colors.
static void begin_draft(struct tile *tile, const struct recipe *recipe, struct patch *patches,
	const struct patch *end, struct draft *draft) {
	struct batch *batch = &tile->batch;
	draft->patches = patches;
	draft->shader = recipe->shader;
	draft->is_textured = recipe->texture;
	draft->has_fog = recipe->has_fog;
	struct fragments fragments;
	bool needs_fragments = recipe_needs_fragments(recipe);
	draft->end =
		needs_fragments ? pack_fragments(tile, patches, end, &fragments) : pack_colors(tile, patches, end);
	draft->count = batch->count;
	if (!needs_fragments) {
		return;
	}
	batch->tints = &draft->tints;
	color_fragments(tile, recipe, &fragments);
	if (recipe->texture) {
		plan_samples(batch, recipe->texture, &draft->plan);
	}
	if (recipe->has_fog) {
		fog_measure(tile, &fragments, draft->fog);
	}
}

// Alpha is held in levels, so the cutoff is too: an alpha that equals it is kept. A material that transmits
// has been cut already, and its alpha now says how clear it is.
INLINE vi cutoff_level(const struct raster_material *material) {
	return quantize(vf_splat(material_transmits(material) ? 0 : material->alpha_cutoff), 255);
}

// Turns each colour's alpha into the share that it has in the blend.
static void weigh_colors(int32_t *all_colors, size_t count, const struct shader *shader) {
	if (shader->blends_by_alpha && shader->opacity == 1 && !(shader->material->alpha_cutoff > 0)) {
		return;
	}
	vi cutoff = cutoff_level(shader->material);
	for (size_t place = 0; place < count * LANES; place += LANES) {
		vi colors = vi_load(all_colors + place);
		vf alpha = shader->blends_by_alpha ? vf_from(pixels_alpha(colors)) : vf_splat(255);
		vi share = vi_round(vf_keep(~vi_less(pixels_alpha(colors), cutoff), alpha * shader->opacity));
		vi_store(all_colors + place, (colors & 0xffffff) | share << 24);
	}
}

static void cut_patches(
	struct patch *patch, const struct patch *end, const int32_t *colors, const struct shader *shader) {
	vi cutoff = cutoff_level(shader->material);
	for (; patch < end; patch++) {
		unsigned pixels = covered_pixels(patch->coverage);
		vm cut[PARTS];
		unrolled (part, PARTS) {
			unsigned bits = pixels >> part * LANES & ALL_LANES;
			cut[part] = vi_less(pixels_alpha(vi_permute(vi_load(colors), vorder_expand(bits))), cutoff);
			colors += lanes_count(bits);
		}
		patch->coverage &= ~every_sample(vm_bits16(cut));
	}
}

// `next` is the draft to prefetch for.
static void finish_draft(
	struct tile *tile, const struct draft *draft, const struct draft *next, enum shade_goal goal) {
	int32_t *colors = tile->batch.colors;
	if (draft->is_textured) {
		sample_filter(&draft->plan, &next->plan, &draft->tints, colors);
	}
	if (draft->has_fog) {
		fog_apply(&tile->view->source->environment.fog, draft->fog, draft->count, colors);
	}
	if (goal == SHADE_TEST_ALPHA) {
		cut_patches(draft->patches, draft->end, colors, draft->shader);
		return;
	}
	if (goal == SHADE_BLEND) {
		weigh_colors(colors, draft->count, draft->shader);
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
		struct recipe recipe;
		recipe_init(
			&recipe, tile->view, patch_shader(tile, patches), goal != SHADE_TEST_ALPHA, goal != SHADE_PAINT);
		const struct patch *group_end = set_up_group(tile, &recipe, patches, end);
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
