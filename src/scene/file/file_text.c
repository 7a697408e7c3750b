#include "scene/file/file_text.h"

#include <iconv.h>
#include <stdint.h>
#include <string.h>

#include "scene/error.h"
#include "scene/file/file.h"
#include "scene/reading/wording.h"

#define WHITE_SPACE " \t\r\n"

static size_t string_length(const char *text) {
	size_t length = 1;
	for (; text[length] && text[length] != '"' && text[length] != '\n'; length++) {
		length += text[length] == '\\' && text[length + 1];
	}
	return length + (text[length] == '"');
}

// NULL if no whole comment starts here.
static char *comment_end(char *text) {
	if (text[0] == '/' && text[1] == '/') {
		return text + strcspn(text, "\r\n");
	}
	char *close = text[0] == '/' && text[1] == '*' ? strstr(text + 2, "*/") : NULL;
	return close ? close + 2 : NULL;
}

// Turns comments and trailing commas into spaces, one for each character, so that lines and columns stay
// as they were. Returns the new end of the text, having stopped at the first NUL.
static char *blank_extras(char *text) {
	char *out = text;
	char *comma = NULL; // if the last token was one, after a value
	char last = '[';
	while (*text) {
		char *end = comment_end(text);
		if (end) {
			for (; text < end; text++) {
				if (((unsigned char)*text & 0xc0) != 0x80) {
					*out++ = *text == '\n' ? '\n' : ' ';
				}
			}
			continue;
		}
		char token = *text;
		if (token != ' ' && token != '\t' && token != '\r' && token != '\n') {
			if (comma && (token == ']' || token == '}')) {
				*comma = ' ';
			}
			comma = token == ',' && last != '[' && last != '{' ? out : NULL;
			last = token;
		}
		if (token == '/') {
			end = text + strlen(text); // the parser stops here, so the rest is not searched again and again
		} else {
			end = text + (token == '"' ? string_length(text) : 1);
		}
		while (text < end) {
			*out++ = *text++;
		}
	}
	return out;
}

// What Notepad calls Unicode, and PowerShell writes by default.
static bool convert_utf16(struct array *text) {
	struct array converted = { 0 };
	iconv_t converter = iconv_open("UTF-8", "UTF-16");
	if ((intptr_t)converter == -1) {
		return false;
	}
	size_t left = text->count;
	size_t room = text->count / 2 * 3;
	bool ok = array_reserve(&converted, room + 1, 1);
	char *in = text->items;
	char *out = converted.items;
	ok = ok && iconv(converter, &in, &left, &out, &room) != (size_t)-1;
	iconv_close(converter);
	if (!ok) {
		array_finish(&converted);
		return false;
	}
	*out = '\0';
	converted.count = out - (char *)converted.items;
	array_finish(text);
	*text = converted;
	return true;
}

static bool starts_with(const struct array *text, const char *mark) {
	return strncmp(text->items, mark, strlen(mark)) == 0;
}

bool file_text_clean(struct array *text) {
	if ((starts_with(text, "\xff\xfe") || starts_with(text, "\xfe\xff")) && !convert_utf16(text)) {
		return false;
	}
	char *start = text->items;
	if (strlen(start) != text->count) {
		return false;
	}
	if (starts_with(text, "\xef\xbb\xbf")) {
		memmove(start, start + 3, text->count + 1 - 3);
	}
	for (char *at = start; (at = strchr(at, '\r')); at++) {
		*at = at[1] == '\n' ? '\r' : '\n';
	}
	text->count = blank_extras(start) - start;
	start[text->count] = '\0';
	return true;
}

const char *scene_syntax_cause(const json_error_t *syntax) {
	return json_error_code(syntax) == json_error_null_character ? "a string may not contain \\u0000"
																: syntax->text;
}

json_t *file_text_parse(const struct array *text, const char *path, struct error *error) {
	json_error_t syntax;
	json_t *document = json_loadb(text->items, text->count, JSON_REJECT_DUPLICATES, &syntax);
	if (!document && !syntax.text[0]) {
		error_set(error, "%s: out of memory", path);
	} else if (!document) {
		error_set(error, "%s:%d:%d: %s%s", path, syntax.line, syntax.column, scene_syntax_cause(&syntax),
			json_error_code(&syntax) == json_error_invalid_utf8 ? "; save the file as UTF-8" : "");
	}
	return document;
}

// Places are formatted as errors format them and then compared, so that no path has to be parsed.
struct search {
	const char *path;
	const char *next; // in the text
	const char *nearest; // where the deepest place on the way to the path begins
	bool is_found;
};

static void skip_white_space(struct search *search) {
	search->next += strspn(search->next, WHITE_SPACE);
}

// Returns whether the path may be below the place.
static bool consider(struct search *search, const struct place *place, const char *start) {
	char path[sizeof((struct scene_error){ 0 }.path)];
	place_format(place, path, sizeof(path));
	size_t length = strlen(path);
	bool leads_there = strncmp(path, search->path, length) == 0 && strchr(".[", search->path[length]);
	if (leads_there) {
		search->nearest = start;
		search->is_found = !search->path[length];
	}
	return leads_there || strncmp(search->path, "...", 3) == 0;
}

static void skip_value(struct search *search) {
	for (size_t depth = 0; *search->next && (depth > 0 || !strchr(",]}", *search->next));) {
		char token = *search->next;
		depth += (token == '[' || token == '{') - (token == ']' || token == '}');
		search->next += token == '"' ? string_length(search->next) : 1;
	}
}

static json_t *take_key(struct search *search) {
	size_t length = *search->next == '"' ? string_length(search->next) : 0;
	json_t *key = json_loadb(search->next, length, JSON_DECODE_ANY, NULL);
	search->next += length;
	search->next += strspn(search->next, WHITE_SPACE ":");
	return key;
}

// NOLINTNEXTLINE(misc-no-recursion): the length of the path, or the parser's limit on nesting, bounds it.
static void search_inside(struct search *search, const struct place *outer) {
	skip_white_space(search);
	char opening = *search->next;
	if (opening != '{' && opening != '[') {
		return;
	}
	for (size_t i = 0; !search->is_found && *search->next == (i == 0 ? opening : ','); i++) {
		search->next++;
		skip_white_space(search);
		const char *start = search->next;
		json_t *key = opening == '{' ? take_key(search) : NULL;
		const struct place place = { outer, json_string_value(key), i };
		if (consider(search, &place, start)) {
			search_inside(search, &place);
		}
		json_decref(key);
		skip_value(search);
	}
	search->next += *search->next != '\0';
}

bool file_text_has(const struct array *text, const char *path) {
	struct search search = { .path = path, .next = text->items };
	search_inside(&search, NULL);
	return search.is_found;
}

int file_text_line(const struct array *text, const char *path) {
	struct search search = { .path = path, .next = text->items };
	skip_white_space(&search);
	search.nearest = search.next;
	search_inside(&search, NULL);
	int line = 1;
	for (const char *at = text->items; at < search.nearest; at++) {
		line += *at == '\n';
	}
	return line;
}
