// GLib replaces a CLAMP that is defined before it, and clashes with one that is defined after.
#pragma once

#include "base/util.h"

#include <pango/pango.h>
