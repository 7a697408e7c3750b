#include "rasterd/config/file.h"

#include <errno.h>
#include <fcntl.h>
#include <ini.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_FILE_SIZE = 1 << 20, SIZE_OF_START = 128 };

static const char blanks[] = " \t";

// A `#` starts a comment only as a word of its own, since device names may have one.
static bool starts_comment(const char *text) {
	return strchr(blanks, text[-1]) && (*text == ';' || (*text == '#' && strchr(blanks, text[1])));
}

static char *trim(char *value) {
	value += strspn(value, blanks);
	char *quote = *value == '"' || *value == '\'' ? strchr(value + 1, *value) : NULL;
	char *end = quote ?: value;
	while (*end && !starts_comment(end)) {
		end++;
	}
	while (end > value && strchr(blanks, end[-1])) {
		end--;
	}
	bool is_quoted = quote && end == quote + 1;
	end[-is_quoted] = '\0';
	return value + is_quoted;
}

// They come with lines that are pasted from a web page, and look like any other.
static void replace_no_break_spaces(char *line) {
	char *kept = line;
	for (; *line; line++) {
		bool is_space = line[0] == '\xc2' && line[1] == '\xa0';
		line += is_space;
		*kept++ = is_space ? ' ' : *line;
	}
	*kept = '\0';
}

static int note_entry(void *context, const char *section, const char *name, const char *value) {
	(void)value;
	struct config_entry *entry = context;
	if (*section) {
		snprintf(entry->section, sizeof(entry->section), "%s", section);
	}
	snprintf(entry->name, sizeof(entry->name), "%s", name);
	entry->value = "";
	return true;
}

static char *tidy(char *line) {
	static const char mark[] = "\xef\xbb\xbf";
	line += strncmp(line, mark, strlen(mark)) == 0 ? strlen(mark) : 0;
	replace_no_break_spaces(line);
	return line + strspn(line, blanks);
}

// inih would split a long line, and join an indented one to the one before, so it gets the start of one line
// at a time. It reports a section only along with a key, so a heading is given an empty one.
static bool read_line(char *line, struct config_entry *entry, config_file_handler *handler, void *context,
	struct error *error) {
	bool is_heading = *line == '[';
	char start[SIZE_OF_START + sizeof("\n=")];
	snprintf(start, sizeof(start), "%.*s%s", SIZE_OF_START, line, is_heading ? "\n=" : "");
	entry->value = NULL;
	if (is_heading) {
		*entry->section = '\0';
	}
	if (ini_parse_string(start, note_entry, entry) != 0) {
		return error_set(error, "expected [section] or key = value");
	}
	if (!entry->value) {
		return true;
	}
	entry->value = is_heading ? NULL : trim(strpbrk(line, "=:") + 1);
	return handler(context, entry, error);
}

static char *cut_line(char **rest) {
	char *line = *rest;
	char *end = line + strcspn(line, "\r\n");
	*rest = end + (strncmp(end, "\r\n", 2) == 0 ? 2 : *end != '\0');
	*end = '\0';
	return line;
}

// Does not wait for a pipe that has no writer. `text` is zeroed, with room for a byte too many and a NUL.
static bool read_text(const char *path, char *text, struct error *error) {
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
	FILE *file = fd < 0 ? NULL : fdopen(fd, "r");
	if (!file) {
		return error_set(error, "cannot read %s: %s", path, strerror(errno));
	}
	fcntl(fd, F_SETFL, 0);
	size_t size = fread(text, 1, MAX_FILE_SIZE + 1, file);
	int cause = ferror(file) ? errno : size > MAX_FILE_SIZE ? EFBIG : 0;
	fclose(file);
	if (cause) {
		return error_set(error, "cannot read %s: %s", path, strerror(cause));
	}
	return strlen(text) == size || error_set(error, "%s: not UTF-8 text; save it as UTF-8", path);
}

static bool read_lines(
	const char *path, char *text, config_file_handler *handler, void *context, struct error *error) {
	bool ok = true, is_in_bad_section = false;
	for (struct config_entry entry = { .line = 1 }; *text; entry.line++) {
		char *line = tidy(cut_line(&text));
		is_in_bad_section &= *line != '[';
		struct error mistake;
		if (!is_in_bad_section && !read_line(line, &entry, handler, context, &mistake)) {
			is_in_bad_section = *line == '[' || (strchr(line, ']') && !strchr(line, '='));
			ok = ok && error_set(error, "%s:%d: %s", path, entry.line, mistake.message);
		}
	}
	return ok;
}

bool config_file_read(const char *path, config_file_handler *handler, void *context, struct error *error) {
	char *text = calloc(MAX_FILE_SIZE + 2, 1);
	if (!text) {
		return error_set(error, "out of memory");
	}
	bool ok = read_text(path, text, error) && read_lines(path, text, handler, context, error);
	free(text);
	return ok;
}
