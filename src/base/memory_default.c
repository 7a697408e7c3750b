// Finds how much memory the machine and the control groups leave to this process.
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/util.h"

// A file that is missing, or says "max", sets no limit.
static uint64_t read_limit(const char *root, const char *group, const char *name) {
	char path[2 * PATH_MAX], text[32];
	snprintf(path, sizeof(path), "%s%s/%s", root, group, name);
	FILE *file = fopen(path, "re");
	if (!file) {
		return UINT64_MAX;
	}
	uint64_t bytes = fgets(text, sizeof(text), file) ? strtoull(text, NULL, 10) : 0;
	fclose(file);
	return bytes ?: UINT64_MAX;
}

// Of a group and those above it.
static uint64_t least_limit(const char *root, char *group, const char *name) {
	uint64_t least = read_limit(root, group, name);
	for (char *slash; (slash = strrchr(group, '/'));) {
		*slash = '\0';
		uint64_t above = read_limit(root, group, name);
		least = MIN(least, above);
	}
	return least;
}

// A line of /proc/self/cgroup is "0::PATH" in the second version of control groups, or "N:memory:PATH".
static uint64_t limit_of_membership(char *line) {
	line[strcspn(line, "\n")] = '\0';
	if (strncmp(line, "0::", strlen("0::")) == 0) {
		return least_limit("/sys/fs/cgroup", line + strlen("0::"), "memory.max");
	}
	char *found = strstr(line, ":memory:");
	return found ? least_limit("/sys/fs/cgroup/memory", found + strlen(":memory:"), "memory.limit_in_bytes")
				 : UINT64_MAX;
}

uint64_t memory_default_limit(void) {
	uint64_t least = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)getpagesize();
	FILE *memberships = fopen("/proc/self/cgroup", "re");
	if (memberships) {
		for (char line[PATH_MAX]; fgets(line, sizeof(line), memberships);) {
			uint64_t bytes = limit_of_membership(line);
			least = MIN(least, bytes);
		}
		fclose(memberships);
	}
	return least / 4 * 3;
}
