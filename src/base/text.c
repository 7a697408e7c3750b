#include "base/text.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Returns the size of the printable character at `bytes`, or 0.
static size_t measure_printable(const unsigned char *bytes) {
	if (bytes[0] < 0xc0 || bytes[0] > 0xf4) {
		return bytes[0] >= ' ' && bytes[0] < 0x7f;
	}
	// Below these it is a control character, or has a shorter spelling.
	static const uint32_t lowest[] = { [2] = 0xa0, [3] = 0x800, [4] = 0x10000 };
	size_t size = 2 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
	uint32_t point = bytes[0] & (0x7fU >> size);
	for (size_t i = 1; i < size; i++) {
		if ((bytes[i] & 0xc0) != 0x80) {
			return 0;
		}
		point = point << 6 | (bytes[i] & 0x3f);
	}
	bool surrogate = point >= 0xd800 && point < 0xe000;
	return point >= lowest[size] && point <= 0x10ffff && !surrogate ? size : 0;
}

void text_clean(char *text) {
	while (*text) {
		size_t size = measure_printable((const unsigned char *)text);
		if (size == 0) {
			*text++ = '?';
		}
		text += size;
	}
}
