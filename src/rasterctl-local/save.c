#include "rasterctl-local/save.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool write_and_close(FILE *file, const void *bytes, size_t size) {
	if (!file) {
		return false;
	}
	bool written = fwrite(bytes, 1, size, file) == size;
	return fclose(file) == 0 && written;
}

static bool write_aside_and_rename(const char *path, mode_t mode, const void *bytes, size_t size) {
	char copy[PATH_MAX];
	char aside[PATH_MAX];
	snprintf(copy, sizeof(copy), "%s", path);
	snprintf(aside, sizeof(aside), "%s/.rasterctl-XXXXXX", dirname(copy));
	int fd = mkostemp(aside, O_CLOEXEC);
	if (fd < 0) {
		return false;
	}
	fchmod(fd, mode); // may fail on FAT, which has no modes
	if (write_and_close(fdopen(fd, "w"), bytes, size) && rename(aside, path) == 0) {
		return true;
	}
	int cause = errno;
	unlink(aside);
	errno = cause;
	return false;
}

// Signals wait until it is done, so that Ctrl-C leaves no temporary file.
static bool replace(const char *path, mode_t mode, const void *bytes, size_t size) {
	sigset_t all;
	sigset_t before;
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	bool ok = write_aside_and_rename(path, mode, bytes, size);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return ok;
}

bool save_file(const char *path, const void *bytes, size_t size) {
	struct stat old;
	if (stat(path, &old) < 0) {
		mode_t mask = umask(0);
		umask(mask);
		return errno == ENOENT && replace(path, DEFFILEMODE & ~mask, bytes, size);
	}
	if (!S_ISREG(old.st_mode)) {
		return write_and_close(fopen(path, "we"), bytes, size);
	}
	char target[PATH_MAX];
	return access(path, W_OK) == 0 && realpath(path, target) &&
		replace(target, old.st_mode & ACCESSPERMS, bytes, size);
}
