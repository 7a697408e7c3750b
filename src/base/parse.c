#include "base/parse.h"

#include <ctype.h>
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
