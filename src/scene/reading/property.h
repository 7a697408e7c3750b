// Each kind of object declares its properties once, in a table that drives reading, updates, animation
// and errors.
#pragma once

#include <float.h>

#include "base/util.h"
#include "scene/page/element.h"
#include "scene/reading/reader.h"
#include "scene/world/spatial.h"

union value {
	float floats[4 * RASTER_MAX_CLIP_PLANES];
	double real;
	uint32_t index; // of a choice, or of what a name refers to
	bool flag;
	const char *string; // borrowed, like the next two
	const json_t *json;
	struct element *element;
	void *shared; // owned; it is also the first member of the next three
	struct aim aim;
	struct ink ink;
	struct clip clip;
	struct shadow shadow;
};

struct property;

typedef bool property_reader(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value);

enum property_flag {
	PROPERTY_REQUIRED = 1 << 0,
	PROPERTY_ANIMATES = 1 << 1, // floats, or what morph.h makes of them
	PROPERTY_QUATERNION = 1 << 20, // it animates along an arc
	PROPERTY_MATRIX = 1 << 21, // a 2D or 3D one, which animates by its turn, scale and slant
	PROPERTY_LIST = 1 << 22, // of any number of floats, which its value refers to
	PROPERTY_FIXED = 1 << 2, // node.update cannot change it
	PROPERTY_ABOVE_MIN = 1 << 3,
	PROPERTY_BELOW_MAX = 1 << 4,
	PROPERTY_NOT_ZERO = 1 << 5, // not in all components at once
	PROPERTY_UNIFORM = 1 << 6, // one number may stand for all components
	PROPERTY_REFRAMES = 1 << 7, // changing it changes what a view with no camera has to frame
	PROPERTY_SHARED = 1 << 8, // its value holds a reference
	PROPERTY_TEXT = 1 << 9, // it goes into a text's layout, and has no field in the element
	PROPERTY_SLOW = 1 << 10, // an update of it is too much work for the main thread
	PROPERTY_DRAWS = 1 << 11, // it names a node that is drawn in this one's place too
};

// The kinds of JSON that a property takes, for the schema. The readers in values.c need not say.
enum property_takes {
	TAKES_FLAG = 1 << 0,
	TAKES_NUMBER = 1 << 1, // within its range
	TAKES_NUMBERS = 1 << 2, // an array of them
	TAKES_STRING = 1 << 3, // any; its choices need no bit
	TAKES_COLOR = 1 << 4,
	TAKES_ARRAY = 1 << 5,
	TAKES_OBJECT = 1 << 6,
};

struct property {
	const char *name;
	property_reader *read; // NULL for a member that the table's user reads itself
	size_t offset, size; // of its field
	union value initial;
	double min, max; // of each number
	const char *const *choices; // ends in NULL
	unsigned flags;
	unsigned takes;
	const struct property_table *table; // of its object, or of the objects in its array; or NULL
};

#define FIELD(type, member) .offset = offsetof(type, member), .size = sizeof(((type *)0)->member)
#define CHOICES(...) \
	.choices = (const char *const[]) { \
		__VA_ARGS__, NULL \
	}
#define ANY_FLOAT .min = -FLT_MAX, .max = FLT_MAX

struct property_table {
	const char *noun; // with its article
	const struct property *properties;
	size_t count;
	const struct property_table *base; // further properties, or NULL
};

#define PROPERTIES(array) .properties = (array), .count = LENGTH(array)

property_reader read_floats; // as many as the field holds
property_reader read_real; // a double
property_reader read_whole; // a double with no fraction
property_reader read_count; // the same, as an index
property_reader read_flag;
property_reader read_choice;
property_reader read_color;

extern const struct property any_float;

// These store outside a value. The first reads all of an array, with the range of `property`.
bool read_numbers(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, float *numbers);
bool read_rgba(struct reader *reader, const struct place *place, const json_t *json, float rgba[4]);

// With no fraction if it needs none.
json_t *number_write(double number);

bool choice_find(const struct property *property, const char *text, uint32_t *index);
// Reads the `type` of the object at `place`, which has to be known before its table is.
bool read_type(struct reader *reader, const struct place *place, const json_t *json, const char *noun,
	const struct property *property, union value *value);

// Returns NULL if there is none.
const struct property *property_named(const struct property_table *table, const char *name);
// `place` is that of the property, whose key is looked up.
const struct property *property_find(
	struct reader *reader, const struct place *place, const struct property_table *table);
const struct property *property_look_up(
	struct reader *reader, const struct place *place, const struct property_table *table, const char *name);
// null gives the initial value.
bool property_read(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value);
bool property_check_updatable(
	struct reader *reader, const struct place *place, const struct property *property);
void property_store(const struct property *property, const union value *value, void *object);
// Finds the property that the place names, then reads and stores it. Returns NULL with the reader's error
// set.
const struct property *property_set(struct reader *reader, const struct place *place, const json_t *json,
	const struct property_table *table, void *object);
void property_copy(const struct property *property, const void *from, void *to);
// Leaves the old value in `value`. Returns whether the property now refers to something else.
bool property_swap(const struct property *property, union value *value, void *object);
// Fails because the object at `place` lacks a property.
bool property_missing(struct reader *reader, const struct place *place, const char *noun, const char *name);

void properties_reset(const struct property_table *table, void *object);
// Drops the references that its properties hold.
void properties_release(const struct property_table *table, void *object);
// Stores the properties that the JSON object names, and leaves the others.
bool properties_update(struct reader *reader, const struct place *place, json_t *json,
	const struct property_table *table, void *object);
bool properties_check_required(
	struct reader *reader, const struct place *place, const json_t *json, const struct property_table *table);
// Stores every property, and checks that none is missing.
bool properties_read(struct reader *reader, const struct place *place, json_t *json,
	const struct property_table *table, void *object);
// Fails, with that cause, if `json` has any of the keys.
bool properties_refuse(struct reader *reader, const struct place *place, const json_t *json,
	const char *cause, const char *const *keys);

#define KEYS(...) ((const char *const[]){ __VA_ARGS__, NULL })
