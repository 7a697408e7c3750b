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

// Says so when it is, so that a test can tell that its fault happened. The file /run/mended suspends it.
static bool injecting(const char *fault) {
	const char *wanted = getenv("FAULT");
	if (!wanted || strcmp(wanted, fault) != 0 || access("/run/mended", F_OK) == 0) {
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

static bool runs_out_of_memory(unsigned long request, const void *argument) {
	static uint64_t sizes[64]; // by handle
	uint64_t total = 0;
	if (request == DRM_IOCTL_MODE_DESTROY_DUMB) {
		sizes[((const struct drm_mode_destroy_dumb *)argument)->handle % 64] = 0;
	} else if (request == DRM_IOCTL_MODE_CREATE_DUMB) {
		const struct drm_mode_create_dumb *buffer = argument;
		sizes[buffer->handle % 64] = buffer->size;
		for (int i = 0; i < 64; i++) {
			total += sizes[i];
		}
	}
	return (total > 8 << 20 && injecting("8-MiB")) || (total > 4 << 20 && injecting("4-MiB"));
}

// NOLINTBEGIN(performance-no-int-to-ptr)
static void spoil_link(unsigned long request, void *argument) {
	static uint32_t link_status;
	const struct drm_mode_get_property *property = argument;
	const struct drm_mode_obj_get_properties *list = argument;
	if (request == DRM_IOCTL_MODE_GETPROPERTY && strcmp(property->name, "link-status") == 0) {
		link_status = property->prop_id;
	}
	for (uint32_t i = 0;
		 request == DRM_IOCTL_MODE_OBJ_GETPROPERTIES && list->props_ptr && i < list->count_props; i++) {
		if (((uint32_t *)(uintptr_t)list->props_ptr)[i] == link_status && injecting("bad-link")) {
			((uint64_t *)(uintptr_t)list->prop_values_ptr)[i] = DRM_MODE_LINK_STATUS_BAD;
		}
	}
}
// NOLINTEND(performance-no-int-to-ptr)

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
		if ((flips == 1 && injecting("refused-flip")) || injecting("dead")) {
			return fail(EINVAL);
		}
		if (flips == 1 && injecting("endless-flip")) {
			return 0;
		}
	}
	if (request == DRM_IOCTL_MODE_SETCRTC && !((struct drm_mode_crtc *)argument)->mode_valid) {
		injecting("watched-stop"); // only says so
	}
	int result = (int)syscall(SYS_ioctl, fd, request, argument);
	if (result == 0 && runs_out_of_memory(request, argument)) {
		struct drm_mode_destroy_dumb buffer = { ((struct drm_mode_create_dumb *)argument)->handle };
		runs_out_of_memory(DRM_IOCTL_MODE_DESTROY_DUMB, &buffer);
		syscall(SYS_ioctl, fd, DRM_IOCTL_MODE_DESTROY_DUMB, &buffer);
		return fail(ENOMEM);
	}
	if (result == 0) {
		spoil_link(request, argument);
	}
	return result;
}
