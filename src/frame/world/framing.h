// The camera of a view that has none.
#pragma once

#include "frame/world/roster.h"
#include "scene/resource/mesh.h"

// Finds the space that a view's content sweeps through in the whole of its animations,
// so that the camera can stand still.
struct volume framing_measure(const struct roster *roster, size_t view);

// Looks from the front at the whole of the content. `aspect` is width over height, and `tilt` is degrees
// from above.
struct raster_camera framing_camera(const struct volume *content, double aspect, double tilt);
// Looks down -z, at content that begins `gap` away and is `depth` deep.
struct raster_camera framing_camera_at(const double eye[3], float fov, double gap, double depth);
// Takes such a camera for content that was turned about x, and gives the one for the content as it is.
struct raster_camera framing_tilt(struct raster_camera camera, double degrees);
