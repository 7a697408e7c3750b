#include "rasterctl/watch.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "scene/file/file.h"

enum { LOOKS_PER_SEARCH = 5 };

struct version {
	int64_t inode, size, seconds, nanoseconds;
};

struct watched_file {
	char path[PATH_MAX];
	struct version version;
};

// Returns whether it has changed.
static bool refresh(struct watched_file *file) {
	struct stat status = { 0 };
	stat(file->path, &status);
	struct version old = file->version;
	file->version = (struct version){ (int64_t)status.st_ino, status.st_size, status.st_ctim.tv_sec,
		status.st_ctim.tv_nsec };
	return memcmp(&old, &file->version, sizeof(old)) != 0;
}

static bool add_file(struct watch *watch, const char *path) {
	struct watched_file *file = array_push(&watch->files, sizeof(*file));
	if (file) {
		*file = (struct watched_file){ 0 };
		snprintf(file->path, sizeof(file->path), "%s", path);
		refresh(file);
	}
	return file;
}

struct search {
	struct watch *watch;
	struct scene_file scene;
};

static bool add_source(void *context, const struct scene_source *source, struct error *error) {
	struct search *search = context;
	char path[PATH_MAX];
	return (scene_file_locate(&search->scene, source->path, path) && add_file(search->watch, path)) ||
		error_set(error, "cannot watch it");
}

void watch_reset(struct watch *watch) {
	watch->files.count = 0;
	watch->is_changing = false;
	watch->lacks_source = !add_file(watch, watch->path);
	struct search search = { .watch = watch };
	struct error ignored; // showing the file will tell of it
	if (scene_file_read(&search.scene, watch->path, &ignored)) {
		watch->lacks_source |= !scene_file_visit_sources(&search.scene, add_source, &search, &ignored);
		scene_file_finish(&search.scene);
	}
}

bool watch_look(struct watch *watch) {
	bool has_changed = false;
	for (size_t i = 0; i < watch->files.count; i++) {
		has_changed |= refresh((struct watched_file *)watch->files.items + i);
	}
	if (has_changed || watch->is_changing) {
		watch->is_changing = has_changed;
		return !has_changed;
	}
	if (watch->lacks_source && ++watch->looks % LOOKS_PER_SEARCH == 0) {
		size_t found = watch->files.count;
		watch_reset(watch);
		watch->is_changing = watch->files.count != found || !watch->lacks_source;
	}
	return false;
}
