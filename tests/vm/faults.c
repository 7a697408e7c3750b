// Preloaded, it makes the driver behave in the way that $FAULT names, which none of QEMU's does by itself.
#include <drm.h>
#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

// Says so when it is, so that a test can tell that its fault happened.
static bool injecting(const char *fault) {
	const char *wanted = getenv("FAULT");
	if (!wanted || strcmp(wanted, fault) != 0) {
		return false;
	}
	fprintf(stderr, "injected %s\n", fault);
	return true;
}

static bool is_flip(unsigned long request, const void *argument) {
	const struct drm_mode_atomic *commit = argument;
	return request == DRM_IOCTL_MODE_PAGE_FLIP ||
		(request == DRM_IOCTL_MODE_ATOMIC && (commit->flags & DRM_MODE_PAGE_FLIP_EVENT));
}

static bool has_damage(unsigned long request, const struct drm_mode_atomic *flip) {
	// NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel's interface holds pointers as integers
	return request == DRM_IOCTL_MODE_ATOMIC && *(const uint32_t *)(uintptr_t)flip->count_props_ptr > 1;
}

static int fail(int code) {
	errno = code;
	return -1;
}

int ioctl(int fd, unsigned long request, ...) {
	va_list arguments;
	va_start(arguments, request);
	void *argument = va_arg(arguments, void *);
	va_end(arguments);

	if (request == DRM_IOCTL_MODE_CREATE_DUMB && injecting("padded-pitch")) {
		((struct drm_mode_create_dumb *)argument)->width += 42;
	}
	if (request == DRM_IOCTL_SET_CLIENT_CAP && injecting("no-atomic")) {
		return fail(EOPNOTSUPP);
	}
	if (is_flip(request, argument)) {
		static int flips;
		if (++flips % 4 != 0 && injecting("busy")) {
			return fail(EBUSY);
		}
		if (has_damage(request, argument)) {
			injecting("watched-damage"); // only says so
		}
		if (flips == 1 && injecting("refused-flip")) {
			return fail(EINVAL);
		}
		if (flips == 1 && injecting("endless-flip")) {
			return 0;
		}
	}
	return (int)syscall(SYS_ioctl, fd, request, argument);
}
