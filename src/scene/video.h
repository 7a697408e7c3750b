// A frame of a stream. A resolver may give one for a `src`, in place of a file's bytes.
#pragma once

#include "base/shared.h"
#include "raster/page/video.h"

// Its pixels must stay as they are until it is destroyed, which any thread may do. An image node holds it
// until another `src` has been delivered, and a texture only while it is prepared.
struct video_frame {
	struct shared shared;
	struct raster_video video;
};
