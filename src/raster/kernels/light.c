// Each loop here is short, because a CPU overlaps the long waits of only the few turns that it can see.
#include "raster/kernels/light.h"

#include <math.h>

// A highlight fainter than 2 to this power does not show.
static const float faintest_highlight = -12;

struct workings {
	size_t count;
	bool is_shiny;
	float half_shininess;
	float least_square; // of the cosine to the half vector, for a highlight to show
	vf *matte[3], *gloss[3]; // where light is summed
	vf normal[3][BATCH_VECTORS], to_viewer[3][BATCH_VECTORS], facing[BATCH_VECTORS];
	// Of one light. The cosines are to the normal and to the viewer.
	vf cosine[BATCH_VECTORS], viewer_cosine[BATCH_VECTORS], strength[BATCH_VECTORS];
	vf untinted[2][3][BATCH_VECTORS];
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

INLINE void normalize(
	const struct batch *batch, int attribute, float sign, size_t count, vf units[restrict 3][BATCH_VECTORS]) {
	for (size_t i = 0; i < count; i++) {
		vf vector[3];
		batch_load(batch, attribute, 3, i * LANES, vector);
		vf scale = vf_rsqrt(dot(vector, vector)) * sign;
		unrolled (axis, 3) {
			units[axis][i] = vector[axis] * scale;
		}
	}
}

INLINE vf dot_at(const vf values[3][BATCH_VECTORS], size_t i, const vf other[3]) {
	return dot((vf[]){ values[0][i], values[1][i], values[2][i] }, other);
}

INLINE void aim_light(const struct batch *batch, struct raster_light light, bool is_point, bool shiny,
	struct workings *restrict work) {
	for (size_t i = 0; i < work->count; i++) {
		vf to_light[3], nearness = vf_splat(1);
		unrolled (axis, 3) {
			to_light[axis] = vf_splat(light.vector[axis]);
			to_light[axis] -=
				is_point ? vf_load(batch->values[ATTRIBUTE_POSITION + axis] + i * LANES) : (vf){ 0 };
		}
		if (is_point) {
			vf square = dot(to_light, to_light);
			nearness = vf_rsqrt(square);
			work->strength[i] = vf_madd(square,
				vf_madd(nearness, vf_splat(light.attenuation[1]), vf_splat(light.attenuation[2])),
				vf_splat(light.attenuation[0]));
		}
		work->cosine[i] = dot_at(work->normal, i, to_light) * nearness;
		if (shiny) {
			work->viewer_cosine[i] = dot_at(work->to_viewer, i, to_light) * nearness;
		}
	}
}

struct ink {
	vf color[3];
	vf *sums[3];
};

INLINE struct ink mix_ink(const float light[3], const float material[3], vf *const sums[3]) {
	struct ink ink;
	unrolled (channel, 3) {
		ink.color[channel] = vf_splat(light[channel] * material[channel]);
		ink.sums[channel] = sums[channel];
	}
	return ink;
}

INLINE void add_ink(const struct ink *ink, size_t i, vf amount) {
	unrolled (channel, 3) {
		ink->sums[channel][i] = vf_madd(amount, ink->color[channel], ink->sums[channel][i]);
	}
}

INLINE void add_highlights(struct workings *work, struct ink ink, bool is_point) {
	vf powers[BATCH_VECTORS];
	uint32_t lit[BATCH_VECTORS];
	size_t count = 0;
	vf least_square = vf_splat(work->least_square), half_shininess = vf_splat(work->half_shininess);
	for (size_t i = 0, end = work->count; i < end; i++) {
		// The half vector is never formed: its dot products follow from those of its two parts.
		vf along = work->cosine[i] + work->facing[i];
		vf square = along * along / vf_madd(work->viewer_cosine[i], vf_splat(2), vf_splat(2));
		vm shines = vf_less(vf_splat(0), vf_min(work->cosine[i], along)) & vf_less(least_square, square);
		powers[i] = vf_keep(shines, vf_min(square, vf_splat(1)));
		lit[count] = (uint32_t)i;
		count += vm_any(shines);
	}
	vf logarithms[BATCH_VECTORS];
	for (size_t k = 0; k < count; k++) {
		logarithms[k] = log_2(powers[lit[k]]) * half_shininess;
	}
	for (size_t k = 0; k < count; k++) {
		size_t i = lit[k];
		vf highlight = exp_2(logarithms[k]);
		add_ink(&ink, i,
			vf_keep(vf_less(vf_splat(0), powers[i]), is_point ? highlight * work->strength[i] : highlight));
	}
}

INLINE void add_light(const struct batch *batch, const struct raster_light *light,
	const struct raster_material *material, bool is_point, struct workings *work) {
	if (work->is_shiny) {
		aim_light(batch, *light, is_point, true, work);
	} else {
		aim_light(batch, *light, is_point, false, work);
	}
	struct ink ink = mix_ink(light->color, material->diffuse, work->matte);
	for (size_t i = 0, count = work->count; i < count; i++) {
		vf amount = work->cosine[i];
		if (is_point) {
			amount *= work->strength[i] = 1 / work->strength[i];
		}
		add_ink(&ink, i, vf_max(amount, vf_splat(0)));
	}
	if (work->is_shiny) {
		add_highlights(work, mix_ink(light->color, material->specular, work->gloss), is_point);
	}
}

static void begin_highlights(
	const struct batch *batch, const struct raster_material *material, struct workings *work) {
	work->half_shininess = material->shininess > 0 ? material->shininess / 2 : 0;
	work->least_square =
		exp_2(vf_max(faintest_highlight / vf_splat(work->half_shininess), vf_splat(-100)))[0];
	normalize(batch, ATTRIBUTE_POSITION, -1, work->count, work->to_viewer);
	for (size_t i = 0; i < work->count; i++) {
		work->facing[i] = dot_at(
			work->normal, i, (vf[]){ work->to_viewer[0][i], work->to_viewer[1][i], work->to_viewer[2][i] });
	}
}

INLINE void fill(vf *const sums[3], size_t count, const float color[3]) {
	vf *to[3] = { sums[0], sums[1], sums[2] };
	vf values[3] = { vf_splat(color[0]), vf_splat(color[1]), vf_splat(color[2]) };
	for (size_t i = 0; i < count; i++) {
		unrolled (channel, 3) {
			to[channel][i] = values[channel];
		}
	}
}

void light_batch(struct batch *batch, const struct view *view, const struct recipe *recipe) {
	const struct raster_material *material = recipe->shader->material;
	struct workings work;
	work.count = batch->count;
	work.is_shiny = is_shiny(material);
	normalize(batch, ATTRIBUTE_NORMAL, 1, work.count, work.normal);
	if (work.is_shiny) {
		begin_highlights(batch, material, &work);
	}
	// The mesh's colours multiply only the matte sum. Without them, the two sums are one.
	bool tinted = recipe->shader->has_colors;
	vf *colors[3];
	float unlit[3];
	unrolled (channel, 3) {
		colors[channel] = (vf *)batch->values[ATTRIBUTE_COLOR + channel];
		work.matte[channel] = tinted ? work.untinted[0][channel] : colors[channel];
		work.gloss[channel] = tinted ? work.untinted[1][channel] : colors[channel];
		unlit[channel] = material->ambient[channel] * view->source->ambient[channel] +
			(tinted ? 0 : material->emission[channel]);
	}
	fill(work.matte, work.count, unlit);
	fill(work.gloss, tinted ? work.count : 0, material->emission);
	for (const struct raster_light *light = view->lights; light < view->lights + view->source->light_count;
		 light++) {
		if (light->kind == RASTER_LIGHT_POINT) {
			add_light(batch, light, material, true, &work);
		} else {
			add_light(batch, light, material, false, &work);
		}
	}
	for (size_t i = 0; tinted && i < work.count; i++) {
		unrolled (channel, 3) {
			colors[channel][i] =
				vf_madd(work.untinted[0][channel][i], colors[channel][i], work.untinted[1][channel][i]);
		}
	}
}
