// The model, and the files that it has asked for so far.
#pragma once

#include "rasterd-decode/bytes.h"

struct input {
	const char *name;
	struct bytes model;
	struct bytes others;
	bool only_lists; // the names of its files are all that is wanted
};

struct input input_read(struct bytes bytes);

// Returns false if the file is missing, or has not been sent yet. In that case it is asked for, and
// fragment_await_needs() does not return.
bool input_find(const struct input *input, const char *name, bool is_optional, struct bytes *bytes);

// In UTF-8 if it was UTF-16, and without a byte-order mark.
struct bytes text_of(struct bytes bytes);
// Moves past one line, and returns it with no white space at either end.
struct bytes text_take_line(struct bytes *unread);
// If the line starts with this word, moves past it and the white space after it.
bool text_take_word(struct bytes *line, const char *word);
char *text_copy(struct bytes text);
