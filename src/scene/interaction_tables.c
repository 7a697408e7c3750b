#include "scene/interaction_tables.h"

bool read_range(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	return read_floats(reader, place, json, property, value) &&
		(value->floats[0] <= value->floats[1] ||
			reader_invalid(reader, place, "must have its lower end first"));
}

bool read_orbit_target(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	value->floats[3] = 1;
	return reader_expect(reader, place, json, json_array_size(json) == 3, "an array of 3 numbers") &&
		read_numbers(reader, place, json, property, value->floats);
}
