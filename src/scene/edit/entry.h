// What transactions know of a node or a resource: its name, its place among the others, and who uses it.
//
// The node itself is the frame's to write, so a transaction that is being prepared cannot follow its links.
// It reads entries instead, through lineage.h.
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/shared.h"

// The first two share their names.
enum entry_kind {
	ENTRY_ELEMENT,
	ENTRY_NODE,
	ENTRY_MESH, // and the next two as in enum resource_kind
	ENTRY_TEXTURE,
	ENTRY_MATERIAL,
	ENTRY_BINDING,
};

// What a node comes to, once all that it brings in is expanded.
struct bulk {
	int32_t elements, nodes, views, lights;
	int32_t levels; // in its own dimension
};

// A list that is never changed, so that copies of a kin share it.
struct reference {
	struct shared shared;
	struct reference *next;
	struct entry *target;
	bool draws; // the target is drawn in its user's place too
	char key[]; // the user's property that names it
};

struct kin {
	struct entry *parent, *first_child, *last_child, *previous, *next;
	struct reference *references;
	struct bulk imported; // by an image, with its drawing, or by a mesh, with its instances
	uint32_t own_children; // all but the parts of its model
	uint32_t drawers; // references to it that draw it
};

struct entry {
	struct shared shared;
	union { // owned
		void *object;
		struct element *element;
		struct node *node;
	};
	struct entry *next_named; // in its table of names
	uint8_t kind;
	bool is_settled; // other threads may see it, so the scene's lock guards the next four
	bool is_removed;
	uint32_t version; // of its kin
	int32_t users; // references to it
	struct kin kin;
	bool is_blank; // a resource that has its name, and is yet to be read
	bool is_imported; // it came with the model above it
	bool has_left; // the frame's own, like the next: its removal has been delivered
	struct spelling *spellings;
	char id[]; // empty if it has none
};

static inline bool entry_is_node(const struct entry *entry) {
	return entry->kind <= ENTRY_NODE;
}

static inline struct element *entry_element(const struct entry *entry) {
	return entry && entry->kind == ENTRY_ELEMENT ? entry->element : NULL;
}

static inline struct node *entry_node(const struct entry *entry) {
	return entry && entry->kind == ENTRY_NODE ? entry->node : NULL;
}

// Takes over the object, even when it fails. Returns NULL for lack of memory, as a NULL object stands for.
// `id` may be NULL.
struct entry *entry_create(enum entry_kind kind, const char *id, void *object);
// Such as "node" or "mesh".
const char *entry_noun(enum entry_kind kind);

// These two are for nodes.
const struct property_table *entry_table(const struct entry *entry);
// Whether its children are 3D.
bool entry_holds_3d(const struct entry *entry);
