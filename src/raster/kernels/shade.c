#include "raster/kernels/shade.h"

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
		.interpolates_color =
			goal != SHADE_TEST_ALPHA && (shader->has_colors || lighting == RASTER_LIGHTING_VERTEX),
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
static struct patch *pack_fragments(
	struct tile *tile, struct patch *patch, const struct patch *end, int32_t *restrict fragments) {
	size_t count = 0;
	for (; patch < end && count <= BATCH_SIZE - BLOCK_PIXELS; patch++) {
		unsigned pixels = covered_pixels(patch->coverage);
		vi columns = block_x(patch->block) | patch->place << FRAGMENT_PLACE_SHIFT;
		if (pixels == (1 << BLOCK_PIXELS) - 1) {
			unrolled (part, PARTS) {
				vi_store(fragments + count + part * LANES,
					columns | block_y(patch->block, part) << FRAGMENT_Y_SHIFT);
			}
			count += BLOCK_PIXELS;
			continue;
		}
		unrolled (part, PARTS) {
			unsigned bits = pixels >> part * LANES & ALL_LANES;
			vi_store(fragments + count,
				vi_permute(columns | block_y(patch->block, part) << FRAGMENT_Y_SHIFT, vorder_compress(bits)));
			count += lanes_count(bits);
		}
	}
	vi_store(fragments + count, vi_splat(fragments[count - 1]));
	tile->batch.count = (int)howmany(count, LANES);
	tile->worker->stats.counters[RASTER_FRAGMENTS_SHADED] += count;
	tile->worker->stats.counters[RASTER_LANES_SHADED] += roundup(count, LANES);
	return patch;
}

INLINE void combine_as(
	struct batch *batch, const struct recipe *recipe, bool color_varies, bool alpha_varies) {
	const float *diffuse = recipe->shader->material->diffuse;
	vf rgba[4] = { vf_splat(diffuse[0]), vf_splat(diffuse[1]), vf_splat(diffuse[2]), vf_splat(diffuse[3]) };
	bool textured = recipe->texture;
	float one = textured ? FRACTION_ONE : 255;
	for (int i = 0, count = batch->count; i < count; i++) {
		batch_load(batch, ATTRIBUTE_COLOR, color_varies ? 3 : 0, i * LANES, rgba);
		batch_load(batch, ATTRIBUTE_ALPHA, alpha_varies ? 1 : 0, i * LANES, rgba + 3);
		struct channels color = channels_quantize(rgba, one);
		if (textured) {
			color.blue_red = vs_scale(batch->texels[i].blue_red, color.blue_red);
			color.green_alpha = vs_scale(batch->texels[i].green_alpha, color.green_alpha);
		}
		vi_store(batch->colors + i * LANES, channels_pack(color));
	}
}

static void color_batch(struct tile *tile, const struct recipe *recipe, const int32_t *fragments) {
	struct batch *batch = &tile->batch;
	bool color_varies = recipe->interpolates_color || recipe->lighting == RASTER_LIGHTING_PIXEL;
	if (color_varies || recipe->interpolates_alpha || recipe->texture) {
		interpolate_batch(tile, recipe, fragments);
	}
	if (recipe->lighting == RASTER_LIGHTING_PIXEL) {
		light_batch(batch, tile->view, recipe);
	}
	if (recipe->texture) {
		sample_batch(batch, recipe->texture);
	}
	if (recipe->interpolates_alpha) {
		combine_as(batch, recipe, color_varies, true);
	} else if (color_varies) {
		combine_as(batch, recipe, true, false);
	} else {
		combine_as(batch, recipe, false, false);
	}
}

INLINE vm below_cutoff(vi colors, const struct shader *shader) {
	// A cutoff written as a level over 255 keeps that level.
	return vf_less(vf_from(pixels_alpha(colors)), vf_splat(shader->material->alpha_cutoff * 255 - 0x1p-10f));
}

// Turns each colour's alpha into the share that it has in the blend.
static void weigh_colors(struct batch *batch, const struct shader *shader) {
	if (shader->blends_by_alpha && shader->opacity == 1 && !(shader->material->alpha_cutoff > 0)) {
		return;
	}
	for (int place = 0; place < batch->count * LANES; place += LANES) {
		vi colors = vi_load(batch->colors + place);
		vf alpha = shader->blends_by_alpha ? vf_from(pixels_alpha(colors)) : vf_splat(255);
		vi share = vi_round(vf_keep(~below_cutoff(colors, shader), alpha * shader->opacity));
		vi_store(batch->colors + place, (colors & 0xffffff) | share << 24);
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
		patch->coverage &= ~(vm_bits16(cut) * (uint64_t)0x0001000100010001);
	}
}

void shade_patches(struct tile *tile, struct patch *patches, struct patch *end, enum shade_goal goal) {
	if (patches == end) {
		return;
	}
	worker_charge(tile->pass, tile->worker, RASTER_STAGE_COVER);
	while (patches < end) {
		struct recipe recipe = find_recipe(tile->view, patch_shader(tile, patches), goal);
		const struct patch *group_end = gather_group(tile, patches, end);
		tile->worker->stats.counters[RASTER_PRIMITIVES_SHADED] += tile->group.count;
		planes_set_up(tile, &recipe);
		for (struct patch *next; patches < group_end; patches = next) {
			ALIGNED int32_t fragments[BATCH_ROOM];
			next = pack_fragments(tile, patches, group_end, fragments);
			color_batch(tile, &recipe, fragments);
			if (goal == SHADE_TEST_ALPHA) {
				cut_patches(patches, next, tile->batch.colors, recipe.shader);
				continue;
			}
			if (goal == SHADE_BLEND) {
				weigh_colors(&tile->batch, recipe.shader);
			}
			canvas_draw(
				&tile->canvas, patches, next, tile->batch.colors, tile->frame.samples, goal == SHADE_BLEND);
		}
	}
	worker_charge(tile->pass, tile->worker, RASTER_STAGE_SHADE);
}
