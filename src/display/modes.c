#include "display/modes.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/util.h"
#include "display/backend.h"

enum { POSITIVE_SYNC = DRM_MODE_FLAG_PHSYNC | DRM_MODE_FLAG_PVSYNC };

// Televisions may take no timings but those of CTA-861.
static const struct display_mode television_modes[] = {
	{ 1280, 720, 60000, 74250, 1390, 1430, 1650, 725, 730, 750, POSITIVE_SYNC },
	{ 1280, 720, 50000, 74250, 1720, 1760, 1980, 725, 730, 750, POSITIVE_SYNC },
	{ 1920, 1080, 60000, 148500, 2008, 2052, 2200, 1084, 1089, 1125, POSITIVE_SYNC },
	{ 1920, 1080, 50000, 148500, 2448, 2492, 2640, 1084, 1089, 1125, POSITIVE_SYNC },
	{ 3840, 2160, 60000, 594000, 4016, 4104, 4400, 2168, 2178, 2250, POSITIVE_SYNC },
	{ 3840, 2160, 30000, 297000, 4016, 4104, 4400, 2168, 2178, 2250, POSITIVE_SYNC },
};

// In CVT, the length of the vertical sync tells the aspect ratio.
static int sync_lines(int width, int height) {
	static const int ratios[][3] = { { 4, 3, 4 }, { 16, 9, 5 }, { 16, 10, 6 }, { 5, 4, 7 }, { 15, 9, 7 } };
	for (size_t i = 0; i < LENGTH(ratios); i++) {
		if (width * ratios[i][1] == height * ratios[i][0]) {
			return ratios[i][2];
		}
	}
	return 10;
}

// VESA's CVT with reduced blanking.
static struct display_mode compute_timings(int width, int height, int millihertz) {
	enum { BLANK_US = 460, FRONT_LINES = 3, BACK_LINES = 6, CLOCK_STEP_KHZ = 250 };
	int sync = sync_lines(width, height);
	double line_us = (1e9 / millihertz - BLANK_US) / height;
	int vtotal = height + MAX((int)(BLANK_US / line_us) + 1, FRONT_LINES + sync + BACK_LINES);
	int htotal = width + 160;
	int clock_khz = (int)(millihertz * 1e-6 * htotal * vtotal / CLOCK_STEP_KHZ) * CLOCK_STEP_KHZ;
	return (struct display_mode){ width, height, millihertz, MAX(clock_khz, CLOCK_STEP_KHZ), width + 48,
		width + 80, htotal, height + FRONT_LINES, height + FRONT_LINES + sync, vtotal,
		DRM_MODE_FLAG_PHSYNC | DRM_MODE_FLAG_NVSYNC };
}

static struct display_mode find_timings(int width, int height, int millihertz) {
	for (size_t i = 0; i < LENGTH(television_modes); i++) {
		const struct display_mode *mode = &television_modes[i];
		if (mode->width == width && mode->height == height && mode->millihertz == millihertz) {
			return *mode;
		}
	}
	return compute_timings(width, height, millihertz);
}

static drmModeModeInfo from_timings(struct display_mode timings, uint32_t type) {
	drmModeModeInfo mode = {
		.clock = timings.clock_khz,
		.hdisplay = timings.width,
		.hsync_start = timings.hsync_start,
		.hsync_end = timings.hsync_end,
		.htotal = timings.htotal,
		.vdisplay = timings.height,
		.vsync_start = timings.vsync_start,
		.vsync_end = timings.vsync_end,
		.vtotal = timings.vtotal,
		.flags = timings.flags,
		.type = type,
	};
	snprintf(mode.name, sizeof(mode.name), "%dx%d", timings.width, timings.height);
	return mode;
}

// Higher is better, and 0 is unusable.
static double rank(const drmModeModeInfo *mode, const struct display_mode *wanted) {
	if (MAX(mode->hdisplay, mode->vdisplay) > RASTER_MAX_SURFACE_SIZE ||
		(wanted->width && (mode->hdisplay != wanted->width || mode->vdisplay != wanted->height))) {
		return 0;
	}
	double progressive = mode->flags & DRM_MODE_FLAG_INTERLACE ? 0 : 1;
	if (wanted->millihertz) {
		double miss_hz = fabs(1e9 / (double)mode_refresh_ns(mode) - wanted->millihertz / 1000.0);
		return miss_hz < 0.5 ? 1 + progressive - miss_hz : 0;
	}
	if (mode->type & DRM_MODE_TYPE_USERDEF) {
		return 4;
	}
	return mode->type & DRM_MODE_TYPE_PREFERRED ? 3 : 1 + progressive;
}

drmModeModeInfo mode_choose(const drmModeConnector *connector, const struct display_mode *wanted) {
	if (wanted->clock_khz) {
		return from_timings(*wanted, DRM_MODE_TYPE_USERDEF);
	}
	drmModeModeInfo best = wanted->width
		? from_timings(find_timings(wanted->width, wanted->height, wanted->millihertz ?: 60000), 0)
		: from_timings(find_timings(1024, 768, 60000), 0);
	double best_rank = 0;
	for (int i = 0; i < connector->count_modes; i++) {
		if (rank(&connector->modes[i], wanted) > best_rank) {
			best = connector->modes[i];
			best_rank = rank(&best, wanted);
		}
	}
	best.type |= wanted->width ? DRM_MODE_TYPE_USERDEF : 0;
	return best;
}

bool mode_is_a_guess(const drmModeModeInfo *mode) {
	return !(mode->type & (DRM_MODE_TYPE_USERDEF | DRM_MODE_TYPE_PREFERRED));
}

static bool is_lighter(const drmModeModeInfo *a, const drmModeModeInfo *b) {
	int64_t difference = (int64_t)a->hdisplay * a->vdisplay - (int64_t)b->hdisplay * b->vdisplay;
	return difference ? difference < 0 : a->clock < b->clock;
}

const drmModeModeInfo *mode_fall_back(const drmModeConnector *connector, const drmModeModeInfo *failed) {
	const drmModeModeInfo *best = NULL;
	for (int i = 0; i < connector->count_modes; i++) {
		const drmModeModeInfo *mode = &connector->modes[i];
		if (rank(mode, &(struct display_mode){ 0 }) > 0 && is_lighter(mode, failed) &&
			(!best || is_lighter(best, mode))) {
			best = mode;
		}
	}
	return best;
}

bool mode_timings_equal(const drmModeModeInfo *a, const drmModeModeInfo *b) {
	return memcmp(a, b, offsetof(drmModeModeInfo, vrefresh)) == 0 && a->flags == b->flags;
}

uint64_t mode_refresh_ns(const drmModeModeInfo *mode) {
	uint64_t period = mode->clock ? (uint64_t)mode->htotal * mode->vtotal * 1000000 / mode->clock : 0;
	if (mode->flags & DRM_MODE_FLAG_INTERLACE) {
		period /= 2;
	}
	if (mode->flags & DRM_MODE_FLAG_DBLSCAN) {
		period *= 2;
	}
	// Drivers for panels on SPI or USB make their timings up: believe only 10 to 1000 Hz.
	return period >= 1000000 && period <= 100000000 ? period : DISPLAY_DEFAULT_REFRESH_NS;
}
