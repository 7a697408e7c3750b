#include "raster/view/lamp.h"

#include <math.h>
#include <string.h>

#include "base/util.h"

enum { MOST_WHOLE_EXPONENT = 32 };

// In the world, for a model that faces +z: a key, a fill, and two rims.
static const struct {
	float direction[3], radiance;
	float tallness;
} studio[STUDIO_SOFTBOXES] = {
	{ { -0.42f, 0.56f, 0.71f }, 9.5f, 0.8f },
	{ { 0.86f, 0.14f, 0.49f }, 1.4f, 2.2f },
	{ { 0.42f, 0.50f, -0.76f }, 4.0f, 0.6f },
	{ { -0.82f, 0.14f, -0.55f }, 2.6f, 2.2f },
};

static void turn(const struct raster_affine *to_eye, const float from[3], float to[3]) {
	for (int i = 0; i < 3; i++) {
		to[i] = to_eye->rows[i][0] * from[0] + to_eye->rows[i][1] * from[1] + to_eye->rows[i][2] * from[2];
	}
}

static void turn_to_length(
	const struct raster_affine *to_eye, const float from[3], double length, float to[3]) {
	turn(to_eye, from, to);
	double scale = length / sqrt((double)to[0] * to[0] + (double)to[1] * to[1] + (double)to[2] * to[2]);
	for (int i = 0; i < 3; i++) {
		to[i] = (float)(to[i] * scale);
	}
}

// Even a hard edge is a steep slope, so that rounding cannot turn a pixel from light to dark.
static void shape_cone(struct lamp *lamp, const struct raster_light *light) {
	double outer = cos(light->cone * M_PI / 180),
		   inner = cos(MAX(light->cone - light->penumbra, 0) * M_PI / 180);
	double slope = 1 / MAX(inner - outer, (1 - outer) / 1024 + 1e-7);
	lamp->edge_slope = (float)slope;
	lamp->edge_offset = (float)(0.5 - (inner + outer) / 2 * slope);
	float cosine = -lamp->edge_offset / lamp->edge_slope - 1e-4f;
	lamp->cone_cosine = cosine > 0 ? cosine : 0;
	lamp->cone_sine = cosine > 0 ? sqrtf(1 - cosine * cosine) : 0;
}

static void set_exponent(struct lamp *lamp, float exponent) {
	lamp->exponent = exponent;
	if (exponent >= 1 && exponent <= MOST_WHOLE_EXPONENT && exponent == floorf(exponent)) {
		lamp->whole_exponent = (unsigned)exponent;
		lamp->least_cosine = exp2f(-60 / exponent);
	}
}

static struct lamp lamp_of(const struct raster_light *light, const struct raster_affine *to_eye) {
	struct lamp lamp = {
		.is_local = light->kind != RASTER_LIGHT_DIRECTIONAL,
		.is_spot = light->kind == RASTER_LIGHT_SPOT,
	};
	memcpy(lamp.diffuse, light->color, sizeof(lamp.diffuse));
	memcpy(lamp.specular, light->has_specular ? light->specular : light->color, sizeof(lamp.specular));
	if (!lamp.is_local) {
		turn_to_length(to_eye, light->vector, -1, lamp.vector);
		return lamp;
	}
	turn(to_eye, light->vector, lamp.vector);
	for (int i = 0; i < 3; i++) {
		lamp.vector[i] += to_eye->rows[i][3];
		lamp.attenuation[i] = light->attenuation[i];
		lamp.ambient[i] = light->ambient[i];
		lamp.has_ambient |= light->ambient[i] != 0;
	}
	if (lamp.is_spot) {
		turn_to_length(to_eye, light->direction, -1, lamp.axis);
		shape_cone(&lamp, light);
		set_exponent(&lamp, light->exponent);
	}
	return lamp;
}

// The lengths of its sides give it the area of the disc that it blurs into.
static struct softbox softbox_of(int index, const struct raster_affine *to_eye) {
	const float *way = studio[index].direction;
	float across[3] = { way[2], 0, -way[0] };
	float along[3] = { -way[0] * way[1], way[0] * way[0] + way[2] * way[2], -way[2] * way[1] };
	struct softbox box = { .radiance = studio[index].radiance };
	turn_to_length(to_eye, way, 1, box.direction);
	turn_to_length(to_eye, across, sqrt(M_2_PI * studio[index].tallness), box.sides[0]);
	turn_to_length(to_eye, along, sqrt(M_2_PI / studio[index].tallness), box.sides[1]);
	return box;
}

void lamps_prepare(struct lamps *lamps, const struct raster_view *view) {
	const struct raster_affine *to_eye = &view->camera.to_eye;
	lamps->count = view->light_count;
	lamps->any_local = false;
	memcpy(lamps->ambient, view->ambient, sizeof(lamps->ambient));
	for (size_t i = 0; i < lamps->count; i++) {
		lamps->items[i] = lamp_of(&view->lights[i], to_eye);
		lamps->any_local |= lamps->items[i].is_local;
		for (int channel = 0; !lamps->items[i].is_local && channel < 3; channel++) {
			lamps->ambient[channel] += view->lights[i].ambient[channel];
		}
	}
	lamps->exposure = exp2f(view->environment.exposure);
	turn_to_length(to_eye, (float[]){ 0, 1, 0 }, 1, lamps->up);
	for (int i = 0; i < STUDIO_SOFTBOXES; i++) {
		lamps->softboxes[i] = softbox_of(i, to_eye);
	}
}
