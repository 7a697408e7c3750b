// Any path data gives finite points, as many as its verbs take, and can be filled.
#include "vector/path.h"

#include <string.h>

#include "fuzz.h"
#include "raster/raster.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
	char *text = strndup((const char *)data, size);
	struct path path = { 0 };
	struct error error = { 0 };
	REQUIRE(path_parse(&path, text, &error) || error.message[0]);
	size_t taken = 0;
	for (size_t i = 0; i < path.verbs.count; i++) {
		taken += (int[]){ 1, 1, 3, 0 }[((const uint8_t *)path.verbs.items)[i]];
	}
	REQUIRE(taken == path.points.count);
	for (size_t i = 0; i < path.points.count; i++) {
		struct point point = ((const struct point *)path.points.items)[i];
		REQUIRE(isfinite(point.x) && isfinite(point.y));
	}
	raster_mask_destroy(
		raster_mask_create(&path, &(struct matrix){ .a = 1, .d = 1 }, (struct raster_rect){ 0, 0, 32, 32 }));
	path_finish(&path);
	free(text);
	return 0;
}
