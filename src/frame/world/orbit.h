// Turns a view's camera round a point, and moves it closer, without moving the camera's node.
#pragma once

#include "frame/world/world.h"

// That of the camera in use, else the view's own; NULL if neither is on or has moved.
const struct orbit *orbit_in_use(const struct worlds *worlds, const struct element *view);
void orbit_apply(const struct worlds *worlds, const struct element *view, struct raster_camera *camera);
// In degrees, how far the camera of a view that orbits is above the horizon of its target, before it is
// turned.
double orbit_elevation(const struct worlds *worlds, const struct element *view, double aspect);
