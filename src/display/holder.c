#include "display/holder.h"

#include <glob.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// By the link's text, since stat() could hang on someone's file on a dead server.
static bool leads_to(const char *link, const char *path) {
	char target[PATH_MAX] = "";
	return readlink(link, target, sizeof(target) - 1) > 0 && strcmp(target, path) == 0;
}

static void append_process(char holder[HOLDER_SIZE], long pid) {
	char path[48];
	char name[32] = "";
	snprintf(path, sizeof(path), "/proc/%ld/comm", pid);
	FILE *file = fopen(path, "re");
	if (!file) {
		return;
	}
	if (fgets(name, sizeof(name), file)) {
		size_t length = strlen(holder);
		snprintf(holder + length, HOLDER_SIZE - length, "%s%.*s (pid %ld)", length ? " or " : "",
			(int)strcspn(name, "\n"), name, pid);
	}
	fclose(file);
}

void holder_find(const char *card_path, char holder[HOLDER_SIZE]) {
	*holder = '\0';
	glob_t links = { 0 };
	glob("/proc/[0-9]*/fd/*", 0, NULL, &links);
	long last = 0;
	for (size_t i = 0; i < links.gl_pathc; i++) {
		long pid = strtol(links.gl_pathv[i] + strlen("/proc/"), NULL, 10);
		if (pid != last && pid != getpid() && leads_to(links.gl_pathv[i], card_path)) {
			append_process(holder, pid);
			last = pid;
		}
	}
	globfree(&links);
	if (!*holder) {
		snprintf(holder, HOLDER_SIZE, "another program");
	}
}
