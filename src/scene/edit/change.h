// One checked step of an update, on its way to a tree.
#pragma once

#include "scene/reading/property.h"
#include "scene/tree.h"

enum change_kind {
	CHANGE_NODE, // sets a property, which ends its animation; once applied, it holds the old value
	CHANGE_ELEMENT, // likewise
	CHANGE_ANIMATION, // starts one from the present value, or ends one; with no property, ends all
	CHANGE_MATERIAL,
	CHANGE_MESH,
	CHANGE_TEXTURE,
	// These are for an entry.
	CHANGE_ADD,
	CHANGE_REMOVE,
	CHANGE_MOVE,
	CHANGE_SPELLING,

	CHANGE_PACKED, // its value holds a reference
};

struct change {
	enum change_kind kind;
	// What it is for: one of these.
	struct element *element;
	struct node *node;
	struct material *material;
	struct resource *resource;
	struct entry *entry;
	bool is_unset; // the element goes back to inheriting the property
	struct tree *tree;
	const struct property *property;
	union {
		union value value;
		struct animation *animation; // owned, until it is applied
		struct spelling *spelling; // owned
		struct {
			struct entry *parent, *before;
		} link;
	};
};

void change_apply(struct change *change, uint64_t time_ns);
void change_finish(struct change *change);

// Does to a node's animations what a change of it calls for. It comes before the new value is stored.
void animations_change(struct animation **list, void *node, struct change *change, int64_t time_ns);
// The same in two steps. The first returns what is to start, if anything.
struct animation *animations_admit(
	struct animation **list, void *node, struct change *change, int64_t time_ns);
void animation_start(struct animation **list, const void *node, struct animation *animation,
	struct tree *tree, int64_t time_ns);
// Puts off the node's expiry, and shows it again. Returns whether it has one.
bool animations_refresh(struct animation *list, void *node, struct tree *tree, int64_t time_ns);
// Ends the animation of a property, leaving the value that it has at `time_ns`. NULL empties the list.
void animations_end(struct animation **list, void *node, const struct property *property, int64_t time_ns);
// Leaves their tree's list alone, for that may be gone.
void animations_free(struct animation *list);

// With all its defaults. Returns NULL when out of memory.
struct element *element_create(enum element_type type);
void element_destroy(struct element *element);
// Swaps the change's value with the element's, and tells nobody.
void element_store(struct change *change);
void element_change(struct change *change, int64_t time_ns);
// Puts off the expiry of an element, which may be NULL, and of all around it.
void element_refresh(struct tree *tree, struct element *element, int64_t time_ns);
// For one whose list of animations has changed.
void element_list_if_animated(struct tree *tree, struct element *element);
bool element_inherits(const struct property *property);
void element_touch(struct tree *tree, struct element *element, unsigned touches);

void node_change(struct change *change, int64_t time_ns);
// Has the node's view drawn again. `is_restructured` says that nodes were linked or unlinked there.
void node_touch(struct tree *tree, const struct node *node, bool is_restructured);
void material_change(struct change *change, int64_t time_ns);
void resource_change(struct change *change);

// Brings what the tree derives up to date, after a run of changes.
void tree_settle(struct tree *tree);
