// The entries of a scene as one transaction sees them: what is committed, with its own edits on top.
//
// It copies each kin that it reads, and its commit checks that none has changed since. Entries that no other
// thread can see yet are written in place. If memory runs out, or what was read proves to be out of date,
// every kin reads as empty from then on, which ends any walk, and lineage_proceed() fails.
#pragma once

#include "scene/edit/address_map.h"
#include "scene/edit/names.h"
#include "scene/reading/reader.h"

// What a transaction adds to one layer.
struct growth {
	struct layer *layer;
	struct names born;
	struct bulk bulk;
	bool needs_survey; // the bulk is unknown
};

struct lineage {
	struct scene *scene;
	struct era *era; // keeps alive whatever is removed from now on
	struct era *next_era; // made ready for the commit, if the transaction removes anything
	struct address_map visits, growths;
	uint64_t reshapings; // the scene's count, when the visits were last found current
	bool is_stale, lacks_memory;
	struct kin empty;
};

// The time between two commits that remove entries.
struct era *era_create(void);

void lineage_begin(struct lineage *lineage, struct scene *scene);
void lineage_finish(struct lineage *lineage);
// The caller of these two holds the scene's lock.
bool lineage_is_current(const struct lineage *lineage);
void lineage_commit(struct lineage *lineage);

bool lineage_proceed(struct reader *reader);
// Of the reader's layer. Returns NULL when out of memory.
struct growth *lineage_growth(struct reader *reader);

// Both last as long as the preparation.
const struct kin *lineage_read(struct reader *reader, struct entry *entry);
struct kin *lineage_write(struct reader *reader, struct entry *entry);

// `before` is a child of the parent, or NULL for the end.
void lineage_link(struct reader *reader, struct entry *entry, struct entry *parent, struct entry *before);
void lineage_unlink(struct reader *reader, struct entry *entry);
// Goes through `top` and all below it in document order, and gives NULL after the last.
struct entry *lineage_next(struct reader *reader, struct entry *entry, const struct entry *top);

// Whether it is `top`, or below it.
bool lineage_is_within(struct reader *reader, struct entry *entry, const struct entry *top);

#define FOR_EACH_BELOW(entry, reader, top) \
	for (struct entry *entry = (top); entry; entry = lineage_next(reader, entry, top))

// Makes the commit depend on the entry's being there. Returns false if it is not.
bool lineage_hold(struct reader *reader, struct entry *entry);
// Returns how many references to it there then are.
int32_t lineage_add_users(struct reader *reader, struct entry *entry, int32_t count);
// Takes it out of the reader's layer.
void lineage_remove(struct reader *reader, struct entry *entry);
