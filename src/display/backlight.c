#include "display/backlight.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <libgen.h>
#include <limits.h>
#include <linux/fb.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/util.h"

struct lamp {
	char folder[256];
	long brightest;
};

void backlight_init(struct backlight *backlight, const char *name, const char *connector, bool is_built_in) {
	*backlight = (struct backlight){ 0 };
	if (strcmp(name, "none") == 0) {
		return;
	}
	const size_t size = sizeof(backlight->patterns[0]);
	if (!*name) {
		snprintf(backlight->patterns[0], size, "/sys/class/drm/%s/*/max_brightness", connector);
	}
	if (*name || is_built_in) {
		snprintf(backlight->patterns[1], size, "/sys/class/backlight/%s/max_brightness", *name ? name : "*");
	}
}

static int open_attribute(const struct lamp *lamp, const char *name, int flags) {
	char path[PATH_MAX];
	snprintf(path, sizeof(path), "%s/%s", lamp->folder, name);
	return open(path, flags | O_CLOEXEC);
}

static long read_attribute(const struct lamp *lamp, const char *name) {
	int fd = open_attribute(lamp, name, O_RDONLY);
	if (fd < 0) {
		return -1;
	}
	char text[24] = "";
	ssize_t length = read(fd, text, sizeof(text) - 1);
	close(fd);
	return length > 0 ? strtol(text, NULL, 10) : -1;
}

// Returns 0 or an errno.
static int write_attribute(const struct lamp *lamp, const char *name, long value) {
	int fd = open_attribute(lamp, name, O_WRONLY | O_TRUNC);
	if (fd < 0) {
		return errno;
	}
	int code = dprintf(fd, "%ld\n", value) < 0 ? errno : 0;
	close(fd);
	return code;
}

static bool find_lamp(const struct backlight *backlight, struct lamp *lamp) {
	lamp->brightest = 0;
	for (size_t i = 0; i < LENGTH(backlight->patterns) && lamp->brightest <= 0; i++) {
		glob_t paths = { 0 };
		if (*backlight->patterns[i] && glob(backlight->patterns[i], 0, NULL, &paths) == 0) {
			snprintf(lamp->folder, sizeof(lamp->folder), "%s", dirname(paths.gl_pathv[0]));
			lamp->brightest = read_attribute(lamp, "max_brightness");
		}
		globfree(&paths);
	}
	return lamp->brightest > 0;
}

double backlight_level(const struct backlight *backlight) {
	if (backlight->is_pretended) {
		return backlight->level;
	}
	struct lamp lamp;
	long brightness = find_lamp(backlight, &lamp) ? read_attribute(&lamp, "brightness") : -1;
	return brightness < 0 ? -1 : (double)brightness / (double)lamp.brightest;
}

bool backlight_set_level(struct backlight *backlight, double level, struct error *error) {
	if (backlight->is_pretended) {
		backlight->level = level;
		return true;
	}
	struct lamp lamp;
	if (!find_lamp(backlight, &lamp)) {
		return error_set(error, "no backlight; name one of /sys/class/backlight in the configuration");
	}
	// A lamp may have only a few steps, and dim must not become dark.
	long brightness = MAX(lround(level * (double)lamp.brightest), (long)(level > 0));
	int code = write_attribute(&lamp, "brightness", brightness);
	return code == 0 || error_set(error, "cannot write %s/brightness: %s", lamp.folder, strerror(code));
}

void backlight_set_power(const struct backlight *backlight, bool is_on) {
	struct lamp lamp;
	if (find_lamp(backlight, &lamp)) {
		write_attribute(&lamp, "bl_power", is_on ? FB_BLANK_UNBLANK : FB_BLANK_POWERDOWN);
	}
}
