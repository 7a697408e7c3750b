#include "base/parse.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

// Returns what follows the number, or NULL.
static const char *parse_side(const char *text, int limit, int *side) {
	char *end;
	long number = strtol(text, &end, 10);
	if (!isdigit((unsigned char)*text) || number < 1 || number > limit) {
		return NULL;
	}
	*side = (int)number;
	return end;
}

bool parse_size(const char *text, int limit, int *width, int *height) {
	const char *rest = parse_side(text, limit, width);
	if (!rest || (*rest != 'x' && *rest != 'X')) {
		return false;
	}
	rest = parse_side(rest + 1, limit, height);
	return rest && *rest == '\0';
}

bool parse_point(const char *text, double point[2]) {
	for (int i = 0; i < 2; i++) {
		char *end;
		point[i] = strtod(text, &end);
		if (end == text || !isfinite(point[i]) || *end != (i ? '\0' : ',')) {
			return false;
		}
		text = end + 1;
	}
	return true;
}
