#include "base/program.h"

#include <libgen.h>
#include <stdio.h>
#include <unistd.h>

bool program_locate(const char *program, char path[PATH_MAX], struct error *error) {
	char self[PATH_MAX] = { 0 };
	if (readlink("/proc/self/exe", self, sizeof(self) - 1) < 0) {
		return error_set(error, "cannot find %s: /proc/self/exe: %m", program);
	}
	snprintf(path, PATH_MAX, "%s/%s", dirname(self), program);
	return true;
}
