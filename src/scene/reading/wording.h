// The parts of an error message: places, quoted names and suggestions.
#pragma once

#include <stddef.h>

// A place in a document, as a chain on the stack, so that it costs nothing until there is an error.
struct place {
	const struct place *parent; // NULL at the top
	const char *key; // NULL in an array
	size_t index;
};

#define PLACE_KEY(outer, name) (&(const struct place){ .parent = (outer), .key = (name) })
#define PLACE_INDEX(outer, number) (&(const struct place){ .parent = (outer), .index = (number) })

// Writes children[2].material; a path that is too long loses its start.
void place_format(const struct place *place, char *path, size_t size);

struct phrase {
	char text[128];
};

// In double quotes, with control characters escaped, and shortened if need be.
struct phrase quote(const char *text);

// Finds the candidate that is nearest to a misspelt word.
struct suggestion {
	const char *word;
	const char *best; // NULL until one is near enough
	size_t distance;
};

void suggestion_consider(struct suggestion *suggestion, const char *candidate);
// `; did you mean "gold"?`, or nothing.
struct phrase suggestion_phrase(const struct suggestion *suggestion);
