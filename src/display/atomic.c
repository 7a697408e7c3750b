#include "display/atomic.h"

#include <errno.h>
#include <string.h>
#include <xf86drm.h>

#include "base/util.h"

struct property {
	uint32_t id; // 0 if the object has no such property
	uint64_t value;
};

struct setting {
	uint32_t object;
	const char *name;
	uint64_t value;
};

static struct property find_property(int fd, uint32_t object, const char *name) {
	struct property found = { 0 };
	drmModeObjectProperties *list = drmModeObjectGetProperties(fd, object, DRM_MODE_OBJECT_ANY);
	for (uint32_t i = 0; list && i < list->count_props && !found.id; i++) {
		drmModePropertyRes *property = drmModeGetProperty(fd, list->props[i]);
		if (property && strcmp(property->name, name) == 0) {
			found = (struct property){ list->props[i], list->prop_values[i] };
		}
		drmModeFreeProperty(property);
	}
	drmModeFreeObjectProperties(list);
	return found;
}

static uint32_t find_primary_plane(const struct card *card) {
	uint32_t found = 0;
	drmModePlaneRes *list = drmModeGetPlaneResources(card->fd);
	for (uint32_t i = 0; list && i < list->count_planes; i++) {
		drmModePlane *plane = drmModeGetPlane(card->fd, list->planes[i]);
		// The one that is on the CRTC already, else the first that is free.
		if (plane && (plane->possible_crtcs >> card->crtc_index & 1) &&
			(plane->crtc_id == card->crtc || (!plane->crtc_id && !found)) &&
			find_property(card->fd, plane->plane_id, "type").value == DRM_PLANE_TYPE_PRIMARY) {
			found = plane->plane_id;
		}
		drmModeFreePlane(plane);
	}
	drmModeFreePlaneResources(list);
	return found;
}

static int commit_modeset(int fd, const struct setting *settings, size_t count) {
	drmModeAtomicReq *request = drmModeAtomicAlloc();
	int result = 0;
	for (size_t i = 0; i < count && result >= 0; i++) {
		uint32_t property = find_property(fd, settings[i].object, settings[i].name).id;
		result = drmModeAtomicAddProperty(request, settings[i].object, property, settings[i].value);
	}
	if (result >= 0) {
		result = drmModeAtomicCommit(fd, request, DRM_MODE_ATOMIC_ALLOW_MODESET, NULL);
	}
	drmModeAtomicFree(request);
	return result;
}

int atomic_modeset(struct atomic *atomic, const struct card *card, uint32_t framebuffer) {
	uint32_t mode;
	if (drmSetClientCap(card->fd, DRM_CLIENT_CAP_ATOMIC, 1) < 0 ||
		drmModeCreatePropertyBlob(card->fd, &card->mode, sizeof(card->mode), &mode) < 0) {
		return -errno;
	}
	uint32_t plane = find_primary_plane(card);
	*atomic = (struct atomic){ plane, find_property(card->fd, plane, "FB_ID").id,
		find_property(card->fd, plane, "FB_DAMAGE_CLIPS").id };

	uint64_t width = card->mode.hdisplay;
	uint64_t height = card->mode.vdisplay;
	const struct setting settings[] = {
		{ card->connector, "CRTC_ID", card->crtc },
		{ card->crtc, "MODE_ID", mode },
		{ card->crtc, "ACTIVE", 1 },
		{ plane, "FB_ID", framebuffer },
		{ plane, "CRTC_ID", card->crtc },
		{ plane, "SRC_X", 0 },
		{ plane, "SRC_Y", 0 },
		{ plane, "SRC_W", width << 16 }, // in 16.16 fixed point
		{ plane, "SRC_H", height << 16 },
		{ plane, "CRTC_X", 0 },
		{ plane, "CRTC_Y", 0 },
		{ plane, "CRTC_W", width },
		{ plane, "CRTC_H", height },
	};
	int result = commit_modeset(card->fd, settings, LENGTH(settings));
	drmModeDestroyPropertyBlob(card->fd, mode);
	return result;
}

// Returns 0 if there is none, which leaves the driver to update everything.
static uint32_t create_damage_blob(int fd, const struct display_damage *damage) {
	struct drm_mode_rect clips[LENGTH(damage->rects)];
	for (size_t i = 0; i < damage->count; i++) {
		const struct raster_rect *rect = &damage->rects[i];
		clips[i] = (struct drm_mode_rect){ rect->x, rect->y, rect->x + rect->width, rect->y + rect->height };
	}
	uint32_t blob = 0;
	if (damage->count > 0) {
		drmModeCreatePropertyBlob(fd, clips, damage->count * sizeof(*clips), &blob);
	}
	return blob;
}

int atomic_flip(const struct atomic *atomic, const struct card *card, uint32_t framebuffer,
	const struct display_damage *damage, void *context) {
	uint32_t clips = atomic->damage_property ? create_damage_blob(card->fd, damage) : 0;
	// The bare ioctl, because libdrm's wrapper allocates for each commit.
	uint32_t property_count = clips ? 2 : 1;
	uint32_t properties[] = { atomic->framebuffer_property, atomic->damage_property };
	uint64_t values[] = { framebuffer, clips };
	struct drm_mode_atomic request = {
		.flags = DRM_MODE_ATOMIC_NONBLOCK | DRM_MODE_PAGE_FLIP_EVENT,
		.count_objs = 1,
		.objs_ptr = (uintptr_t)&atomic->plane,
		.count_props_ptr = (uintptr_t)&property_count,
		.props_ptr = (uintptr_t)properties,
		.prop_values_ptr = (uintptr_t)values,
		.user_data = (uintptr_t)context,
	};
	int result = drmIoctl(card->fd, DRM_IOCTL_MODE_ATOMIC, &request) < 0 ? -errno : 0;
	if (clips) {
		drmModeDestroyPropertyBlob(card->fd, clips);
	}
	return result;
}
