// Keeps what `use`, `mask` and imported drawings bring into a layer free of cycles, and within limits.
//
// An edit counts only the nodes that it changes, unless those are drawn in other places too. Then, or if
// anything seems wrong, the whole layer is surveyed.
#pragma once

#include "scene/edit/lineage.h"
#include "scene/limits.h"

// Adds `more` so many times. The levels are left out.
struct bulk bulk_add(struct bulk bulk, struct bulk more, int32_t times);
bool bulk_fits(struct bulk bulk);

// Measures all below a root. `place` is that of an edit; without one, a fault is reported at its node.
bool bulk_survey(struct reader *reader, const struct place *place, struct entry *root, struct bulk *bulk);

// These go before and after a change to where a node of the reader's layer is, or to what it brings in.
void bulk_withdraw(struct reader *reader, struct entry *entry);
void bulk_deposit(struct reader *reader, struct entry *entry);
// And this after the last of those in an operation.
bool bulk_check(struct reader *reader, const struct place *place);

// The levels above a node, in its own dimension.
int bulk_depth(struct reader *reader, struct entry *entry);

// The place of a node in its document. It lies in `steps`.
enum { MAX_PLACE_STEPS = 2 * (SCENE_MAX_ELEMENT_DEPTH + SCENE_MAX_DEPTH) };
const struct place *entry_place(
	struct reader *reader, struct entry *entry, struct place steps[MAX_PLACE_STEPS]);
