#include "protocol/assets.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "scene/resolver.h"

enum { OUTSIDE = -1, BAD_LINK = -2 }; // causes, beside those of errno

// Both are canonical.
struct walk {
	char folder[PATH_MAX];
	char path[PATH_MAX];
};

// Returns what follows the folder in the path, or NULL if that is elsewhere.
static char *path_inside(struct walk *walk) {
	size_t size = strcmp(walk->folder, "/") == 0 ? 0 : strlen(walk->folder);
	char *rest = walk->path + size;
	return strncmp(walk->path, walk->folder, size) == 0 && (*rest == '/' || !*rest) ? rest : NULL;
}

// Returns 0 or a cause. Every link that fails does so alike, wherever it leads and whatever is there.
static int take_step(struct walk *walk, const char *step, size_t length) {
	char next[PATH_MAX];
	struct stat file;
	if (snprintf(next, sizeof(next), "%s/%.*s", walk->path, (int)length, step) >= PATH_MAX) {
		return ENAMETOOLONG;
	}
	if (lstat(next, &file) < 0) {
		return errno;
	}
	if (realpath(next, walk->path) && path_inside(walk)) {
		return 0;
	}
	return S_ISLNK(file.st_mode) ? BAD_LINK : OUTSIDE;
}

// One step at a time, since a path that left the folder and came back would tell what it passed.
// `respelled` is NULL, or `src` itself.
static int follow(struct walk *walk, const char *folder, const char *src, char *respelled) {
	if (*src == '/') {
		return OUTSIDE;
	}
	if (strlen(src) >= PATH_MAX) {
		return ENAMETOOLONG;
	}
	if (!realpath(folder, walk->folder)) {
		return errno;
	}
	memcpy(walk->path, walk->folder, strlen(walk->folder) + 1);
	int cause = 0;
	for (size_t start = 0; src[start] && !cause; start += strspn(src + start, "/")) {
		size_t length = strcspn(src + start, "/");
		if (respelled) {
			respell_step(walk->path, respelled + start, length);
		}
		cause = take_step(walk, src + start, length);
		start += length;
	}
	return cause;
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

bool asset_open(const char *folder, const char *src, const char *missing, int *fd, struct error *error) {
	struct walk walk;
	const int cause = follow(&walk, folder, src, NULL);
	if (cause == OUTSIDE || cause == BAD_LINK) {
		return error_set(
			error, "it is outside the asset folder%s", cause == BAD_LINK ? ", or a broken link" : "");
	}
	if (cause) {
		return cause == ENOENT ? error_set(error, "%s in %s", missing, folder)
							   : error_set(error, "%s", strerror(cause));
	}
	// Merely opening a device can set it going.
	struct stat file;
	if (lstat(walk.path, &file) == 0 && !S_ISREG(file.st_mode)) {
		return error_set(error, "it is not a regular file");
	}
	*fd = open_without_links(walk.folder, path_inside(&walk));
	return *fd >= 0 || error_set(error, "%s", strerror(errno));
}

void asset_respell(const char *folder, char *src) {
	struct walk walk;
	follow(&walk, folder, src, src);
}
