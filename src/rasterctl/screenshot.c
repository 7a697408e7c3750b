#include <rasterd.h>
#include <stdlib.h>

#include "rasterctl/commands.h"
#include "rasterctl/picture.h"

bool command_screenshot(const struct options *options, struct error *error) {
	struct rasterd_error failure;
	struct rasterd_image image;
	struct rasterd *daemon = rasterd_connect(options->socket, &failure);
	bool ok = daemon && rasterd_screenshot(daemon, &image, &failure);
	rasterd_disconnect(daemon);
	if (!ok) {
		return error_set(error, "%s", failure.message);
	}
	struct raster_surface picture = { image.pixels, image.width, image.height,
		.pitch = image.width * sizeof(*image.pixels) };
	ok = picture_save(&picture, options->output, error);
	free(image.pixels);
	return ok;
}
