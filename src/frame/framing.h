// The camera of a view that has none.
#pragma once

#include "frame/roster.h"
#include "scene/mesh.h"

// Finds the space that a view's content sweeps through in the whole of its animations,
// so that the camera can stand still.
struct volume framing_measure(const struct roster *roster, size_t view);

// Looks from the front at the whole of the content. `aspect` is width over height.
struct raster_camera framing_camera(const struct volume *content, double aspect);
// Looks down -z, at content that begins `gap` away and is `depth` deep.
struct raster_camera framing_camera_at(const double eye[3], float fov, double gap, double depth);
