#include "command/line.h"

#include <locale.h>
#include <stdio.h>
#include <wchar.h>

#include "base/util.h"

// The locale is loaded only for text that needs it, and is not the process's, whose numbers are JSON's.
static int count_columns(wchar_t letter) {
	static locale_t unicode;
	if (letter < 0x80) {
		return 1;
	}
	unicode = unicode ?: newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
	locale_t before = uselocale(unicode);
	int columns = wcwidth(letter);
	uselocale(before);
	return columns < 0 ? 1 : columns;
}

// Returns its size in bytes.
static int read_letter(const unsigned char *bytes, wchar_t *letter) {
	int size = 1 + (*bytes >= 0xc0) + (*bytes >= 0xe0) + (*bytes >= 0xf0);
	*letter = size == 1 ? *bytes : *bytes & (0x7f >> size);
	for (int i = 1; i < size; i++) {
		*letter = *letter << 6 | (bytes[i] & 0x3f);
	}
	return size;
}

static void add_bytes(struct line *line, const char *bytes, int size, int columns) {
	line->column += columns;
	if (line->only_measures) {
		return;
	}
	line_flush(line);
	for (int i = 0; i < size; i++) {
		putchar_unlocked(bytes[i]);
	}
}

static void add_escape(struct line *line, wchar_t control) {
	char escape[16];
	int size = control == '\n' || control == '\t' ? sprintf(escape, "\\%c", control == '\n' ? 'n' : 't')
												  : sprintf(escape, "\\u%04x", (unsigned)control);
	add_bytes(line, escape, size, size);
}

void line_add(struct line *line, const char *text) {
	while (*text) {
		wchar_t letter;
		int size = read_letter((const unsigned char *)text, &letter);
		if (letter == ' ') {
			line_pad(line, line->column + 1);
		} else if (letter < ' ' || (letter >= 0x7f && letter < 0xa0)) {
			add_escape(line, letter);
		} else {
			add_bytes(line, text, size, count_columns(letter));
		}
		text += size;
	}
}

void line_pad(struct line *line, int column) {
	int count = MAX(column - line->column, 0);
	line->spaces += count;
	line->column += count;
}

void line_flush(struct line *line) {
	for (; line->spaces > 0; line->spaces--) {
		putchar_unlocked(' ');
	}
}
