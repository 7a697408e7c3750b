// Reads a fill or a stroke.
#include <stdlib.h>
#include <string.h>

#include "scene/page/edit.h"
#include "scene/page/picture.h"

#define PAINT(member) FIELD(struct paint, member)

enum { MAX_STOPS = 1 << 16 };

const struct property paint_type_property = { "type", read_choice, CHOICES("linear", "radial", "image") };

static const struct property paint_properties[] = {
	{ .name = "type" },
	{ "transform", read_floats, PAINT(transform), NO_TRANSFORM, ANY_FLOAT },
};
static const struct property_table paint_table = { PROPERTIES(paint_properties) };

static const struct property gradient_properties[] = {
	{ .name = "stops", .flags = PROPERTY_REQUIRED },
	{ "units", read_choice, PAINT(units), CHOICES("box", "pixels") },
	{ "spread", read_choice, PAINT(raster.spread), CHOICES("pad", "repeat", "reflect") },
};
static const struct property_table gradient_table = { PROPERTIES(gradient_properties), .base = &paint_table };

static const struct property linear_properties[] = {
	{ "from", read_floats, PAINT(raster.gradient.from), ANY_FLOAT },
	{ "to", read_floats, PAINT(raster.gradient.to), .initial.floats = { 0, 1 }, ANY_FLOAT },
};

static const struct property radial_properties[] = {
	{ "center", read_floats, PAINT(raster.gradient.to), .initial.floats = { 0.5F, 0.5F }, ANY_FLOAT },
	{ "radius", read_floats, PAINT(raster.gradient.to_radius), .initial.floats = { 0.5F }, .max = FLT_MAX },
	{ "focus", read_floats, PAINT(raster.gradient.from), ANY_FLOAT },
	{ "focus_radius", read_floats, PAINT(raster.gradient.from_radius), .max = FLT_MAX },
};

static const struct property image_properties[] = {
	{ .name = "src", .flags = PROPERTY_REQUIRED },
	{ "fit", read_choice, PAINT(fit), .initial.index = FIT_COVER, FIT_CHOICES },
	{ "filter", read_choice, PAINT(filter), FILTER_CHOICES },
};

const struct property_table paint_tables[] = {
	[RASTER_PAINT_LINEAR] = { "a linear gradient", PROPERTIES(linear_properties), .base = &gradient_table },
	[RASTER_PAINT_RADIAL] = { "a radial gradient", PROPERTIES(radial_properties), .base = &gradient_table },
	[RASTER_PAINT_IMAGE] = { "an image paint", PROPERTIES(image_properties), .base = &paint_table },
};

static void paint_destroy(void *object) {
	struct paint *paint = object;
	if (paint->raster.kind != RASTER_PAINT_IMAGE && paint->raster.gradient.ramp) {
		raster_ramp_destroy((struct raster_ramp *)paint->raster.gradient.ramp);
	}
	free(paint->numbers);
	shared_unref(paint->picture);
	path_finish(&paint->edge);
	free(paint);
}

static size_t numbers_size(size_t stop_count) {
	return sizeof(struct gradient_numbers) + stop_count * sizeof(struct raster_stop);
}

size_t gradient_count_floats(const struct paint *paint) {
	return paint->numbers ? numbers_size(paint->stop_count) / sizeof(float) : 0;
}

bool gradients_match(const struct paint *a, const struct paint *b) {
	return a->raster.kind == b->raster.kind && a->raster.spread == b->raster.spread && a->units == b->units &&
		a->stop_count == b->stop_count;
}

struct paint *gradient_copy(const struct paint *model) {
	struct paint *paint = calloc(1, sizeof(*paint));
	if (!paint) {
		return NULL;
	}
	*paint = (struct paint){ .shared.destroy = paint_destroy,
		.raster = model->raster,
		.units = model->units,
		.numbers = malloc(numbers_size(model->stop_count)),
		.stop_count = model->stop_count,
		.is_copy = true };
	paint->raster.gradient.ramp = raster_ramp_create(model->numbers->stops, model->stop_count);
	if (!paint->numbers || !paint->raster.gradient.ramp) {
		paint_destroy(paint);
		return NULL;
	}
	memcpy(paint->numbers, model->numbers, numbers_size(model->stop_count));
	memcpy(paint->transform, model->transform, sizeof(paint->transform));
	return paint;
}

void gradient_follow_numbers(struct paint *paint) {
	const struct gradient_numbers *numbers = paint->numbers;
	paint->raster.gradient.from = numbers->from;
	paint->raster.gradient.to = numbers->to;
	paint->raster.gradient.from_radius = MAX(numbers->from_radius, 0);
	paint->raster.gradient.to_radius = MAX(numbers->to_radius, 0);
	memcpy(paint->transform, numbers->transform, sizeof(paint->transform));
	raster_ramp_fill((struct raster_ramp *)paint->raster.gradient.ramp, numbers->stops, paint->stop_count);
}

// A colour alone leaves the offset as it is.
static bool read_stop(
	struct reader *reader, const struct place *place, const json_t *json, struct raster_stop *stop) {
	static const struct property offset = { .size = sizeof(float), .max = 1 };
	union value value;
	if (json_array_size(json) != 2) {
		return read_rgba(reader, place, json, stop->color);
	}
	if (!read_floats(reader, PLACE_INDEX(place, 0), json_array_get(json, 0), &offset, &value)) {
		return false;
	}
	stop->offset = value.floats[0];
	return read_rgba(reader, PLACE_INDEX(place, 1), json_array_get(json, 1), stop->color);
}

static bool read_stops(
	struct reader *reader, const struct place *place, const json_t *json, struct raster_stop *stops) {
	size_t count = json_array_size(json);
	float previous = 0;
	for (size_t i = 0; i < count; i++) {
		stops[i].offset = MAX(previous, (float)i / (float)MAX(count - 1, 1));
		if (!read_stop(reader, PLACE_INDEX(place, i), json_array_get(json, i), &stops[i])) {
			return false;
		}
		if (stops[i].offset < previous) {
			return reader_invalid(reader, PLACE_INDEX(place, i),
				"its offset (%g) must not be below the one before (%g)", stops[i].offset, previous);
		}
		previous = stops[i].offset;
	}
	return true;
}

static bool read_gradient(
	struct reader *reader, const struct place *paint_place, const json_t *json, struct paint *paint) {
	struct raster_paint *raster = &paint->raster;
	if (raster->kind == RASTER_PAINT_RADIAL && !member_of(json, "focus")) {
		raster->gradient.from = raster->gradient.to;
	}
	const struct place *place = PLACE_KEY(paint_place, "stops");
	const json_t *list = json_object_get(json, "stops");
	size_t count = json_array_size(list);
	if (count > MAX_STOPS) {
		return reader_too_many(reader, place, "a gradient", MAX_STOPS, "stops");
	}
	if (!reader_expect(reader, place, list, count > 0, "an array of colours or of [offset, colour] pairs")) {
		return false;
	}
	struct gradient_numbers *numbers = paint->numbers = malloc(numbers_size(count));
	if (!numbers) {
		return reader_out_of_memory(reader);
	}
	*numbers = (struct gradient_numbers){ .from = raster->gradient.from,
		.to = raster->gradient.to,
		.from_radius = raster->gradient.from_radius,
		.to_radius = raster->gradient.to_radius };
	memcpy(numbers->transform, paint->transform, sizeof(numbers->transform));
	paint->stop_count = count;
	if (!read_stops(reader, place, list, numbers->stops)) {
		return false;
	}
	raster->gradient.ramp = raster_ramp_create(numbers->stops, count);
	return raster->gradient.ramp || reader_out_of_memory(reader);
}

static bool read_image(
	struct reader *reader, const struct place *paint_place, const json_t *json, struct paint *paint) {
	const struct place *place = PLACE_KEY(paint_place, "src");
	paint->picture = picture_read(reader, place, json_object_get(json, "src"), false);
	if (paint->picture && paint->fit == FIT_NONE) {
		paint->picture = picture_for_tiling(reader, place, paint->picture);
	}
	if (!paint->picture) {
		return false;
	}
	if (paint->picture->drawing) {
		return reader_fail(
			reader, place, SCENE_ERROR_BAD_SOURCE, "an SVG file cannot be a paint; use an image node");
	}
	paint->raster.spread = paint->fit == FIT_NONE ? RASTER_SPREAD_REPEAT : RASTER_SPREAD_PAD;
	paint->raster.image.source = paint->picture->frames[0].image;
	paint->raster.image.is_nearest = paint->filter == FILTER_NEAREST;
	const float *size = paint->picture->size;
	path_add_rect(&paint->edge, (struct bounds){ 0, 0, size[0], size[1] }, (float[4]){ 0 });
	return !paint->edge.out_of_memory || reader_out_of_memory(reader);
}

static bool read_paint(struct reader *reader, const struct place *place, json_t *json, struct paint *paint) {
	union value type;
	if (!read_type(reader, place, json, "a paint", &paint_type_property, &type)) {
		return false;
	}
	paint->raster.kind = type.index;
	if (!properties_read(reader, place, json, &paint_tables[type.index], paint)) {
		return false;
	}
	return type.index == RASTER_PAINT_IMAGE ? read_image(reader, place, json, paint)
											: read_gradient(reader, place, json, paint);
}

bool read_ink(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	(void)property;
	struct ink *ink = &value->ink;
	const char *word = json_is_string(json) ? json_string_value(json) : "";
	if (reader->importing && strcmp(word, "currentColor") == 0) {
		*ink = (struct ink){ .color = { 0, 0, 0, 1 }, .is_tint = true };
		return true;
	}
	*ink = (struct ink){ .is_none = strcmp(word, "none") == 0 };
	if (!json_is_object(json)) {
		return ink->is_none || read_rgba(reader, place, json, ink->color);
	}
	struct paint *paint = reader_allocate(reader, sizeof(*paint), paint_destroy);
	if (!paint || !read_paint(reader, place, (json_t *)json, paint)) {
		shared_unref(paint);
		return false;
	}
	*ink = (struct ink){ .paint = paint, .color = { 1, 1, 1, 1 } };
	return true;
}
