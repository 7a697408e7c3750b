// A line of standard output that keeps count of its columns, and of spaces that may turn out to be its last.
#pragma once

#include <stdbool.h>

// Starts as zero.
struct line {
	bool only_measures; // and prints nothing
	int column;
	int spaces; // counted in `column`, but not printed yet
};

// Takes UTF-8, and escapes control characters.
void line_add(struct line *line, const char *text);
// Adds spaces as far as a column, unless the line is past it.
void line_pad(struct line *line, int column);
// Prints the spaces that are held back.
void line_flush(struct line *line);
