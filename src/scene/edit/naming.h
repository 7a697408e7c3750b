// Gives names to nodes and resources, looks them up, and counts who refers to them.
#pragma once

#include "scene/edit/lineage.h"
#include "scene/limits.h"

// Has the reader look names up in its layer, as far as the transaction has come, and add them there.
bool scope_enter_layer(struct reader *reader, bool adds);

// The id that a part of a model has in its layer. That of a model with no id is one that nobody is shown.
struct part_id {
	char text[2 * (SCENE_MAX_NAME_LENGTH + 1)];
};

struct part_id part_id(const struct entry *model, const char *part);

// Adds an entry to the reader's scope, unless its name is taken. `id` may be NULL.
// Takes over the object, even when it fails.
struct entry *name_define(
	struct reader *reader, const struct place *place, enum entry_kind kind, const char *id, void *object);

// Whether the scope may have one more resource of that kind.
bool name_check_room(struct reader *reader, const struct place *place, enum entry_kind kind);

// Returns NULL if there is none, which is no error.
struct entry *name_find(struct reader *reader, enum entry_kind kind, const char *id);
struct entry *name_look_up(
	struct reader *reader, const struct place *place, enum entry_kind kind, const json_t *name);
struct entry *name_look_up_text(
	struct reader *reader, const struct place *place, enum entry_kind kind, const char *id);

// Says whose properties are read next, and forgets what those that `json` names referred to.
// It is NULL for a new one.
// Returns false when out of memory.
bool references_begin(struct reader *reader, const struct place *place, json_t *json, struct entry *user);
// Looks up a name, somewhere in one of those properties. What it names stays while the property does.
struct entry *name_refer(
	struct reader *reader, const struct place *place, enum entry_kind kind, const json_t *name, bool draws);
void references_release_all(struct reader *reader, struct entry *user);

// Fails, naming a user, if anything refers to one of an array of entries that have been removed.
bool references_check_none(struct reader *reader, const struct place *place, const struct array *gone);
// NULL if it has none.
const char *entry_shown_id(const struct entry *entry);
// Such as `the node "gate"`, or `a rect`.
struct phrase entry_phrase(const struct entry *entry);
