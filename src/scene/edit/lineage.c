#include "scene/edit/lineage.h"

#include <stdlib.h>

#include "scene/edit/bulk.h"
#include "scene/edit/transaction.h"

// An era lasts while any transaction that began in it, or before it, does.
struct era {
	struct shared shared;
	struct era *next;
	struct entry *removed; // by the commit that ended it, through next_named
};

struct visit {
	struct entry *entry;
	struct kin kin;
	uint32_t version;
	int32_t users; // added; any number of transactions may do that at once
	bool is_read, is_written;
	struct layer *removed_from; // or NULL
};

static void era_destroy(void *object) {
	// A loop, since a slow transaction may have held any number of them.
	for (struct era *era = object, *next; era; era = next) {
		for (struct entry *entry = era->removed, *other; entry; entry = other) {
			other = entry->next_named;
			shared_unref(entry);
		}
		next = era->next && atomic_fetch_sub(&era->next->shared.others, 1) == 0 ? era->next : NULL;
		free(era);
	}
}

struct era *era_create(void) {
	struct era *era = calloc(1, sizeof(*era));
	if (era) {
		era->shared.destroy = era_destroy;
	}
	return era;
}

void lineage_begin(struct lineage *lineage, struct scene *scene) {
	pthread_mutex_lock(&scene->lock);
	*lineage =
		(struct lineage){ .scene = scene, .era = shared_ref(scene->era), .reshapings = scene->reshapings };
	pthread_mutex_unlock(&scene->lock);
}

void lineage_finish(struct lineage *lineage) {
	FOR_EACH_RECORD(struct visit, visit, &lineage->visits) {
		shared_unref(visit->kin.references);
	}
	FOR_EACH_RECORD(struct growth, growth, &lineage->growths) {
		names_finish(&growth->born);
	}
	address_map_finish(&lineage->visits);
	address_map_finish(&lineage->growths);
	shared_unref(lineage->empty.references);
	shared_unref(lineage->next_era);
	shared_unref(lineage->era);
	*lineage = (struct lineage){ 0 };
}

// Committing

static bool are_visits_current(const struct lineage *lineage) {
	FOR_EACH_RECORD(struct visit, visit, &lineage->visits) {
		const struct entry *entry = visit->entry;
		if (entry->is_removed || (visit->is_read && visit->version != entry->version)) {
			return false;
		}
	}
	return true;
}

static bool has_room(const struct lineage *lineage, const struct growth *growth) {
	FOR_EACH_ENTRY(entry, &growth->born) {
		const struct entry *rival = names_find(&growth->layer->names, entry->kind, entry->id, NULL);
		const struct visit *visit = rival ? address_map_find(&lineage->visits, rival) : NULL;
		if (rival && !(visit && visit->removed_from)) {
			return false;
		}
	}
	return bulk_fits(bulk_add(growth->layer->bulk, growth->bulk, 1));
}

bool lineage_is_current(const struct lineage *lineage) {
	FOR_EACH_RECORD(struct visit, visit, &lineage->visits) {
		if (visit->removed_from && visit->entry->users + visit->users > 0) {
			return false;
		}
	}
	FOR_EACH_RECORD(struct growth, growth, &lineage->growths) {
		if (!has_room(lineage, growth)) {
			return false;
		}
	}
	return are_visits_current(lineage);
}

static void bury(struct scene *scene, struct layer *layer, struct entry *entry) {
	names_remove(&layer->names, entry);
	entry->is_removed = true;
	entry->next_named = scene->era->removed;
	scene->era->removed = entry;
}

void lineage_commit(struct lineage *lineage) {
	struct scene *scene = lineage->scene;
	bool reshapes = lineage->growths.records.count > 0;
	FOR_EACH_RECORD(struct growth, growth, &lineage->growths) {
		names_settle(&growth->born);
		names_move_all(&growth->born, &growth->layer->names);
		growth->layer->bulk = bulk_add(growth->layer->bulk, growth->bulk, 1);
	}
	FOR_EACH_RECORD(struct visit, visit, &lineage->visits) {
		struct entry *entry = visit->entry;
		reshapes |= visit->is_written || visit->users || visit->removed_from;
		entry->users += visit->users;
		if (visit->is_written) {
			const struct kin old = entry->kin;
			entry->kin = visit->kin;
			visit->kin = old;
			entry->version++;
		}
		if (visit->removed_from) {
			bury(scene, visit->removed_from, entry);
		}
	}
	if (lineage->next_era) {
		struct era *ended = scene->era;
		ended->next = shared_ref(lineage->next_era);
		scene->era = lineage->next_era;
		lineage->next_era = ended; // the reference that the scene had
	}
	scene->reshapings += reshapes;
}

// Preparing

bool lineage_proceed(struct reader *reader) {
	const struct lineage *lineage = reader->lineage;
	return (!lineage->lacks_memory || reader_out_of_memory(reader)) && !lineage->is_stale;
}

static void *find_or_add(struct lineage *lineage, struct address_map *map, const void *address, size_t size) {
	if (lineage->is_stale || lineage->lacks_memory) {
		return NULL;
	}
	void *record = address_map_find(map, address) ?: address_map_add(map, address, size);
	lineage->lacks_memory = !record;
	return record;
}

struct growth *lineage_growth(struct reader *reader) {
	return find_or_add(reader->lineage, &reader->lineage->growths, reader->layer, sizeof(struct growth));
}

static struct visit *find_visit(struct lineage *lineage, const struct entry *entry) {
	return find_or_add(lineage, &lineage->visits, entry, sizeof(struct visit));
}

// Kins of different times could form a ring, so all that was read before has to be still true.
static void copy_kin(struct lineage *lineage, struct visit *visit) {
	pthread_mutex_lock(&lineage->scene->lock);
	visit->kin = visit->entry->kin;
	visit->version = visit->entry->version;
	visit->is_read = true;
	shared_ref(visit->kin.references);
	if (lineage->reshapings != lineage->scene->reshapings) {
		lineage->reshapings = lineage->scene->reshapings;
		lineage->is_stale = !are_visits_current(lineage);
	}
	pthread_mutex_unlock(&lineage->scene->lock);
}

static struct kin *open_kin(struct lineage *lineage, struct entry *entry, bool writes) {
	struct visit *visit = entry && entry->is_settled ? find_visit(lineage, entry) : NULL;
	if (visit && !visit->is_read) {
		copy_kin(lineage, visit);
	}
	if (!entry || lineage->is_stale || lineage->lacks_memory) {
		shared_unref(lineage->empty.references);
		lineage->empty = (struct kin){ 0 };
		return &lineage->empty;
	}
	if (!visit) {
		return &entry->kin;
	}
	visit->is_written |= writes;
	return &visit->kin;
}

const struct kin *lineage_read(struct reader *reader, struct entry *entry) {
	return open_kin(reader->lineage, entry, false);
}

struct kin *lineage_write(struct reader *reader, struct entry *entry) {
	return open_kin(reader->lineage, entry, true);
}

void lineage_link(struct reader *reader, struct entry *entry, struct entry *parent, struct entry *before) {
	struct kin *family = lineage_write(reader, parent);
	struct entry **backward = before ? &lineage_write(reader, before)->previous : &family->last_child;
	struct entry *previous = *backward;
	*backward = entry;
	family->own_children += !entry->is_imported;
	*(previous ? &lineage_write(reader, previous)->next : &family->first_child) = entry;
	struct kin *kin = lineage_write(reader, entry);
	kin->parent = parent;
	kin->previous = previous;
	kin->next = before;
}

void lineage_unlink(struct reader *reader, struct entry *entry) {
	const struct kin kin = *lineage_read(reader, entry);
	struct kin *family = lineage_write(reader, kin.parent);
	family->own_children -= !entry->is_imported;
	*(kin.previous ? &lineage_write(reader, kin.previous)->next : &family->first_child) = kin.next;
	*(kin.next ? &lineage_write(reader, kin.next)->previous : &family->last_child) = kin.previous;
}

struct entry *lineage_next(struct reader *reader, struct entry *entry, const struct entry *top) {
	const struct kin *kin = lineage_read(reader, entry);
	if (kin->first_child) {
		return kin->first_child;
	}
	while (entry && entry != top && !kin->next) {
		entry = kin->parent;
		kin = lineage_read(reader, entry);
	}
	return entry == top ? NULL : kin->next;
}

bool lineage_is_within(struct reader *reader, struct entry *entry, const struct entry *top) {
	while (entry && entry != top) {
		entry = lineage_read(reader, entry)->parent;
	}
	return entry;
}

bool lineage_hold(struct reader *reader, struct entry *entry) {
	struct lineage *lineage = reader->lineage;
	const struct visit *visit =
		entry->is_settled ? find_visit(lineage, entry) : address_map_find(&lineage->visits, entry);
	return !visit || !visit->removed_from;
}

int32_t lineage_add_users(struct reader *reader, struct entry *entry, int32_t count) {
	if (!entry->is_settled) {
		return entry->users += count;
	}
	struct visit *visit = find_visit(reader->lineage, entry);
	if (!visit) {
		return 0;
	}
	visit->users += count;
	pthread_mutex_lock(&reader->lineage->scene->lock);
	int32_t users = entry->users + visit->users;
	pthread_mutex_unlock(&reader->lineage->scene->lock);
	return users;
}

void lineage_remove(struct reader *reader, struct entry *entry) {
	struct lineage *lineage = reader->lineage;
	struct visit *visit = find_visit(lineage, entry);
	if (visit) {
		visit->removed_from = reader->layer;
		lineage->next_era = lineage->next_era ?: era_create();
		lineage->lacks_memory = !lineage->next_era;
	}
}
