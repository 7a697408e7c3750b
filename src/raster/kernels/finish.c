#include "raster/kernels/finish.h"

#include "raster/kernels/run.h"
#include "raster/kernels/sample.h"
#include "raster/kernels/tone.h"

static const float coat_reflectance = 0.04f;

struct reader {
	struct tile *tile;
	const struct recipe *recipe;
	const struct fragments *fragments;
	size_t count;
	ALIGNED int32_t texels[BATCH_ROOM];
};

// Returns false if the material has no such map.
static bool read_map(struct reader *reader, int kind) {
	const struct raster_texture *texture = map_texture(reader->recipe->material, kind);
	if (texture) {
		interpolate_map(reader->tile, reader->fragments, kind, texture);
		sample_now(&reader->tile->batch, texture, reader->texels);
	}
	return texture;
}

INLINE void texel_at(const struct reader *reader, size_t vector, vf rgba[4]) {
	pixels_to_floats(vi_load(reader->texels + vector * LANES), rgba);
}

// A colour times its map, in linear light. Leaves the map's texels in the reader, and returns if it has any.
static bool read_color(
	struct reader *reader, int kind, const float encoded[3], float factor, struct triples *restrict colors) {
	vf color[3];
	color_to_linear(encoded, factor, color);
	if (!read_map(reader, kind)) {
		for (size_t i = 0; i < reader->count; i++) {
			triples_store(colors, i, color);
		}
		return false;
	}
	for (size_t i = 0; i < reader->count; i++) {
		vf texel[4];
		texel_at(reader, i, texel);
		unrolled (channel, 3) {
			colors->at[channel][i] = to_linear(texel[channel]) * color[channel];
		}
	}
	return true;
}

// Leaves it in the finish's `diffuse`.
static void read_base_color(struct reader *reader, struct pbr_batch *restrict pbr) {
	const struct recipe *recipe = reader->recipe;
	const struct batch *batch = &reader->tile->batch;
	bool has_map = read_color(reader, MAP_COLOR, recipe->side.diffuse, 1, &pbr->finish.diffuse);
	for (size_t i = 0; i < reader->count; i++) {
		vf alpha = recipe->interpolates_alpha ? vf_load(batch->values[ATTRIBUTE_ALPHA] + i * LANES)
											  : vf_splat(recipe->side.diffuse[3]);
		pbr->alpha[i] = has_map
			? alpha * vf_from(pixels_alpha(vi_load(reader->texels + i * LANES))) * (1.0f / 255)
			: alpha;
	}
	for (size_t i = 0; recipe->has_colors && i < reader->count; i++) {
		unrolled (channel, 3) {
			pbr->finish.diffuse.at[channel][i] *=
				vf_load(batch->values[ATTRIBUTE_COLOR + channel] + i * LANES);
		}
	}
}

// What stands in for transmission: the grey in the base colour is clear, and the rest is a tint that
// scatters. Rough glass is less clear.
static void let_through(struct pbr_batch *pbr, size_t count, float transmission) {
	for (size_t i = 0; i < count; i++) {
		vf base[3];
		triples_load(&pbr->finish.diffuse, i, base);
		vf share = transmission * (1 - 0.6f * pbr->finish.roughness[i]), grey = least_of(base);
		pbr->clearness[i] = share * 0.5f * (grey + greatest_of(base));
		unrolled (channel, 3) {
			base[channel] -= share * mix(grey, base[channel], vf_splat(0.8f));
		}
		triples_store(&pbr->finish.diffuse, i, base);
	}
}

// Divides the base colour between what scatters and what reflects.
INLINE void split_base_color(const struct reader *reader, struct pbr_batch *restrict pbr, bool has_map) {
	const struct raster_pbr *material = &reader->recipe->material->pbr;
	struct finish *finish = &pbr->finish;
	float ratio = (material->ior - 1) / (material->ior + 1);
	vf dielectric[3], strength = vf_splat(material->specular);
	color_to_linear(material->specular_color, ratio * ratio, dielectric);
	unrolled (channel, 3) {
		dielectric[channel] = vf_min(dielectric[channel], vf_splat(1)) * strength;
	}
	vf scattered = 1 - greatest_of(dielectric);
	vf most_metallic = vf_splat(material->metallic), roughest = vf_splat(material->roughness);
	for (size_t i = 0, count = reader->count; i < count; i++) {
		vf metallic = most_metallic, roughness = roughest, base[3];
		if (has_map) {
			vf texel[4];
			texel_at(reader, i, texel);
			metallic *= texel[2];
			roughness *= texel[1];
		}
		triples_load(&finish->diffuse, i, base);
		unrolled (channel, 3) {
			finish->specular.at[channel][i] = mix(dielectric[channel], base[channel], metallic);
		}
		stretch(base, (1 - metallic) * scattered);
		triples_store(&finish->diffuse, i, base);
		finish->grazing[i] = mix(strength, vf_splat(1), metallic);
		finish->roughness[i] = roughness;
	}
}

static void read_occlusion(struct reader *reader, vf *restrict occlusion) {
	vf strength = vf_splat(reader->recipe->material->pbr.occlusion_strength);
	bool has_map = read_map(reader, RASTER_MAP_OCCLUSION);
	for (size_t i = 0; i < reader->count; i++) {
		occlusion[i] = vf_splat(1);
		if (has_map) {
			vf texel[4];
			texel_at(reader, i, texel);
			occlusion[i] = mix(occlusion[i], texel[0], strength);
		}
	}
}

static void bend_normals(const struct reader *reader, struct triples *restrict normals) {
	struct run run = whole_run(reader->tile, reader->fragments);
	float scale = reader->recipe->material->pbr.normal_scale;
	for (size_t i = 0; i < reader->count; i++) {
		struct window window = open_window(run, i * LANES);
		vf normal[3], tangent[4], bitangent[3], texel[4];
		triples_load(normals, i, normal);
		unrolled (k, 4) {
			tangent[k] = term_at(term_open(run, run.group->tangents[k]), &window);
		}
		cross(normal, tangent, bitangent);
		cross(bitangent, normal, tangent);
		texel_at(reader, i, texel);
		// Both have the same length, which is 0 where the map has no direction.
		vf reach = vf_rsqrt(dot(bitangent, bitangent) + 1e-12f) * (2 * scale);
		vf x = (texel[0] - 0.5f) * reach, y = (texel[1] - 0.5f) * reach * tangent[3], z = texel[2] * 2 - 1;
		unrolled (axis, 3) {
			normal[axis] = vf_madd(tangent[axis], x, vf_madd(bitangent[axis], y, normal[axis] * z));
		}
		normalize(normal);
		triples_store(normals, i, normal);
	}
}

// The albedo is a fit to the integral of the sheen's lobe. What the sheen reflects does not reach the base.
static void add_sheen(struct finish *finish, const struct raster_pbr *material) {
	color_to_linear(material->sheen_color, 1, finish->sheen_color);
	vf strongest = greatest_of(finish->sheen_color);
	finish->has_sheen = strongest[0] > 0;
	float roughness = finish->sheen_roughness = CLAMP(material->sheen_roughness, 0.1f, 1);
	vf head_on = vf_splat(0.15f * roughness * roughness), edge_on = vf_splat(1 - 0.42f * roughness);
	float exponent = 1 + 0.65f / roughness;
	for (size_t i = 0; finish->has_sheen && i < finish->gaze.count; i++) {
		finish->sheen_albedo[i] = mix(head_on, edge_on, raise_to(1 - finish->gaze.facing[i], exponent));
		vf rest = 1 - strongest * finish->sheen_albedo[i];
		unrolled (channel, 3) {
			finish->diffuse.at[channel][i] *= rest;
			finish->specular.at[channel][i] *= rest;
		}
		finish->grazing[i] *= rest;
	}
}

static void add_viewer(struct gaze *gaze, const struct batch *batch, const struct raster_view *view) {
	gaze_add_viewer(gaze, batch, view->camera.is_parallel || view->environment.has_infinite_viewer);
}

void finish_base(struct pbr_batch *pbr, struct tile *tile, const struct recipe *recipe,
	const struct fragments *fragments) {
	const struct raster_pbr *material = &recipe->material->pbr;
	struct reader reader;
	reader.tile = tile;
	reader.recipe = recipe;
	reader.fragments = fragments;
	reader.count = tile->batch.count;
	read_base_color(&reader, pbr);
	if (read_map(&reader, RASTER_MAP_METALLIC_ROUGHNESS)) {
		split_base_color(&reader, pbr, true);
	} else {
		split_base_color(&reader, pbr, false);
	}
	if (material->transmission > 0) {
		let_through(pbr, reader.count, material->transmission);
	}
	read_occlusion(&reader, pbr->occlusion);
	read_color(
		&reader, RASTER_MAP_EMISSION, recipe->side.emission, material->emission_strength, &pbr->emission);
	struct gaze *gaze = &pbr->finish.gaze;
	gaze_init(gaze, &tile->batch);
	if (read_map(&reader, RASTER_MAP_NORMAL)) {
		bend_normals(&reader, &gaze->normal);
	}
	add_viewer(gaze, &tile->batch, tile->view->source);
	add_sheen(&pbr->finish, material);
}

void finish_coat(struct finish *finish, const struct batch *batch, const struct view *view,
	const struct raster_pbr *material) {
	if (material->maps[RASTER_MAP_NORMAL].texture) {
		gaze_init(&finish->gaze, batch);
		add_viewer(&finish->gaze, batch, view->source);
	}
	finish->has_sheen = false;
	for (size_t i = 0; i < finish->gaze.count; i++) {
		unrolled (channel, 3) {
			finish->diffuse.at[channel][i] = vf_splat(0);
			finish->specular.at[channel][i] = vf_splat(coat_reflectance * material->clearcoat);
		}
		finish->grazing[i] = vf_splat(material->clearcoat);
		finish->roughness[i] = vf_splat(material->clearcoat_roughness);
	}
}
