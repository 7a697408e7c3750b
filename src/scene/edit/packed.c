#include "scene/edit/packed.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "scene/edit/naming.h"
#include "scene/page/edit.h"
#include "scene/world/node.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "records are copied as they are");

// A property that all of a binding's nodes keep in the same place.
struct column {
	const struct property *property; // as the first node has it
	size_t count; // of its floats in a record
	float min, max; // that all of them take
};

// Immutable.
struct binding {
	struct shared shared;
	struct column columns[SCENE_MAX_BOUND_PROPERTIES];
	size_t column_count;
	size_t width; // of a record, in floats
	bool has_style;
	size_t count;
	struct entry *entries[]; // references
};

struct records {
	struct shared shared;
	struct binding *binding;
	size_t first, count;
	float floats[];
};

static void binding_destroy(void *object) {
	struct binding *binding = object;
	for (size_t i = 0; i < binding->count; i++) {
		shared_unref(binding->entries[i]);
	}
	free(binding);
}

// A size or an origin has a share of its default after its two numbers.
static bool has_share(const struct property *property) {
	return property->read == read_size || property->read == read_pair_or_default;
}

static size_t count_floats(const struct property *property) {
	return property->read == read_ink ? 4 : property->size / sizeof(float) - has_share(property);
}

static bool is_packable(const struct property *property) {
	const bool moves = property->flags & PROPERTY_ANIMATES;
	const bool is_floats = property->read == read_floats;
	if (property->read == read_ink || has_share(property)) {
		return true;
	}
	return !(property->flags & (PROPERTY_TEXT | PROPERTY_SHARED)) &&
		(moves ? is_floats || property->read == read_color || property->takes == TAKES_NUMBERS
			   : is_floats && strcmp(property->name, "transform") == 0);
}

static void narrow(struct column *column, const struct property *property) {
	const float min = (float)property->min;
	const float max = property->read == read_color || property->read == read_ink ? 1 : (float)property->max;
	column->min = fmaxf(column->min, property->flags & PROPERTY_ABOVE_MIN ? nextafterf(min, FLT_MAX) : min);
	column->max = fminf(column->max, property->flags & PROPERTY_BELOW_MAX ? nextafterf(max, -FLT_MAX) : max);
}

static bool fit_column(struct reader *reader, const struct place *place, const json_t *name,
	const struct entry *entry, struct column *column) {
	if (!reader_expect(reader, place, name, json_is_string(name), "the name of a property")) {
		return false;
	}
	const struct property *property =
		property_look_up(reader, place, entry_table(entry), json_string_value(name));
	if (!property) {
		return false;
	}
	if (!column->property) {
		*column = (struct column){ property, count_floats(property), -FLT_MAX, FLT_MAX };
	}
	narrow(column, property);
	return (is_packable(property) && property->offset == column->property->offset) ||
		reader_invalid(
			reader, place, "the \"%s\" of %s cannot be packed", property->name, entry_phrase(entry).text);
}

static bool bind_node(struct reader *reader, const json_t *params, struct binding *binding) {
	const struct place *place = PLACE_INDEX(PLACE_KEY(NULL, "ids"), binding->count);
	struct entry *entry = name_look_up(
		reader, place, ENTRY_ELEMENT, json_array_get(json_object_get(params, "ids"), binding->count));
	if (!entry) {
		return false;
	}
	binding->entries[binding->count++] = shared_ref(entry);
	if (entry->kind != binding->entries[0]->kind) {
		return reader_invalid(reader, place, "the nodes must be all 2D or all 3D");
	}
	const json_t *names = json_object_get(params, "properties");
	for (size_t i = 0; i < binding->column_count; i++) {
		if (!fit_column(reader, PLACE_INDEX(PLACE_KEY(NULL, "properties"), i), json_array_get(names, i),
				entry, &binding->columns[i])) {
			return false;
		}
	}
	return reader_proceed(reader);
}

static bool count_items(
	struct reader *reader, const json_t *params, const char *key, int most, size_t *count) {
	const struct place *place = PLACE_KEY(NULL, key);
	const json_t *json = json_object_get(params, key);
	*count = json_array_size(json);
	return reader_expect(reader, place, json, *count > 0, "an array of at least one name") &&
		(*count <= (size_t)most || reader_too_many(reader, place, "a binding", most, key));
}

static struct binding *binding_read(struct reader *reader, const json_t *params) {
	size_t count;
	size_t column_count;
	if (!count_items(reader, params, "ids", SCENE_MAX_NODES, &count) ||
		!count_items(reader, params, "properties", SCENE_MAX_BOUND_PROPERTIES, &column_count)) {
		return NULL;
	}
	struct binding *binding =
		reader_allocate(reader, sizeof(*binding) + count * sizeof(void *), binding_destroy);
	if (!binding) {
		return NULL;
	}
	binding->column_count = column_count;
	while (binding->count < count) {
		if (!bind_node(reader, params, binding)) {
			shared_unref(binding);
			return NULL;
		}
	}
	for (size_t i = 0; i < column_count; i++) {
		const struct property *property = binding->columns[i].property;
		binding->width += binding->columns[i].count;
		binding->has_style |= binding->entries[0]->kind == ENTRY_ELEMENT && element_inherits(property);
	}
	return binding;
}

bool packed_bind(const struct edit *edit, json_t *params) {
	struct reader *reader = edit->reader;
	const struct place *place = PLACE_KEY(NULL, "name");
	const json_t *json = json_object_get(params, "name");
	const char *name = json_string_value(json);
	if (!reader_expect(reader, place, json, name, "a name")) {
		return false;
	}
	struct entry *old = name_find(reader, ENTRY_BINDING, name);
	if (old) {
		lineage_remove(reader, old);
	}
	struct binding *binding =
		name_check_room(reader, place, ENTRY_BINDING) ? binding_read(reader, params) : NULL;
	return binding && name_define(reader, place, ENTRY_BINDING, name, binding);
}

// Updating

static void records_destroy(void *object) {
	struct records *records = object;
	shared_unref(records->binding);
	free(records);
}

static bool check_column(
	struct reader *reader, const struct records *records, const struct column *column, const float *values) {
	const size_t size = column->count;
	const size_t width = records->binding->width;
	const float min = column->min;
	const float max = column->max;
	for (size_t component = 0; component < size; component++) {
		for (size_t i = 0; i < records->count; i++) {
			const float value = values[i * width + component];
			if (!(value >= min && value <= max)) {
				return reader_invalid(reader, PLACE_KEY(NULL, "src"),
					"record %zu has %g in the \"%s\" of %s, which is out of range", i, value,
					column->property->name, quote(records->binding->entries[records->first + i]->id).text);
			}
		}
	}
	return true;
}

static struct records *records_read(
	struct reader *reader, const struct scene_bytes *bytes, struct binding *binding, size_t first) {
	const struct place *place = PLACE_KEY(NULL, "src");
	const size_t record_size = binding->width * sizeof(float);
	const size_t count = bytes->size / record_size;
	if (bytes->size % record_size != 0 || count > binding->count - first) {
		(void)reader_invalid(reader, place, "has %zu bytes, but must have up to %zu records of %zu bytes",
			bytes->size, binding->count - first, record_size);
		return NULL;
	}
	struct records *records = malloc(sizeof(*records) + bytes->size);
	if (!records) {
		(void)reader_out_of_memory(reader);
		return NULL;
	}
	*records = (struct records){ { .destroy = records_destroy }, shared_ref(binding), first, count };
	memcpy(records->floats, count > 0 ? bytes->data : "", bytes->size);
	const float *values = records->floats;
	for (size_t i = 0; i < binding->column_count; i++) {
		if (!check_column(reader, records, &binding->columns[i], values)) {
			shared_unref(records);
			return NULL;
		}
		values += binding->columns[i].count;
	}
	return records;
}

bool packed_update(const struct edit *edit, json_t *params) {
	struct reader *reader = edit->reader;
	const struct entry *entry =
		name_look_up(reader, PLACE_KEY(NULL, "binding"), ENTRY_BINDING, json_object_get(params, "binding"));
	if (!entry) {
		return false;
	}
	struct binding *binding = entry->object;
	const struct property range = { .read = read_count, .max = (double)binding->count };
	const struct place *place = PLACE_KEY(NULL, "src");
	union value first;
	struct scene_bytes bytes;
	if (!property_read(
			reader, PLACE_KEY(NULL, "first"), member_of(params, "first") ?: json_null(), &range, &first) ||
		!reader_open(reader, place, json_object_get(params, "src"), &bytes) ||
		!reader_charge(reader, place, bytes.size)) {
		return false;
	}
	struct records *records = records_read(reader, &bytes, binding, first.index);
	struct change change = { .kind = CHANGE_PACKED };
	change.value.shared = records;
	return records && edit_change(edit, &change);
}

// Delivering

static void change_fully(struct tree *tree, const struct binding *binding, const struct entry *entry,
	const float *values, int64_t time_ns) {
	struct change change = { .kind = entry->kind == ENTRY_NODE ? CHANGE_NODE : CHANGE_ELEMENT,
		.tree = tree,
		.element = entry_element(entry),
		.node = entry_node(entry) };
	// A view has a `position` of its own, and animations go by the property itself.
	const bool is_alike = entry_table(entry) == entry_table(binding->entries[0]);
	for (size_t i = 0; i < binding->column_count; i++) {
		const struct property *property = binding->columns[i].property;
		change.property = is_alike ? property : property_named(entry_table(entry), property->name);
		memset(&change.value, 0, property->size);
		memcpy(property->read == read_ink ? change.value.ink.color : change.value.floats, values,
			binding->columns[i].count * sizeof(float));
		values += binding->columns[i].count;
		(change.node ? node_change : element_change)(&change, time_ns);
		change_finish(&change);
	}
}

static void store(const struct binding *binding, const struct entry *entry, const float *values) {
	for (size_t i = 0; i < binding->column_count; i++) {
		const struct property *property = binding->columns[i].property;
		float *field = (float *)((char *)entry->object + property->offset);
		memcpy(field, values, binding->columns[i].count * sizeof(float));
		values += binding->columns[i].count;
		if (entry->kind == ENTRY_NODE) {
			node_notice(entry->node, property);
		} else if (has_share(property)) {
			field[2] = 0;
		}
	}
}

// Nodes lie all over the heap, and waiting for each in turn takes far longer than changing it. Its entry
// is fetched first, for that says where it is. GCC drops a call that only prefetches, unless it is inlined.
__attribute__((always_inline)) static inline void fetch_ahead(const struct binding *binding, size_t index) {
	enum { AHEAD = 8 };
	if (index + AHEAD + AHEAD >= binding->count) {
		return;
	}
	const struct entry *later = binding->entries[index + AHEAD + AHEAD];
	__builtin_prefetch(&later->object);
	__builtin_prefetch(&later->has_left);
	__builtin_prefetch(&later->kind);
	const struct entry *soon = binding->entries[index + AHEAD];
	if (soon->has_left) {
		return;
	}
	const bool is_3d = soon->kind == ENTRY_NODE;
	__builtin_prefetch(is_3d ? (void *)&soon->node->parent : (void *)&soon->element->parent);
	__builtin_prefetch(is_3d ? (void *)&soon->node->animations : (void *)&soon->element->animations);
	__builtin_prefetch(is_3d ? (void *)&soon->node->is_elaborate : soon->object, 1);
	for (size_t i = 0; i < binding->column_count; i++) {
		__builtin_prefetch((char *)soon->object + binding->columns[i].property->offset, 1);
	}
}

// A node with no animations, after a sibling that has told all above them, has only its numbers to take.
void packed_change(struct change *change, int64_t time_ns) {
	const struct records *records = change->value.shared;
	const struct binding *binding = records->binding;
	const void *told = NULL;
	for (size_t i = 0; i < records->count; i++) {
		const struct entry *entry = binding->entries[records->first + i];
		const float *values = records->floats + i * binding->width;
		fetch_ahead(binding, records->first + i);
		if (entry->has_left) {
			continue;
		}
		struct element *element = entry_element(entry);
		const void *parent = element ? (void *)element->parent : (void *)entry->node->parent;
		if (parent != told || binding->has_style ||
			(element ? element->animations : entry->node->animations)) {
			change_fully(change->tree, binding, entry, values, time_ns);
			told = parent;
			continue;
		}
		store(binding, entry, values);
		if (element) {
			element_touch(change->tree, element, 0);
		}
	}
}
