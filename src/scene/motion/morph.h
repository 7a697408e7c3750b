// Animations of what an element does not keep as floats: a gradient, a dash, points, and the numbers that its
// text is laid out by. Such an animation moves floats of its own, and makes the element's value of them.
#pragma once

#include "scene/reading/property.h"

// Whether an animation towards this value is a morph.
bool morph_is_needed(const struct property *property, const union value *value);
// With as many floats as `model` has, and of a gradient all else too. Returns NULL when out of memory.
struct animation *morph_create(const struct property *property, const union value *model, const char *id);
// Gives the floats of a value, or of the nearest to it that the morph can show. Returns whether it fits.
bool morph_take(const struct animation *morph, const union value *value, float *floats);
// Starts from the value that `owner` shows, unless it has a start already.
void morph_start(struct animation *morph, const struct element *owner);
// As animation_run(). It also sets `has_morphed`.
int64_t morph_run(struct animation *morph, int64_t time_ns, struct element *element);

// These read JSON.

// Makes a morph if the values of the animation call for one, and else leaves `*morph` NULL.
bool morph_read_model(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, const char *id, struct animation **morph);
bool morph_read_value(struct reader *reader, const struct place *place, const json_t *json,
	const struct animation *morph, float *floats);
