#include "raster/kernels/light.h"

#include <math.h>

// A highlight fainter than 2 to this power does not show.
static const float faintest_highlight = -12;

// For one vector of places.
struct sums {
	vf normal[3], to_viewer[3], facing;
	vf diffuse[3], specular[3];
};

INLINE vf dot(const vf a[3], const vf b[3]) {
	return vf_madd(a[0], b[0], vf_madd(a[1], b[1], a[2] * b[2]));
}

// Keeps its precision near 1, where the highlight is.
INLINE vf log_2(vf value) {
	vi exponent = ((vi)value - (vi)vf_splat((float)M_SQRT1_2)) >> 23;
	vf x = (vf)((vi)value - (exponent << 23)) - 1;
	vf series = vf_madd(x, vf_splat(0.2547520f), vf_splat(-0.3908924f));
	series = vf_madd(series, x, vf_splat(0.4853065f));
	series = vf_madd(series, x, vf_splat(-0.7205550f));
	series = vf_madd(series, x, vf_splat(1.4426463f));
	return vf_madd(series, x, vf_from(exponent));
}

INLINE vf exp_2(vf power) {
	vi whole = vi_round(power);
	vf x = power - vf_from(whole);
	vf series = vf_madd(x, vf_splat(0.0550089f), vf_splat(0.2422110f));
	series = vf_madd(series, x, vf_splat(0.6932829f));
	return (vf)((vi)vf_madd(series, x, vf_splat(1)) + (whole << 23));
}

static bool is_shiny(const struct raster_material *material) {
	return material->specular[0] > 0 || material->specular[1] > 0 || material->specular[2] > 0;
}

bool light_needs_position(const struct view *view, const struct raster_material *material) {
	return view->has_point_light || is_shiny(material);
}

INLINE void begin_sums(const struct batch *batch, int place, bool shiny, struct sums *sums) {
	vf normal[3], position[3];
	batch_load(batch, ATTRIBUTE_NORMAL, 3, place, normal);
	vf scale = vf_rsqrt(dot(normal, normal));
	unrolled (i, 3) {
		sums->normal[i] = normal[i] * scale;
		sums->diffuse[i] = sums->specular[i] = vf_splat(0);
	}
	if (shiny) {
		batch_load(batch, ATTRIBUTE_POSITION, 3, place, position);
		scale = -vf_rsqrt(dot(position, position));
		unrolled (i, 3) {
			sums->to_viewer[i] = position[i] * scale;
		}
		sums->facing = dot(sums->normal, sums->to_viewer);
	}
}

struct gloss {
	float half_shininess;
	float least_square; // of the cosine to the half vector, for a highlight to show
};

INLINE void add_light(const struct batch *batch, int place, const struct raster_light *light,
	const struct gloss *gloss, bool is_point, struct sums *restrict sums) {
	vf to_light[3], nearness = vf_splat(1), strength = vf_splat(1);
	unrolled (i, 3) {
		to_light[i] = is_point ? light->vector[i] - vf_load(batch->values[ATTRIBUTE_POSITION + i] + place)
							   : vf_splat(light->vector[i]);
	}
	if (is_point) {
		vf square = dot(to_light, to_light);
		nearness = vf_rsqrt(square);
		strength = 1 /
			vf_madd(square,
				vf_madd(nearness, vf_splat(light->attenuation[1]), vf_splat(light->attenuation[2])),
				vf_splat(light->attenuation[0]));
	}
	vf cosine = dot(sums->normal, to_light) * nearness;
	vf diffuse = vf_max(cosine * strength, vf_splat(0));
	unrolled (i, 3) {
		sums->diffuse[i] = vf_madd(diffuse, vf_splat(light->color[i]), sums->diffuse[i]);
	}
	if (!gloss) {
		return;
	}
	// The half vector is never formed: its dot products follow from those of its two parts.
	vf along = cosine + sums->facing, squared_along = along * along;
	vf squared_length = vf_madd(dot(sums->to_viewer, to_light), nearness + nearness, vf_splat(2));
	vm shines = vf_less(vf_splat(0), vf_min(cosine, along)) &
		vf_less(squared_length * gloss->least_square, squared_along);
	if (!vm_any(shines)) {
		return;
	}
	vf squared_cosine = vf_min(vf_abs(squared_along / squared_length), vf_splat(1));
	vf highlight = vf_keep(shines, exp_2(log_2(squared_cosine) * gloss->half_shininess) * strength);
	unrolled (i, 3) {
		sums->specular[i] = vf_madd(highlight, vf_splat(light->color[i]), sums->specular[i]);
	}
}

INLINE void light_as(
	struct batch *batch, const struct view *view, const struct recipe *recipe, const struct gloss *gloss) {
	const struct raster_material *material = recipe->shader->material;
	struct sums sums[BATCH_ROOM / LANES];
	int count = batch->count;
	for (int i = 0; i < count; i++) {
		begin_sums(batch, i * LANES, gloss, &sums[i]);
	}
	for (size_t index = 0; index < view->source->light_count; index++) {
		struct raster_light light = view->lights[index];
		for (int i = 0; light.kind == RASTER_LIGHT_POINT && i < count; i++) {
			add_light(batch, i * LANES, &light, gloss, true, &sums[i]);
		}
		for (int i = 0; light.kind != RASTER_LIGHT_POINT && i < count; i++) {
			add_light(batch, i * LANES, &light, gloss, false, &sums[i]);
		}
	}
	struct raster_material constants = *material;
	float ambient[3];
	unrolled (channel, 3) {
		ambient[channel] = material->ambient[channel] * view->source->ambient[channel];
	}
	bool tinted = recipe->shader->has_colors;
	for (int i = 0; i < count; i++) {
		unrolled (channel, 3) {
			float *color = batch->values[ATTRIBUTE_COLOR + channel] + i * LANES;
			vf own = vf_splat(constants.emission[channel]);
			own =
				gloss ? vf_madd(sums[i].specular[channel], vf_splat(constants.specular[channel]), own) : own;
			vf matte = vf_madd(
				sums[i].diffuse[channel], vf_splat(constants.diffuse[channel]), vf_splat(ambient[channel]));
			vf_store(color, tinted ? vf_madd(matte, vf_load(color), own) : matte + own);
		}
	}
}

void light_batch(struct batch *batch, const struct view *view, const struct recipe *recipe) {
	const struct raster_material *material = recipe->shader->material;
	if (!is_shiny(material)) {
		light_as(batch, view, recipe, NULL);
		return;
	}
	float half_shininess = material->shininess > 0 ? material->shininess / 2 : 0;
	struct gloss gloss = { half_shininess,
		exp_2(vf_max(faintest_highlight / vf_splat(half_shininess), vf_splat(-100)))[0] };
	light_as(batch, view, recipe, &gloss);
}
