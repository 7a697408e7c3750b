#include "protocol/sources.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/util.h"
#include "protocol/assets.h"
#include "protocol/methods/streams.h"

enum { READ_SIZE = 4 << 20 };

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
	const char *missing = sources->blobs ? "no such blob, and no such file" : "no such file";
	if (!asset_open(sources->assets, src, missing, &fd, error)) {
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
	asset_respell(((const struct sources *)context)->assets, src);
}

struct scene_resolver sources_resolver(struct sources *sources) {
	return (struct scene_resolver){ open_source, close_source, sources, respell_source };
}
