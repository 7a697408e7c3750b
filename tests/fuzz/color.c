// Whatever is taken for a colour is in range.
#include "base/color.h"

#include <string.h>

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
	char *text = strndup((const char *)data, size);
	float rgba[4];
	for (int i = 0; i < 4 && color_parse(text, rgba); i++) {
		REQUIRE(rgba[i] >= 0 && rgba[i] <= 1);
	}
	free(text);
	return 0;
}
