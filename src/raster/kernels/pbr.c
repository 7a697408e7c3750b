#include "raster/kernels/pbr.h"

#include "raster/kernels/finish.h"
#include "raster/kernels/studio.h"
#include "raster/kernels/tone.h"

// A sharper highlight from a lamp, which has no size, would fall between pixels.
static const float least_roughness = 0.1f;

// Of the light from all around, the shares that the reflectances head on and edge on weigh. It is Karis's fit
// to the integral of the GGX lobe.
INLINE void integrate_lobe(vf facing, vf roughness, vf *head_on, vf *edge_on) {
	vf smoothness = 1 - roughness, falloff = decay(facing * -9.28f);
	vf edge =
		vf_madd(vf_min(smoothness * smoothness, falloff), smoothness, 0.0425f - 0.0275f * roughness) * 1.04f;
	*head_on = 1.04f - 0.572f * roughness - edge;
	*edge_on = vf_max(edge + 0.022f * roughness - 0.04f, vf_splat(0));
}

static void find_studio_light(
	const struct finish *finish, const struct view *view, vf *restrict gathered, vf *restrict mirrored) {
	const struct gaze *gaze = &finish->gaze;
	struct lamps lamps = view->lamps;
	float brightness = view->source->environment.studio;
	for (size_t i = 0; i < gaze->count; i++) {
		vf normal[3];
		triples_load(&gaze->normal, i, normal);
		gathered[i] = studio_gathered(&lamps, normal) * brightness;
	}
	for (size_t i = 0; i < gaze->count; i++) {
		// A rough lobe leans from the mirror direction towards the normal.
		vf roughness = finish->roughness[i], lean = roughness * roughness, way[3];
		vf along = vf_madd(gaze->facing[i] * 2, 1 - lean, lean);
		unrolled (axis, 3) {
			way[axis] = vf_madd(gaze->normal.at[axis][i], along, gaze->to_viewer.at[axis][i] * (lean - 1));
		}
		normalize(way);
		mirrored[i] = studio_mirrored(&lamps, way, roughness) * brightness;
	}
}

static void add_surroundings(
	const struct pbr_batch *pbr, const struct view *view, struct triples *restrict sum) {
	const struct finish *finish = &pbr->finish;
	vf gathered[BATCH_VECTORS], mirrored[BATCH_VECTORS], ambient[3];
	find_studio_light(finish, view, gathered, mirrored);
	color_to_linear(view->lamps.ambient, 1, ambient);
	for (size_t i = 0; i < finish->gaze.count; i++) {
		vf head_on, edge_on;
		integrate_lobe(vf_abs(finish->gaze.facing[i]), finish->roughness[i], &head_on, &edge_on);
		// What a rough surface does not reflect at once, it reflects after more bounces.
		vf lost = 1 / (head_on + edge_on) - 1;
		edge_on *= finish->grazing[i];
		unrolled (channel, 3) {
			vf specular = finish->specular.at[channel][i], matte = finish->diffuse.at[channel][i];
			vf gloss = vf_madd(specular, head_on, edge_on) * vf_madd(specular, lost, vf_splat(1));
			if (finish->has_sheen) {
				matte = vf_madd(finish->sheen_color[channel], finish->sheen_albedo[i], matte);
			}
			vf light =
				vf_madd(matte, gathered[i] + ambient[channel], gloss * (mirrored[i] + ambient[channel]));
			sum->at[channel][i] = vf_madd(light, pbr->occlusion[i], sum->at[channel][i]);
		}
	}
}

// These two are a distribution of facets times their visibility, times pi. The first is GGX, with Hammon's
// form of Smith's term. The second is Estevez and Kulla's, with Neubelt's term.
INLINE vf gloss_lobe(vf half_square, vf cosine, vf facing, vf roughness) {
	roughness = vf_max(roughness, vf_splat(least_roughness));
	vf alpha = roughness * roughness, square = alpha * alpha;
	vf spread = vf_madd(half_square, square, 1 - half_square);
	return 0.5f * square / (spread * spread * mix(2 * cosine * facing, cosine + facing, alpha));
}

INLINE vf sheen_lobe(vf half_square, vf cosine, vf facing, float exponent) {
	return raise_to(1 - half_square, exponent) * ((1 + exponent) / 4) / (cosine + facing - cosine * facing);
}

static void add_beam(const struct finish *finish, const struct beam *beam, const struct lamp *lamp,
	struct triples *restrict sum) {
	vf color[3];
	light_to_linear(lamp->diffuse, color);
	float sheen_exponent = 0.5f / (finish->sheen_roughness * finish->sheen_roughness);
	for (size_t i = 0; i < finish->gaze.count; i++) {
		vf cosine = vf_max(beam->cosine[i], vf_splat(0)),
		   amount = beam->has_strength ? cosine * beam->strength[i] : cosine;
		if (!vm_any(vf_less(vf_splat(0), amount))) {
			continue;
		}
		vf along, half_square = vf_min(half_cosine_square(&finish->gaze, beam, i, &along), vf_splat(1));
		vf facing = vf_max(vf_abs(finish->gaze.facing[i]), vf_splat(0.01f));
		vf gloss = gloss_lobe(half_square, cosine, facing, finish->roughness[i]);
		vf share =
			fresnel_share(vf_sqrt(vf_abs(vf_madd(beam->viewer_cosine[i], vf_splat(0.5f), vf_splat(0.5f)))));
		vf sheen = finish->has_sheen ? sheen_lobe(half_square, cosine, facing, sheen_exponent) : vf_splat(0);
		unrolled (channel, 3) {
			vf reflectance = mix(finish->specular.at[channel][i], finish->grazing[i], share);
			vf light = vf_madd(reflectance, gloss,
				vf_madd(finish->sheen_color[channel], sheen, finish->diffuse.at[channel][i]));
			sum->at[channel][i] = vf_madd(light, amount * color[channel], sum->at[channel][i]);
		}
	}
}

static void add_light(
	struct pbr_batch *pbr, const struct tile *tile, const struct recipe *recipe, struct triples *sum) {
	const struct view *view = tile->view;
	struct gaze *gaze = &pbr->finish.gaze;
	add_surroundings(pbr, view, sum);
	for (size_t i = 0; i < view->lamps.count; i++) {
		struct beam beam;
		if (!beam_aim(&beam, &tile->batch, gaze, &view->lamps.items[i])) {
			continue;
		}
		const struct shadow_map *shadow = recipe_shadow(recipe, view, i);
		if (!shadow || beam_shadow(&beam, &tile->batch, gaze, shadow)) {
			add_beam(&pbr->finish, &beam, &view->lamps.items[i], sum);
		}
	}
}

// Takes away what a finish reflects, and so does not let out.
static void dim_under(const struct finish *finish, struct triples *restrict sum) {
	for (size_t i = 0; i < finish->gaze.count; i++) {
		vf rest = 1 - finish_reflectance(finish, i);
		unrolled (channel, 3) {
			sum->at[channel][i] *= rest;
		}
	}
}

// A clear surface blends by no less than it takes to carry its own light, so that highlights stay bright.
INLINE void make_clear(vf rgba[4], vf clearness, const struct raster_material *material) {
	if (material->blend == RASTER_BLEND_NONE || material->alpha_cutoff > 0) {
		rgba[3] = vf_keep(~vf_less(rgba[3], vf_splat(material->alpha_cutoff)), vf_splat(1));
	}
	vf cover = vf_clamp(vf_max(1 - to_encoded(clearness), greatest_of(rgba)), 1.0f / 255, 1);
	stretch(rgba, 1 / cover);
	rgba[3] *= cover;
}

static void store_colors(struct tile *tile, const struct pbr_batch *pbr, const struct triples *sum,
	const struct raster_material *material) {
	bool transmits = material_transmits(material);
	vf exposure = vf_splat(tile->view->lamps.exposure);
	for (size_t i = 0; i < pbr->finish.gaze.count; i++) {
		vf rgba[4] = { [3] = pbr->alpha[i] };
		triples_load(sum, i, rgba);
		stretch(rgba, exposure);
		tone_map(rgba);
		unrolled (channel, 3) {
			rgba[channel] = to_encoded(rgba[channel]);
		}
		if (transmits) {
			make_clear(rgba, pbr->clearness[i] * (1 - finish_reflectance(&pbr->finish, i)), material);
		}
		vi_store(tile->batch.colors + i * LANES, channels_pack(channels_quantize(rgba, 255)));
	}
}

void pbr_shade(struct tile *tile, const struct recipe *recipe, const struct fragments *fragments) {
	const struct raster_pbr *material = &recipe->material->pbr;
	struct pbr_batch pbr;
	finish_base(&pbr, tile, recipe, fragments);
	struct triples *sum = &pbr.emission;
	add_light(&pbr, tile, recipe, sum);
	if (material->clearcoat > 0) {
		finish_coat(&pbr.finish, &tile->batch, tile->view, material);
		dim_under(&pbr.finish, sum);
		add_light(&pbr, tile, recipe, sum);
	}
	store_colors(tile, &pbr, sum, recipe->material);
}
