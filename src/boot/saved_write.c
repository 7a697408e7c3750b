#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "boot/saved.h"

// Writers take turns, so one name will do, and each clears away what an interrupted one left.
static const char draft_name[] = ".draft";

static bool fail(const char *folder, struct error *error) {
	return error_set(error, "cannot change the boot scene in %s: %s%s", folder, strerror(errno),
		errno == EACCES ? "; join the folder's group, and log in again" : "");
}

static bool lock_folder(struct saved_draft *draft, const char *folder) {
	*draft = (struct saved_draft){ folder, open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC), NULL };
	return draft->folder_fd >= 0 && flock(draft->folder_fd, LOCK_EX) == 0 &&
		(unlinkat(draft->folder_fd, draft_name, 0) == 0 || errno == ENOENT);
}

static bool make_folder(const char *folder) {
	if (mkdir(folder, ACCESSPERMS) < 0) {
		return errno == EEXIST;
	}
	char *above = g_build_filename(folder, "..", NULL);
	int fd = open(above, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	g_free(above);
	return fd >= 0 && (fsync(fd) | close(fd)) == 0;
}

bool saved_draft_init(struct saved_draft *draft, const char *folder, struct error *error) {
	*draft = (struct saved_draft){ .folder_fd = -1 };
	struct stat status;
	if (!make_folder(folder) || !lock_folder(draft, folder) || fstat(draft->folder_fd, &status) < 0) {
		return fail(folder, error);
	}
	int fd = openat(draft->folder_fd, draft_name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR);
	draft->file = fd < 0 ? NULL : fdopen(fd, "w");
	if (!draft->file) {
		return fail(folder, error);
	}
	// The daemon must be able to read it, whatever the umask. This fails on FAT, which has no modes.
	const mode_t readers = status.st_mode & S_ISGID ? S_IRGRP : S_IRGRP | S_IROTH;
	fchmod(fd, S_IRUSR | S_IWUSR | (status.st_mode & readers));
	return fputs(SAVED_FORMAT, draft->file) >= 0 || fail(folder, error);
}

static bool write_line(FILE *file, const json_t *value) {
	return json_dumpf(value, file, JSON_COMPACT) == 0 && fputc('\n', file) != EOF;
}

bool saved_draft_add(struct saved_draft *draft, const struct scene_source *source, struct error *error) {
	const struct scene_bytes *bytes = &source->bytes;
	json_t *heading = json_pack("{s:s, s:I}", "name", source->name, "size", (json_int_t)bytes->size);
	bool ok = (write_line(draft->file, heading) &&
				  fwrite(bytes->data, 1, bytes->size, draft->file) == bytes->size) ||
		fail(draft->folder, error);
	json_decref(heading);
	return ok;
}

// A layer's name may be any text, of any length, so only a plain one is used as it is.
static void name_file(const char *layer, char name[NAME_MAX + 1]) {
	size_t plain = strspn(layer, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_");
	char *digest = layer[plain] || plain > NAME_MAX / 2
		? g_compute_checksum_for_string(G_CHECKSUM_SHA256, layer, -1)
		: NULL;
	snprintf(name, NAME_MAX + 1, "%s" SAVED_SUFFIX, digest ?: layer);
	g_free(digest);
}

bool saved_draft_commit(struct saved_draft *draft, const json_t *params, struct error *error) {
	char name[NAME_MAX + 1];
	name_file(json_string_value(json_object_get(params, "layer")) ?: "main", name);
	return (write_line(draft->file, params) && fflush(draft->file) == 0 && fsync(fileno(draft->file)) == 0 &&
			   renameat(draft->folder_fd, draft_name, draft->folder_fd, name) == 0 &&
			   fsync(draft->folder_fd) == 0) ||
		fail(draft->folder, error);
}

void saved_draft_finish(struct saved_draft *draft) {
	if (draft->file) {
		fclose(draft->file);
		unlinkat(draft->folder_fd, draft_name, 0);
	}
	if (draft->folder_fd >= 0) {
		close(draft->folder_fd);
	}
}

static void remove_file(void *cause, const char *path) {
	if (unlink(path) < 0) {
		*(int *)cause = errno;
	}
}

static bool remove_locked(const struct saved_draft *lock, const char *layer, struct error *error) {
	int cause = 0;
	if (layer) {
		char name[NAME_MAX + 1];
		name_file(layer, name);
		cause = unlinkat(lock->folder_fd, name, 0) < 0 && errno != ENOENT ? errno : 0;
	} else if (!saved_visit(lock->folder, remove_file, &cause, error)) {
		return false;
	}
	errno = cause;
	return (!cause && fsync(lock->folder_fd) == 0) || fail(lock->folder, error);
}

bool saved_remove(const char *folder, const char *layer, struct error *error) {
	struct saved_draft lock;
	bool ok = lock_folder(&lock, folder) ? remove_locked(&lock, layer, error)
										 : errno == ENOENT || fail(folder, error);
	saved_draft_finish(&lock);
	return ok;
}
