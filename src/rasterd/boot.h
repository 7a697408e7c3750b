// What is shown before any client connects.
#pragma once

#include "rasterd/config/options.h"

struct scene;

// Sets the saved scenes, and the configured ones of the other layers. If one fails, `fault` says why, the
// rest are still set, and a screen that would have nothing shows the message. Returns whether none failed.
bool boot_load(struct scene *scene, const struct options *options, struct error *fault);
// The daemon has lived through loading and drawing them, so they are not to blame if it dies.
void boot_confirm(void);
