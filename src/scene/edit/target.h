// A layer that a transaction uses: what it builds on, and what it makes of it.
#pragma once

#include "scene/rack.h"

struct target {
	const char *name;
	struct layer *base; // the committed one, if the transaction builds on it
	struct layer *latest; // borrowed, from base or from an operation; NULL once removed
	struct layer *replaced; // once committed
	bool needs_none; // it builds on there being no such layer
	bool starts_afresh; // the committed one is removed, with its settings and its place
	struct layer_settings settings;
	unsigned named; // a bit for each of the settings' properties that counts
	double crossfade;
};

struct scene_transaction;
struct operation;

// Gives NULL with the reader's error set.
const char *target_name(struct reader *reader, const json_t *params);
// Gives a reference to the committed layer, or NULL with the reader's error set.
struct layer *target_look_up(struct scene *scene, struct reader *reader, const char *name);

// Finds or adds the operation's target. Unless the method may make a layer, it has one.
struct target *target_find(
	struct scene_transaction *transaction, struct reader *reader, const json_t *params, bool may_make);

// These prepare their methods.
bool target_set_scene(struct reader *reader, struct target *target, struct operation *operation);
bool target_set(struct reader *reader, struct target *target, struct operation *operation);
void target_remove(struct target *target);

// The caller of these holds the scene's lock.
bool targets_are_current(struct scene_transaction *transaction);
void targets_commit(struct scene_transaction *transaction);
