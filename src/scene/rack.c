#include "scene/rack.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "scene/edit/transaction.h"
#include "scene/query/query.h"

#define SETTING(member) FIELD(struct layer_settings, member)

static bool read_output(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	const size_t length = json_string_length(json);
	if (!reader_expect(reader, place, json, length > 0 && length < property->size,
			"the name of an output, such as \"HDMI-A-1\"")) {
		return false;
	}
	memcpy(value, json_string_value(json), length + 1);
	return true;
}

static const struct property settings_properties[] = {
	{ "order", read_real, SETTING(order), ANY_FLOAT },
	{ "visible", read_flag, SETTING(is_visible), .initial.flag = true },
	{ "transient", read_flag, SETTING(is_transient) },
	{ "expires", read_real, SETTING(expires), .max = SCENE_MAX_SECONDS, .flags = PROPERTY_ABOVE_MIN },
	{ "output", read_output, SETTING(output), .initial.floats = { 0 }, .takes = TAKES_STRING },
};
const struct property_table layer_settings_table = { "layer.set", PROPERTIES(settings_properties),
	.base = &request_table };

struct berth *rack_find(struct rack *rack, const char *name) {
	for (struct berth *berth = rack->items; berth < rack->items + rack->count; berth++) {
		if (strcmp(berth->layer->name, name) == 0) {
			return berth;
		}
	}
	return NULL;
}

struct berth *rack_add(struct rack *rack) {
	struct berth *berth = &rack->items[rack->count++];
	*berth = (struct berth){ .first_use = rack->uses++ };
	properties_reset(&layer_settings_table, &berth->settings);
	return berth;
}

void rack_remove(struct rack *rack, struct berth *berth) {
	STAILQ_INSERT_TAIL(&rack->removed, berth->layer, link);
	*berth = rack->items[--rack->count];
}

static int compare(const void *first, const void *second) {
	const struct berth *a = first;
	const struct berth *b = second;
	if (a->settings.order != b->settings.order) {
		return a->settings.order < b->settings.order ? -1 : 1;
	}
	return (a->first_use > b->first_use) - (a->first_use < b->first_use);
}

void rack_sort(struct rack *rack) {
	qsort(rack->items, rack->count, sizeof(*rack->items), compare);
	rack->is_changed = true;
}

bool scene_remove_owned(struct scene *scene, uint64_t owner) {
	struct rack *rack = &scene->rack;
	pthread_mutex_lock(&scene->lock);
	size_t count = rack->count;
	for (size_t i = count; i-- > 0;) {
		if (rack->items[i].settings.is_transient && rack->items[i].owner == owner) {
			rack_remove(rack, &rack->items[i]);
		}
	}
	bool had_any = rack->count < count;
	if (had_any) {
		rack_sort(rack);
		scene->revision++;
	}
	pthread_mutex_unlock(&scene->lock);
	return had_any;
}

struct scene_totals scene_totals(struct scene *scene) {
	pthread_mutex_lock(&scene->lock);
	struct scene_totals totals = { .layers = scene->rack.count };
	for (size_t i = 0; i < totals.layers; i++) {
		totals.nodes += layer_count_nodes(scene->rack.items[i].layer);
	}
	pthread_mutex_unlock(&scene->lock);
	return totals;
}

static json_t *describe(const struct berth *berth) {
	const struct layer_settings *settings = &berth->settings;
	bool is_expired =
		settings->expires > 0 && (double)(clock_now_ns() - berth->refreshed_ns) >= settings->expires * 1e9;
	// clang-format off
	return json_pack("{s:s, s:o, s:b, s:b, s:o, s:b, s:s*, s:I}",
		"name", berth->layer->name,
		"order", number_write(settings->order),
		"visible", settings->is_visible,
		"transient", settings->is_transient,
		"expires", settings->expires > 0 ? number_write(settings->expires) : json_null(),
		"expired", is_expired,
		"output", *settings->output ? settings->output : NULL,
		"nodes", (json_int_t)layer_count_nodes(berth->layer));
	// clang-format on
}

json_t *scene_list_layers(struct scene *scene) {
	json_t *layers = json_array();
	bool ok = true;
	pthread_mutex_lock(&scene->lock);
	for (size_t i = 0; ok && i < scene->rack.count; i++) {
		ok = json_array_append_new(layers, describe(&scene->rack.items[i])) == 0;
	}
	pthread_mutex_unlock(&scene->lock);
	json_t *result = ok ? json_pack("{s:O}", "layers", layers) : NULL;
	json_decref(layers);
	return result;
}
