#include "raster/lamp.h"

#include <math.h>
#include <string.h>

#include "base/util.h"

// In the world, for a model that faces +z: a key, a fill, two rims, and one low in front.
static const struct softbox studio[STUDIO_SOFTBOXES] = {
	{ { -0.50f, 0.64f, 0.58f }, 5.5f },
	{ { 0.82f, 0.28f, 0.50f }, 3.0f },
	{ { 0.40f, 0.52f, -0.75f }, 4.0f },
	{ { -0.85f, 0.22f, -0.48f }, 2.5f },
	{ { 0.05f, 0.10f, 0.99f }, 1.6f },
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
	lamp->exponent = light->exponent;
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
	}
	return lamp;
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
		turn_to_length(to_eye, studio[i].direction, 1, lamps->softboxes[i].direction);
		lamps->softboxes[i].radiance = studio[i].radiance;
	}
}
