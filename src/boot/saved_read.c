#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "boot/saved.h"

static int is_saved(const struct dirent *entry) {
	return fnmatch("*" SAVED_SUFFIX, entry->d_name, FNM_PERIOD) == 0;
}

static int compare_main_first(const struct dirent **left, const struct dirent **right) {
	int lead = (strcmp((*right)->d_name, SAVED_MAIN) == 0) - (strcmp((*left)->d_name, SAVED_MAIN) == 0);
	return lead ?: strcmp((*left)->d_name, (*right)->d_name);
}

bool saved_visit(const char *folder, saved_visitor *visit, void *context, struct error *error) {
	struct dirent **entries;
	int count = scandir(folder, &entries, is_saved, compare_main_first);
	if (count < 0) {
		return errno == ENOENT || error_set(error, "cannot read %s: %s", folder, strerror(errno));
	}
	for (int i = 0; i < count; i++) {
		char path[PATH_MAX + NAME_MAX + 1];
		snprintf(path, sizeof(path), "%s/%s", folder, entries[i]->d_name);
		visit(context, path);
		free(entries[i]);
	}
	free((void *)entries);
	return true;
}

static bool read_source(
	FILE *file, off_t file_size, const json_t *heading, struct blob_set *blobs, struct error *error) {
	const char *name = json_string_value(json_object_get(heading, "name"));
	json_int_t size = json_integer_value(json_object_get(heading, "size"));
	if (!name || size < 0 || size > file_size - ftello(file) || (uint64_t)size > BLOB_MAX_SIZE ||
		blob_set_find(blobs, name)) {
		return false;
	}
	struct blob *blob = blob_create(name, (size_t)size, -1);
	if (!blob || !blob_set_add(blobs, blob)) {
		blob_destroy(blob);
		return error_set(error, "out of memory");
	}
	return fread(blob->bytes, 1, blob->size, file) == blob->size;
}

static json_t *read_entries(FILE *file, off_t size, struct blob_set *blobs, struct error *error) {
	char format[sizeof(SAVED_FORMAT)];
	error_set(error, "it is damaged");
	bool ok = fgets(format, sizeof(format), file) && strcmp(format, SAVED_FORMAT) == 0;
	while (ok) {
		json_t *entry = json_loadf(file, JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES, NULL);
		ok = entry && fgetc(file) == '\n';
		if (ok && json_object_get(entry, "scene")) {
			return entry;
		}
		ok = ok && read_source(file, size, entry, blobs, error);
		json_decref(entry);
	}
	return NULL;
}

// Clients may write in the folder, so a link there must not lead the daemon to a file that they cannot read.
json_t *saved_read(const char *path, struct blob_set *blobs, struct error *error) {
	struct stat status;
	if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
		error_set(error, "%s: it is not a regular file", path);
		return NULL;
	}
	int fd = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
	FILE *file = fd >= 0 && fstat(fd, &status) == 0 ? fdopen(fd, "r") : NULL;
	if (!file) {
		error_set(error, "%s: %s", path, strerror(errno));
		if (fd >= 0) {
			close(fd);
		}
		return NULL;
	}
	json_t *params = read_entries(file, status.st_size, blobs, error);
	fclose(file);
	if (!params) {
		error_set(error, "%s: %s", path, error->message);
	}
	return params;
}
