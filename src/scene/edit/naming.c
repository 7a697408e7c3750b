#include "scene/edit/naming.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "scene/edit/feedback.h"
#include "scene/edit/transaction.h"

// Keeps a misspelt id cheap in a huge scene, since it may be looked up on the main thread.
enum { MAX_CANDIDATES = 4096 };

enum { UNSEEN = '\n' };

bool scope_enter_layer(struct reader *reader, bool adds) {
	struct growth *growth =
		adds ? lineage_growth(reader) : address_map_find(&reader->lineage->growths, reader->layer);
	reader->scope = (struct scope){ .settled = &reader->layer->names, .born = growth ? &growth->born : NULL };
	return lineage_proceed(reader);
}

struct part_id part_id(const struct entry *model, const char *part) {
	struct part_id id;
	if (*model->id) {
		snprintf(id.text, sizeof(id.text), "%s/%s", model->id, part);
	} else {
		snprintf(id.text, sizeof(id.text), "%c%p/%s", UNSEEN, (const void *)model, part);
	}
	return id;
}

static struct entry *find(struct reader *reader, enum entry_kind kind, const char *id) {
	const struct scope *scope = &reader->scope;
	struct entry *entry = NULL;
	while (scope->born && (entry = names_find(scope->born, kind, id, entry))) {
		if (lineage_hold(reader, entry)) {
			return entry;
		}
	}
	if (scope->settled) {
		pthread_mutex_lock(&reader->lineage->scene->lock);
		entry = names_find(scope->settled, kind, id, NULL);
		pthread_mutex_unlock(&reader->lineage->scene->lock);
	}
	return entry && lineage_hold(reader, entry) ? entry : NULL;
}

struct entry *name_find(struct reader *reader, enum entry_kind kind, const char *id) {
	const struct scope *scope = &reader->scope;
	if (scope->resources && kind > ENTRY_NODE) {
		return names_find(scope->resources, kind, id, NULL);
	}
	return find(reader, kind, scope->model && kind <= ENTRY_NODE ? part_id(scope->model, id).text : id);
}

struct entry *name_define(
	struct reader *reader, const struct place *place, enum entry_kind kind, const char *id, void *object) {
	const struct scope *scope = &reader->scope;
	const bool is_part = scope->model && kind <= ENTRY_NODE;
	struct entry *entry = entry_create(kind, id && is_part ? part_id(scope->model, id).text : id, object);
	struct names *names = scope->resources && !is_part ? scope->resources : scope->born;
	if (!entry || !names_make_room(names)) {
		(void)reader_out_of_memory(reader);
	} else if (id && name_find(reader, kind, id)) {
		reader_report(
			reader, place, SCENE_ERROR_DUPLICATE_ID, "an earlier node has the id %s", quote(entry->id).text);
	} else if (!id || reader_check_name(reader, place, id)) {
		entry->is_imported = is_part;
		names_add(names, entry);
		return entry;
	}
	shared_unref(entry);
	return NULL;
}

bool name_check_room(struct reader *reader, const struct place *place, enum entry_kind kind) {
	const struct scope *scope = &reader->scope;
	pthread_mutex_lock(&reader->lineage->scene->lock);
	size_t count = scope->born->kinds[kind] + (scope->settled ? scope->settled->kinds[kind] : 0);
	pthread_mutex_unlock(&reader->lineage->scene->lock);
	return count < SCENE_MAX_RESOURCES ||
		reader_too_many(reader, place, "a scene", SCENE_MAX_RESOURCES, "resources of each kind");
}

const char *entry_shown_id(const struct entry *entry) {
	return *entry->id && !(entry->is_imported && *entry->id == UNSEEN) ? entry->id : NULL;
}

static void consider_all(const struct names *names, enum entry_kind kind, struct suggestion *suggestion) {
	const struct entry *entry = NULL;
	for (int i = 0; names && i < MAX_CANDIDATES && (entry = names_next(names, entry)); i++) {
		if (entry_shown_id(entry) && strcmp(entry->id, suggestion->word) != 0 &&
			strcmp(entry_noun(entry->kind), entry_noun(kind)) == 0) {
			suggestion_consider(suggestion, entry->id);
		}
	}
}

struct entry *name_look_up_text(
	struct reader *reader, const struct place *place, enum entry_kind kind, const char *id) {
	struct entry *entry = name_find(reader, kind, id);
	if (entry) {
		return entry;
	}
	struct suggestion suggestion = { .word = id };
	consider_all(reader->scope.born, kind, &suggestion);
	pthread_mutex_lock(&reader->lineage->scene->lock);
	consider_all(reader->scope.settled, kind, &suggestion);
	pthread_mutex_unlock(&reader->lineage->scene->lock);
	reader_report(reader, place, SCENE_ERROR_NOT_FOUND, "no %s %s%s", reader->scope.noun ?: entry_noun(kind),
		quote(id).text, suggestion_phrase(&suggestion).text);
	return NULL;
}

struct entry *name_look_up(
	struct reader *reader, const struct place *place, enum entry_kind kind, const json_t *name) {
	const char *what = kind == ENTRY_ELEMENT ? "the id of a node" : "a name";
	return reader_expect(reader, place, name, json_is_string(name), what)
		? name_look_up_text(reader, place, kind, json_string_value(name))
		: NULL;
}

// References

static void reference_destroy(void *object) {
	struct reference *reference = object;
	shared_unref(reference->next);
	free(reference);
}

static bool prepend(
	struct reader *reader, struct kin *kin, struct entry *target, const char *key, bool draws) {
	struct reference *added = reader_allocate(reader, sizeof(*added) + strlen(key) + 1, reference_destroy);
	if (added) {
		added->next = kin->references;
		added->target = target;
		added->draws = draws;
		memcpy(added->key, key, strlen(key) + 1);
		kin->references = added;
	}
	return added;
}

static void count_user(struct reader *reader, struct entry *target, bool draws, int32_t count) {
	lineage_add_users(reader, target, count);
	if (draws) {
		lineage_write(reader, target)->drawers += count;
	}
}

// With no `json`, all of them.
static bool release(struct reader *reader, struct entry *user, const json_t *json) {
	const struct reference *found = lineage_read(reader, user)->references;
	while (found && json && !json_object_get(json, found->key)) {
		found = found->next;
	}
	if (!found) {
		return true;
	}
	struct kin *kin = lineage_write(reader, user);
	struct reference *old = kin->references;
	kin->references = NULL;
	bool ok = true;
	for (const struct reference *reference = old; reference; reference = reference->next) {
		if (!json || json_object_get(json, reference->key)) {
			count_user(reader, reference->target, reference->draws, -1);
		} else {
			ok = ok && prepend(reader, kin, reference->target, reference->key, reference->draws);
		}
	}
	shared_unref(old);
	return ok;
}

bool references_begin(struct reader *reader, const struct place *place, json_t *json, struct entry *user) {
	reader->scope.user = user;
	reader->scope.user_place = place;
	return !json_is_object(json) || release(reader, user, json);
}

void references_release_all(struct reader *reader, struct entry *user) {
	(void)release(reader, user, NULL);
}

struct entry *name_refer(
	struct reader *reader, const struct place *place, enum entry_kind kind, const json_t *name, bool draws) {
	struct entry *target = name_look_up(reader, place, kind, name);
	// What a file's own resources use is nobody else's to remove.
	if (!target || !reader->scope.user || (reader->scope.resources && kind > ENTRY_NODE)) {
		return target;
	}
	while (place->parent && place->parent != reader->scope.user_place) {
		place = place->parent;
	}
	count_user(reader, target, draws, 1);
	return prepend(reader, lineage_write(reader, reader->scope.user), target, place->key, draws) &&
			feedback_note(reader, target)
		? target
		: NULL;
}

struct phrase entry_phrase(const struct entry *entry) {
	struct phrase phrase;
	if (entry_shown_id(entry)) {
		snprintf(phrase.text, sizeof(phrase.text), "the %s %.100s", entry_noun(entry->kind),
			quote(entry->id).text);
	} else {
		snprintf(phrase.text, sizeof(phrase.text), "%s", entry_table(entry)->noun);
	}
	return phrase;
}

static bool names_target(
	struct reader *reader, const struct place *place, struct entry *user, struct entry *target) {
	const struct reference *reference = lineage_read(reader, user)->references;
	while (reference && reference->target != target) {
		reference = reference->next;
	}
	if (reference) {
		reader_report(reader, place, SCENE_ERROR_IN_USE, "%s is in use, as the \"%s\" of %s",
			entry_phrase(target).text, reference->key, entry_phrase(user).text);
	}
	return reference;
}

// The user is searched for only now, so that nothing needs a list of its users.
static void blame_user(struct reader *reader, const struct place *place, struct entry *entry) {
	reader_report(reader, place, SCENE_ERROR_IN_USE, "%s is in use", entry_phrase(entry).text);
	struct array all = { 0 };
	bool ok = true;
	pthread_mutex_lock(&reader->lineage->scene->lock);
	const struct names *tables[] = { reader->scope.born, reader->scope.settled };
	for (size_t i = 0; i < LENGTH(tables); i++) {
		FOR_EACH_ENTRY(user, tables[i]) {
			ok = ok && (!user->kin.references || reader_add_pointer(reader, &all, user));
		}
	}
	pthread_mutex_unlock(&reader->lineage->scene->lock);
	for (size_t i = 0; ok && i < all.count; i++) {
		ok = !names_target(reader, place, ((struct entry **)all.items)[i], entry);
	}
	array_finish(&all);
}

bool references_check_none(struct reader *reader, const struct place *place, const struct array *gone) {
	for (size_t i = 0; i < gone->count; i++) {
		struct entry *entry = ((struct entry **)gone->items)[i];
		if (lineage_add_users(reader, entry, 0) > 0) {
			blame_user(reader, place, entry);
			return false;
		}
	}
	return true;
}
