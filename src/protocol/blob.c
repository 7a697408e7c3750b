#include "protocol/blob.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include "base/memory.h"
#include "base/util.h"

struct blob *blob_create(const char *name, size_t size, int memfd) {
	size_t name_size = strlen(name) + 1;
	struct blob *blob = malloc(sizeof(*blob) + name_size);
	if (!blob) {
		return NULL;
	}
	*blob = (struct blob){
		.name = memcpy(blob + 1, name, name_size), .size = size, .mapped = memfd >= 0 && size
	};
	blob->bytes = blob->mapped ? memory_map(memfd, size, MAP_PRIVATE) : malloc(MAX(size, 1));
	if (!blob->bytes) {
		free(blob);
		return NULL;
	}
	return blob;
}

void blob_destroy(struct blob *blob) {
	if (!blob) {
		return;
	}
	if (blob->mapped) {
		memory_unmap(blob->bytes, blob->size);
	} else {
		free(blob->bytes);
	}
	free(blob);
}

bool blob_measure_memfd(int fd, bool may_change, uint64_t *size, struct error *error) {
	const int required = F_SEAL_SHRINK | (may_change ? 0 : F_SEAL_WRITE);
	int seals = fcntl(fd, F_GET_SEALS);
	if (seals < 0 || (seals & required) != required) {
		return error_set(
			error, "expected a memfd sealed with %sF_SEAL_SHRINK", may_change ? "" : "F_SEAL_WRITE and ");
	}
	// Reading a hole in a file of huge pages raises SIGBUS when there are none left.
	struct statfs system;
	struct stat file;
	if (fstatfs(fd, &system) < 0 || system.f_type != TMPFS_MAGIC || fstat(fd, &file) < 0) {
		return error_set(error, "expected a memfd without MFD_HUGETLB");
	}
	*size = (uint64_t)file.st_size;
	return true;
}

static int compare_names(const void *left, const void *right) {
	return strcmp(((const struct blob *)left)->name, ((const struct blob *)right)->name);
}

static void destroy_item(void *blob) {
	blob_destroy(blob);
}

void blob_set_finish(struct blob_set *set) {
	tdestroy(set->tree, destroy_item);
	*set = (struct blob_set){ 0 };
}

struct blob *blob_set_find(const struct blob_set *set, const char *name) {
	struct blob **found = tfind(&(struct blob){ .name = name }, &set->tree, compare_names);
	return found ? *found : NULL;
}

bool blob_set_add(struct blob_set *set, struct blob *blob) {
	if (!tsearch(blob, &set->tree, compare_names)) {
		return false;
	}
	set->count++;
	set->bytes += blob->size;
	return true;
}

void blob_set_remove(struct blob_set *set, struct blob *blob) {
	tdelete(blob, &set->tree, compare_names);
	set->count--;
	set->bytes -= blob->size;
}

void blob_set_swap(struct blob_set *set, struct blob *inside, struct blob *outside) {
	set->bytes = set->bytes - inside->size + outside->size;
	struct blob old = *inside;
	*inside = (struct blob){ inside->name, outside->bytes, outside->size, outside->mapped, inside->request };
	*outside = (struct blob){ outside->name, old.bytes, old.size, old.mapped, outside->request };
}
