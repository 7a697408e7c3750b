// Video modes: which one to use, and timings for one that the screen does not list.
#pragma once

#include <stdint.h>
#include <xf86drmMode.h>

#include "display/settings.h"

// What the settings ask for; else what video= on the kernel's command line does; else the screen's own wish.
drmModeModeInfo mode_choose(const drmModeConnector *connector, const struct display_mode *wanted);
// Whether the choice had nothing to go by, as when the screen's EDID could not be read.
bool mode_is_a_guess(const drmModeModeInfo *mode);
// The mode to try when `failed` does not work, or NULL. Following them comes to an end.
const drmModeModeInfo *mode_fall_back(const drmModeConnector *connector, const drmModeModeInfo *failed);
bool mode_timings_equal(const drmModeModeInfo *a, const drmModeModeInfo *b);
uint64_t mode_refresh_ns(const drmModeModeInfo *mode);
