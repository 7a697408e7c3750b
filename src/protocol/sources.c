#include "protocol/sources.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/util.h"
#include "protocol/streams.h"

enum { READ_SIZE = 4 << 20 };

// Judged by the text alone, so that the answer tells nothing of what is outside.
static bool climbs_out(const char *src) {
	int depth = 0;
	for (const char *part = src; *part && depth >= 0; part += strspn(part, "/")) {
		size_t size = strcspn(part, "/");
		bool only_dots = strspn(part, ".") == size;
		depth += only_dots && size <= 2 ? 1 - (int)size : 1;
		part += size;
	}
	return src[0] == '/' || depth < 0;
}

// Returns what follows the folder in a canonical path, or NULL if it is elsewhere.
static char *path_under(const char *folder, char *path) {
	size_t size = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
	bool under = strncmp(path, folder, size) == 0 && (path[size] == '/' || !path[size]);
	return under ? path + size : NULL;
}

// Follows no link, so that one put in place since the path was checked leads nowhere. openat2() would do
// all this, but systemd's RestrictSUIDSGID= takes it away.
static int open_without_links(const char *folder, char *path) {
	int fd = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
	char *rest;
	for (char *part = strtok_r(path, "/", &rest); part && fd >= 0; part = strtok_r(NULL, "/", &rest)) {
		int flags = *rest ? O_PATH | O_DIRECTORY : O_RDONLY | O_NONBLOCK | O_NOCTTY;
		int next = openat(fd, part, flags | O_NOFOLLOW | O_CLOEXEC);
		close(fd);
		fd = next;
	}
	return fd;
}

static bool open_asset(const struct sources *sources, const char *src, int *fd, struct error *error) {
	if (climbs_out(src)) {
		return error_set(error, "it is outside the asset folder");
	}
	char folder[PATH_MAX], joined[PATH_MAX], path[PATH_MAX];
	if (snprintf(joined, sizeof(joined), "%s/%s", sources->assets, src) >= PATH_MAX) {
		return error_set(error, "%s", strerror(ENAMETOOLONG));
	}
	if (!realpath(sources->assets, folder) || !realpath(joined, path)) {
		const char *missing = sources->blobs ? "no such blob, and no such file" : "no such file";
		return errno == ENOENT ? error_set(error, "%s in %s", missing, sources->assets)
							   : error_set(error, "%s", strerror(errno));
	}
	char *inside = path_under(folder, path);
	if (!inside) {
		return error_set(error, "it is outside the asset folder");
	}
	// Merely opening a device can set it going.
	struct stat file;
	if (stat(path, &file) == 0 && !S_ISREG(file.st_mode)) {
		return error_set(error, "it is not a regular file");
	}
	*fd = open_without_links(folder, inside);
	return *fd >= 0 || error_set(error, "%s", strerror(errno));
}

// A copy, since a mapped file that someone shortens raises SIGBUS.
static bool read_asset(int fd, const atomic_bool *cancel, struct scene_bytes *bytes, struct error *error) {
	struct stat file;
	if (fstat(fd, &file) < 0 || !S_ISREG(file.st_mode)) {
		return error_set(error, "it is not a regular file");
	}
	if ((uint64_t)file.st_size > BLOB_MAX_SIZE) {
		return error_set(error, "it is larger than the limit of %d GiB", (int)(BLOB_MAX_SIZE >> 30));
	}
	size_t size = (size_t)file.st_size;
	char *copy = malloc(MAX(size, 1));
	if (!copy) {
		return error_set(error, "out of memory");
	}
	for (size_t done = 0; done < size;) {
		ssize_t count = cancel && *cancel ? 0 : read(fd, copy + done, MIN(size - done, (size_t)READ_SIZE));
		if (count <= 0) {
			error_set(error, "%s", count < 0 ? strerror(errno) : "it was cut short while being read");
			free(copy);
			return false;
		}
		done += (size_t)count;
	}
	*bytes = (struct scene_bytes){ .data = copy, .size = size, .owner = copy };
	return true;
}

static bool open_source(void *context, const char *src, struct scene_bytes *bytes, struct error *error) {
	const struct sources *sources = context;
	struct video_frame *frame = sources->request ? streams_find_frame(sources->request, src) : NULL;
	if (frame) {
		*bytes = (struct scene_bytes){ .frame = frame };
		return true;
	}
	const struct blob *blob = sources->blobs ? blob_set_find(sources->blobs, src) : NULL;
	if (blob) {
		*bytes = (struct scene_bytes){ .data = blob->bytes, .size = blob->size };
		return true;
	}
	int fd = -1;
	if (!open_asset(sources, src, &fd, error)) {
		return false;
	}
	bool succeeded = read_asset(fd, sources->cancel, bytes, error);
	close(fd);
	return succeeded;
}

static void close_source(void *context, struct scene_bytes *bytes) {
	(void)context;
	free(bytes->owner);
}

static void respell_source(void *context, char *src) {
	if (!climbs_out(src)) {
		respell_in_folder(((const struct sources *)context)->assets, src);
	}
}

struct scene_resolver sources_resolver(struct sources *sources) {
	return (struct scene_resolver){ open_source, close_source, sources, respell_source };
}
