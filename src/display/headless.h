// Two buffers in ordinary memory, and a timer in place of a vblank. It sleeps while nothing is presented.
#pragma once

#include "display/display.h"
#include "display/settings.h"

// The settings give its name and size. Returns NULL with `error` set.
struct display *headless_create(sd_event *loop, const struct display_settings *settings, struct error *error);
