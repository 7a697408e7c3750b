#include "rasterd-decode/image/channels.h"

void channels_scale(const struct channels *channels, uint32_t pixel, uint8_t rgba[4]) {
	for (int i = 0; i < 4; i++) {
		const uint32_t mask = channels->masks[i];
		const int shift = mask ? __builtin_ctz(mask) : 0;
		const uint64_t value = (pixel & mask) >> shift, most = mask >> shift;
		rgba[i] = (uint8_t)(most == 0 || most == UINT8_MAX ? value : (value * UINT8_MAX + most / 2) / most);
	}
}

void channels_mend_alpha(uint8_t *rgba, size_t count) {
	for (size_t i = 0; i < count; i++) {
		if (rgba[4 * i + 3] != 0) {
			return;
		}
	}
	for (size_t i = 0; i < count; i++) {
		rgba[4 * i + 3] = UINT8_MAX;
	}
}
