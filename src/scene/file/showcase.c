#include "scene/file/showcase.h"

#include <stdbool.h>

#define BACKDROP "#55585c" // against which both black and white show

enum { YAW = -30 }; // shows its front and its right side

json_t *showcase_image(const char *src) {
	return json_pack(
		"{s[{ss ss ss ss}]}", "children", "type", "image", "id", "image", "src", src, "size", "page");
}

// The view frames it, and the studio lights it.
json_t *showcase_model(const char *src, enum model_format format) {
	int tilt = format == MODEL_STL ? -90 : 0; // those are made for printers, whose z is up
	json_t *model =
		json_pack("{ss ss ss s[iii]}", "type", "model", "id", "model", "src", src, "rotation", tilt, YAW, 0);
	return json_pack("{ss s[{ss ss sb s[o]}]}", "background", BACKDROP, "children", "type", "view3d", "id",
		"view", "orbit", true, "children", model);
}
