#include "display/route.h"

#include <errno.h>
#include <string.h>
#include <xf86drm.h>

#include "base/log.h"
#include "base/util.h"

struct commit {
	const struct card *card;
	drmModeAtomicReq *request;
	int result;
};

// Leaves out a property that the object lacks.
static void commit_set(struct commit *commit, uint32_t object, const char *name, uint64_t value) {
	uint32_t property = card_property(commit->card, object, name).id;
	if (property && commit->result >= 0) {
		commit->result = drmModeAtomicAddProperty(commit->request, object, property, value);
	}
}

static int commit_finish(struct commit *commit) {
	if (commit->result >= 0) {
		commit->result =
			drmModeAtomicCommit(commit->card->fd, commit->request, DRM_MODE_ATOMIC_ALLOW_MODESET, NULL);
	}
	drmModeAtomicFree(commit->request);
	return commit->result;
}

// Finds the primary plane, and removes the cursor and overlays that another program may have left.
static uint32_t arrange_planes(const struct route *route, struct commit *commit) {
	const struct card *card = route->card;
	uint32_t primary = 0;
	drmModePlaneRes *list = drmModeGetPlaneResources(card->fd);
	for (uint32_t i = 0; list && i < list->count_planes; i++) {
		drmModePlane *plane = drmModeGetPlane(card->fd, list->planes[i]);
		if (plane && (plane->possible_crtcs >> (route->crtc - card->crtcs) & 1)) {
			bool is_attached = plane->crtc_id == route->crtc->id;
			if (card_property(card, plane->plane_id, "type").value == DRM_PLANE_TYPE_PRIMARY) {
				primary = is_attached || (!plane->crtc_id && !primary) ? plane->plane_id : primary;
			} else if (is_attached) {
				commit_set(commit, plane->plane_id, "FB_ID", 0);
				commit_set(commit, plane->plane_id, "CRTC_ID", 0);
			}
		}
		drmModeFreePlane(plane);
	}
	drmModeFreePlaneResources(list);
	return primary;
}

static void fill_screen(const struct route *route, struct commit *commit, uint32_t framebuffer) {
	uint64_t width = route->mode.hdisplay;
	uint64_t height = route->mode.vdisplay;
	const struct {
		const char *name;
		uint64_t value;
	} settings[] = {
		{ "FB_ID", framebuffer }, { "CRTC_ID", route->crtc->id }, { "SRC_X", 0 }, { "SRC_Y", 0 },
		{ "SRC_W", width << 16 }, // in 16.16 fixed point
		{ "SRC_H", height << 16 }, { "CRTC_X", 0 }, { "CRTC_Y", 0 }, { "CRTC_W", width },
		{ "CRTC_H", height },
		{ "rotation", DRM_MODE_ROTATE_0 }, // the console turns the plane for a panel that is upside down
	};
	for (size_t i = 0; i < LENGTH(settings); i++) {
		commit_set(commit, route->plane, settings[i].name, settings[i].value);
	}
}

static int start_atomic(struct route *route, uint32_t framebuffer) {
	const struct card *card = route->card;
	uint32_t mode;
	if (drmModeCreatePropertyBlob(card->fd, &route->mode, sizeof(route->mode), &mode) < 0) {
		return -errno;
	}
	struct commit commit = { card, drmModeAtomicAlloc(), 0 };
	route->plane = arrange_planes(route, &commit);
	route->framebuffer_property = card_property(card, route->plane, "FB_ID").id;
	route->damage_property = card_property(card, route->plane, "FB_DAMAGE_CLIPS").id;
	commit_set(&commit, route->connector, "CRTC_ID", route->crtc->id);
	commit_set(&commit, route->connector, "link-status", DRM_MODE_LINK_STATUS_GOOD);
	commit_set(&commit, route->crtc->id, "MODE_ID", mode);
	commit_set(&commit, route->crtc->id, "ACTIVE", 1);
	fill_screen(route, &commit, framebuffer);
	int result = commit_finish(&commit);
	drmModeDestroyPropertyBlob(card->fd, mode);
	return route->plane ? result : -ENOENT;
}

int route_start(struct route *route, uint32_t framebuffer) {
	const struct card *card = route->card;
	int atomic_result = card->is_atomic ? start_atomic(route, framebuffer) : 0;
	route->is_atomic = card->is_atomic && atomic_result == 0;
	if (route->is_atomic) {
		return 0;
	}
	int result =
		drmModeSetCrtc(card->fd, route->crtc->id, framebuffer, 0, 0, &route->connector, 1, &route->mode);
	if (result == 0 && atomic_result < 0) {
		log_info("%s: using the legacy calls, since atomic modesetting failed: %s", card->path,
			strerror(-atomic_result));
	}
	return result;
}

int route_pause(const struct route *route) {
	if (!route->is_atomic) {
		return card_stop_crtc(route->card, route->crtc);
	}
	struct commit commit = { route->card, drmModeAtomicAlloc(), 0 };
	commit_set(&commit, route->crtc->id, "ACTIVE", 0);
	return commit_finish(&commit);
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

int route_flip(const struct route *route, uint32_t framebuffer, const struct display_damage *damage) {
	const struct card *card = route->card;
	if (!route->is_atomic) {
		return drmModePageFlip(card->fd, route->crtc->id, framebuffer, DRM_MODE_PAGE_FLIP_EVENT, route->crtc);
	}
	uint32_t clips = route->damage_property ? create_damage_blob(card->fd, damage) : 0;
	// The bare ioctl, because libdrm's wrapper allocates for each commit.
	uint32_t property_count = clips ? 2 : 1;
	uint32_t properties[] = { route->framebuffer_property, route->damage_property };
	uint64_t values[] = { framebuffer, clips };
	struct drm_mode_atomic request = {
		.flags = DRM_MODE_ATOMIC_NONBLOCK | DRM_MODE_PAGE_FLIP_EVENT,
		.count_objs = 1,
		.objs_ptr = (uintptr_t)&route->plane,
		.count_props_ptr = (uintptr_t)&property_count,
		.props_ptr = (uintptr_t)properties,
		.prop_values_ptr = (uintptr_t)values,
		.user_data = (uintptr_t)route->crtc,
	};
	int result = drmIoctl(card->fd, DRM_IOCTL_MODE_ATOMIC, &request) < 0 ? -errno : 0;
	if (clips) {
		drmModeDestroyPropertyBlob(card->fd, clips);
	}
	return result;
}
