// The parts that the readers and the players of animations share.
#pragma once

#include "scene/reading/property.h"

#define ANIMATION_MAX_SECONDS 1e9

// In a change, they stand for the members of their names, and for an update that names none.
extern const struct property transition_property, expires_property, clock_property, refresh_property;
extern const struct property_table animation_table;

// With room for the floats that it moves of a property, which may be NULL. Returns NULL when out of memory.
struct animation *animation_create(enum animation_kind kind, const struct property *property, const char *id);
struct animation *animation_create_sized(
	enum animation_kind kind, const struct property *property, const char *id, size_t count);
// Makes a shaped one plain, if it can be.
void animation_simplify(struct animation *animation);
// The floats of a value that move, or NULL if it is one that cannot, like a gradient.
const float *animation_floats(const struct property *property, const union value *value);
// The other way.
union value animation_value(const struct animation *animation, const float *floats);

// Between two values, by the rule for their property. `share` may lie outside 0 to 1.
void blend_values(const struct property *property, size_t count, const float *from, const float *to,
	float share, float *value);
// Brings a value that has overshot back into its property's range.
void blend_limit(const struct property *property, size_t count, float *value);

// `json` may be NULL. Even after a failure, the caller releases `*easing`.
bool easing_read(
	struct reader *reader, const struct place *place, const json_t *json, struct easing **easing);
// Reads a value of the animation's property.
bool animation_read_value(struct reader *reader, const struct place *place, const json_t *json,
	const struct animation *animation, float *floats);
// Gives the animation its keyframes, from its JSON. A negative duration becomes the last of the times.
bool keyframes_read(struct reader *reader, const struct place *place, const json_t *json,
	enum interpolation interpolation, struct animation *animation);
