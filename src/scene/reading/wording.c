#include "scene/reading/wording.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "base/util.h"

enum { MAX_QUOTED = 80, MAX_SUGGESTED = 48 };

static bool is_continuation(char byte) {
	return ((unsigned char)byte & 0xc0) == 0x80;
}

static bool is_plain_key(const char *key) {
	size_t length = strspn(key, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-/");
	return length > 0 && length <= MAX_QUOTED && !key[length];
}

void place_format(const struct place *place, char *path, size_t size) {
	static const char ellipsis[] = "...";
	char *start = path + size - 1;
	*start = '\0';
	for (; place; place = place->parent) {
		char step[sizeof(struct phrase) + 2];
		int length;
		if (!place->key) {
			length = snprintf(step, sizeof(step), "[%zu]", place->index);
		} else if (is_plain_key(place->key)) {
			length = snprintf(step, sizeof(step), "%s%s", place->parent ? "." : "", place->key);
		} else {
			length = snprintf(step, sizeof(step), "[%s]", quote(place->key).text);
		}
		if (length + sizeof(ellipsis) > (size_t)(start - path)) {
			start += *start == '.';
			start -= sizeof(ellipsis) - 1;
			memcpy(start, ellipsis, sizeof(ellipsis) - 1);
			break;
		}
		start -= length;
		memcpy(start, step, length);
	}
	memmove(path, start, strlen(start) + 1);
}

struct phrase quote(const char *text) {
	struct phrase phrase = { "\"" };
	size_t length = 1;
	for (; *text && (length <= MAX_QUOTED || (is_continuation(*text) && length <= MAX_QUOTED + 3)); text++) {
		if ((unsigned char)*text < ' ') {
			length += snprintf(phrase.text + length, sizeof(phrase.text) - length, "\\u%04x", *text);
			continue;
		}
		if (*text == '"' || *text == '\\') {
			phrase.text[length++] = '\\';
		}
		phrase.text[length++] = *text;
	}
	snprintf(phrase.text + length, sizeof(phrase.text) - length, "%s\"", *text ? "..." : "");
	text_clean(phrase.text);
	return phrase;
}

// The fewest insertions, deletions, changes and swaps of neighbours that turn a into b, ignoring case.
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
	unsigned char cost[MAX_SUGGESTED + 1][MAX_SUGGESTED + 1];
	for (size_t i = 0; i <= a_length; i++) {
		for (size_t j = 0; j <= b_length; j++) {
			if (i == 0 || j == 0) {
				cost[i][j] = i + j;
				continue;
			}
			bool differs = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
			int best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
			best = MIN(best, cost[i - 1][j - 1] + differs);
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
				best = MIN(best, cost[i - 2][j - 2] + 1);
			}
			cost[i][j] = best;
		}
	}
	return cost[a_length][b_length];
}

void suggestion_consider(struct suggestion *suggestion, const char *candidate) {
	size_t word_length = strnlen(suggestion->word, MAX_SUGGESTED + 1);
	size_t length = strnlen(candidate, MAX_SUGGESTED + 1);
	size_t longer = MAX(word_length, length);
	size_t too_far = suggestion->best ? suggestion->distance : MIN(longer / 3, 3) + 1;
	if (longer > MAX_SUGGESTED || longer - MIN(word_length, length) >= too_far) {
		return;
	}
	size_t distance = edit_distance(suggestion->word, word_length, candidate, length);
	if (distance < too_far) {
		suggestion->best = candidate;
		suggestion->distance = distance;
	}
}

struct phrase suggestion_phrase(const struct suggestion *suggestion) {
	struct phrase phrase = { "" };
	if (suggestion->best) {
		snprintf(phrase.text, sizeof(phrase.text), "; did you mean %.100s?", quote(suggestion->best).text);
	}
	return phrase;
}
