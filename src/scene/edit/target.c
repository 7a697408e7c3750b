#include "scene/edit/target.h"

#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "scene/edit/parts.h"
#include "scene/edit/transaction.h"

const char *target_name(struct reader *reader, const json_t *params) {
	const struct place *place = PLACE_KEY(NULL, "layer");
	const json_t *json = member_of(params, "layer");
	const char *name = json ? json_string_value(json) : "main";
	return reader_expect(reader, place, json, name, "a name") && reader_check_name(reader, place, name)
		? name
		: NULL;
}

static struct layer *find_committed(struct scene *scene, const char *name) {
	pthread_mutex_lock(&scene->lock);
	const struct berth *berth = rack_find(&scene->rack, name);
	struct layer *layer = berth ? shared_ref(berth->layer) : NULL;
	pthread_mutex_unlock(&scene->lock);
	return layer;
}

static void refuse_name(struct scene *scene, struct reader *reader, const char *name) {
	struct suggestion suggestion = { .word = name };
	pthread_mutex_lock(&scene->lock);
	for (size_t i = 0; i < scene->rack.count; i++) {
		if (strcmp(scene->rack.items[i].layer->name, name) != 0) {
			suggestion_consider(&suggestion, scene->rack.items[i].layer->name);
		}
	}
	reader_report(reader, PLACE_KEY(NULL, "layer"), SCENE_ERROR_NOT_FOUND, "no layer %s%s", quote(name).text,
		suggestion.best ? suggestion_phrase(&suggestion).text : "; scene.set makes one");
	pthread_mutex_unlock(&scene->lock);
}

struct layer *target_look_up(struct scene *scene, struct reader *reader, const char *name) {
	struct layer *layer = find_committed(scene, name);
	if (!layer) {
		refuse_name(scene, reader, name);
	}
	return layer;
}

struct target *target_find(
	struct scene_transaction *transaction, struct reader *reader, const json_t *params, bool may_make) {
	const char *name = target_name(reader, params);
	if (!name) {
		return NULL;
	}
	struct target *target = NULL;
	for (size_t i = 0; !target && i < transaction->targets.count; i++) {
		struct target *other = (struct target *)transaction->targets.items + i;
		target = strcmp(other->name, name) == 0 ? other : NULL;
	}
	if (!target) {
		target = array_push(&transaction->targets, sizeof(*target));
		if (!target) {
			(void)reader_out_of_memory(reader);
			return NULL;
		}
		*target = (struct target){ .name = name };
		target->latest = target->base = may_make ? NULL : find_committed(transaction->scene, name);
	}
	if (!target->latest && !may_make) {
		refuse_name(transaction->scene, reader, name);
		return NULL;
	}
	return target;
}

static bool has_room(struct scene_transaction *transaction) {
	struct rack *rack = &transaction->scene->rack;
	const struct target *targets = transaction->targets.items;
	size_t count = rack->count;
	// New layers are looked for only when there could be too many.
	for (size_t i = 0;
		 rack->count + transaction->targets.count > SCENE_MAX_LAYERS && i < transaction->targets.count; i++) {
		count += targets[i].latest != NULL;
		count -= rack_find(rack, targets[i].name) != NULL;
	}
	return count <= SCENE_MAX_LAYERS;
}

static bool build(
	struct reader *reader, struct target *target, struct operation *operation, json_t *document) {
	struct scene_transaction *transaction = reader->transaction;
	if (!operation->built) {
		operation->built = layer_read(reader, document);
		if (!operation->built) {
			return false;
		}
		snprintf(operation->built->name, sizeof(operation->built->name), "%s", target->name);
	}
	reader->layer = target->latest = operation->built;
	pthread_mutex_lock(&transaction->scene->lock);
	bool fits = has_room(transaction);
	pthread_mutex_unlock(&transaction->scene->lock);
	return fits ||
		reader_fail(reader, PLACE_KEY(NULL, "layer"), SCENE_ERROR_LIMIT_EXCEEDED,
			"there may be at most %d layers", SCENE_MAX_LAYERS);
}

static void note_settings(struct target *target, const struct operation *operation) {
	for (size_t i = 0; i < layer_settings_table.count; i++) {
		const struct property *property = &layer_settings_table.properties[i];
		if (json_object_get(operation->params, property->name)) {
			property_copy(property, &operation->settings.layer, &target->settings);
			target->named |= 1U << i;
		}
	}
}

bool target_set_scene(struct reader *reader, struct target *target, struct operation *operation) {
	note_settings(target, operation);
	target->crossfade = operation->settings.crossfade;
	return build(reader, target, operation, json_object_get(operation->params, "scene")) &&
		parts_update_all(reader, &operation->built->with_parts);
}

bool target_set(struct reader *reader, struct target *target, struct operation *operation) {
	note_settings(target, operation);
	if (!target->latest && !target->starts_afresh) {
		target->latest = target->base = find_committed(reader->transaction->scene, target->name);
		target->needs_none = !target->base;
	}
	if (target->latest) {
		return true;
	}
	json_t *nothing = json_object();
	bool ok = nothing ? build(reader, target, operation, nothing) : reader_out_of_memory(reader);
	json_decref(nothing);
	return ok;
}

void target_remove(struct target *target) {
	target->latest = NULL;
	target->starts_afresh = true;
	target->named = 0;
}

bool targets_are_current(struct scene_transaction *transaction) {
	const struct target *targets = transaction->targets.items;
	for (const struct target *target = targets; target < targets + transaction->targets.count; target++) {
		const struct berth *berth = rack_find(&transaction->scene->rack, target->name);
		if ((target->base || target->needs_none) && target->base != (berth ? berth->layer : NULL)) {
			return false;
		}
	}
	return has_room(transaction);
}

static void commit(struct rack *rack, struct target *target, uint64_t owner) {
	struct berth *berth = rack_find(rack, target->name) ?: rack_add(rack);
	if (berth->layer != target->latest) {
		target->replaced = berth->layer;
		berth->layer = shared_ref(target->latest);
	}
	for (size_t i = 0; target->named >> i; i++) {
		const struct property *property = &layer_settings_table.properties[i];
		if (target->named >> i & 1) {
			property_copy(property, &target->settings, &berth->settings);
			berth->owner = strcmp(property->name, "transient") == 0 ? owner : berth->owner;
		}
	}
	if (berth->settings.expires > 0) {
		berth->refreshed_ns = clock_now_ns();
	}
}

void targets_commit(struct scene_transaction *transaction) {
	struct rack *rack = &transaction->scene->rack;
	struct target *targets = transaction->targets.items;
	struct target *end = targets + transaction->targets.count;
	bool restacks = false;
	// Removals come first, to make room.
	for (struct target *target = targets; target < end; target++) {
		struct berth *berth = target->starts_afresh ? rack_find(rack, target->name) : NULL;
		if (berth) {
			rack_remove(rack, berth);
		}
		restacks |= target->latest != target->base || target->named || berth;
	}
	for (struct target *target = targets; target < end; target++) {
		if (target->latest) {
			commit(rack, target, transaction->owner);
		}
	}
	if (restacks) {
		rack_sort(rack);
	}
}
