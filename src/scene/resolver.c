#include "scene/resolver.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

void respell_step(const char *folder, char *step, size_t length) {
	DIR *listing = opendir(folder);
	if (!listing) {
		return;
	}
	char found[NAME_MAX + 1] = "";
	for (const struct dirent *entry; (entry = readdir(listing));) {
		if (strlen(entry->d_name) == length && strncasecmp(entry->d_name, step, length) == 0 &&
			(!*found || memcmp(entry->d_name, step, length) == 0)) {
			memcpy(found, entry->d_name, length);
		}
	}
	closedir(listing);
	memcpy(step, found, strlen(found));
}

void respell_in_folder(const char *folder, char *src) {
	for (char *step = src; *step; step += strspn(step, "/")) {
		char path[PATH_MAX];
		size_t length = strcspn(step, "/");
		if (snprintf(path, sizeof(path), "%s/%.*s", folder, (int)(step - src), src) < (int)sizeof(path)) {
			respell_step(path, step, length);
		}
		step += length;
	}
}
