#include "scene/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/log.h"
#include "base/text.h"
#include "base/util.h"
#include "decode/format.h"
#include "scene/scene.h"
#include "scene/wording.h"

enum { READ_SIZE = 64 * 1024 };

static bool too_large(struct error *error) {
	return error_set(error, "it is larger than %d GiB", (int)((SCENE_MAX_FILE_SIZE + 1LL) >> 30));
}

// Leaves a NUL after the bytes.
static bool read_to_end(int fd, size_t expected, struct array *bytes, struct error *error) {
	for (size_t room = expected + 2;; room = READ_SIZE) {
		if (bytes->count + 1 >= bytes->capacity && !array_reserve(bytes, bytes->count + room, 1)) {
			return error_set(error, "out of memory");
		}
		char *end = (char *)bytes->items + bytes->count;
		ssize_t count = read(fd, end, bytes->capacity - bytes->count - 1);
		if (count == 0) {
			*end = '\0';
			return true;
		}
		if (count < 0 && errno != EINTR) {
			return error_set(error, "%s", strerror(errno));
		}
		bytes->count += MAX(count, 0);
		if (bytes->count > SCENE_MAX_FILE_SIZE) {
			return too_large(error);
		}
	}
}

// A scene may come from a pipe, but what it names may not, since that could wait for ever.
// On failure, the bytes have no items.
static void read_file(const char *path, bool may_be_pipe, struct array *bytes, struct error *error) {
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | (may_be_pipe ? 0 : O_NONBLOCK));
	if (fd < 0) {
		error_set(error, "%s", strerror(errno));
		return;
	}
	struct stat status;
	bool ok;
	if (fstat(fd, &status) != 0) {
		ok = error_set(error, "%s", strerror(errno));
	} else if (!S_ISREG(status.st_mode) && !(may_be_pipe && S_ISFIFO(status.st_mode))) {
		ok = error_set(error, "%s", S_ISDIR(status.st_mode) ? strerror(EISDIR) : "it is not a regular file");
	} else if (status.st_size > SCENE_MAX_FILE_SIZE) {
		ok = too_large(error);
	} else {
		ok = read_to_end(fd, status.st_size, bytes, error);
	}
	close(fd);
	if (!ok) {
		array_finish(bytes);
	}
}

static char *skip_string(char *text) {
	for (text++; *text && *text != '"' && *text != '\n'; text++) {
		text += text[0] == '\\' && text[1];
	}
	return text + (*text == '"');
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
			end = token == '"' ? skip_string(text) : text + 1;
		}
		while (text < end) {
			*out++ = *text++;
		}
	}
	return out;
}

const char *scene_syntax_cause(const json_error_t *syntax) {
	return json_error_code(syntax) == json_error_null_character ? "a string may not contain \\u0000"
																: syntax->text;
}

static json_t *parse(const char *path, char *text, size_t size, struct error *error) {
	static const char byte_order_mark[] = "\xef\xbb\xbf";
	if (strlen(text) != size) {
		error_set(error,
			"%s: not a scene file, which is JSON text in UTF-8, nor a PNG, JPEG, WebP, GIF or SVG file",
			path);
		return NULL;
	}
	if (strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0) {
		text += strlen(byte_order_mark);
	}
	json_error_t syntax;
	json_t *document = json_loadb(text, blank_extras(text) - text, JSON_REJECT_DUPLICATES, &syntax);
	if (!document && !syntax.text[0]) {
		error_set(error, "%s: out of memory", path);
	} else if (!document) {
		error_set(error, "%s:%d:%d: %s", path, syntax.line, syntax.column, scene_syntax_cause(&syntax));
	}
	return document;
}

static json_t *frame_image(const char *path, struct error *error) {
	char src[NAME_MAX + 1];
	snprintf(src, sizeof(src), "%s", basename(path));
	text_clean(src);
	json_t *document = json_pack(
		"{s:[{s:s, s:s, s:s, s:s}]}", "children", "type", "image", "id", "image", "src", src, "size", "page");
	if (!document) {
		error_set(error, "%s: out of memory", path);
	}
	return document;
}

bool scene_file_read(struct scene_file *file, const char *path, struct error *error) {
	*file = (struct scene_file){ .path = path };
	struct array bytes = { 0 };
	read_file(path, true, &bytes, error);
	if (!bytes.items) {
		error_set(error, "%s: %s", path, error->message);
	} else if (bytes.count == 0) {
		error_set(error, "%s: the file is empty", path);
	} else if (file_format_of(bytes.items, bytes.count) == FORMAT_UNKNOWN) {
		file->document = parse(path, bytes.items, bytes.count, error);
	} else if ((file->document = frame_image(path, error))) {
		file->image = bytes;
		return true;
	}
	array_finish(&bytes);
	if (!file->document) {
		text_clean(error->message);
	}
	return file->document;
}

void scene_file_finish(struct scene_file *file) {
	json_decref(file->document);
	array_finish(&file->image);
}

static bool open_beside(void *context, const char *src, struct scene_bytes *bytes, struct error *error) {
	const struct scene_file *file = context;
	if (file->image.items) {
		*bytes = (struct scene_bytes){ .data = file->image.items, .size = file->image.count };
		return true;
	}
	const char *slash = strrchr(file->path, '/');
	int folder_length = slash && src[0] != '/' ? (int)(slash + 1 - file->path) : 0;
	char path[PATH_MAX];
	if (snprintf(path, sizeof(path), "%.*s%s", folder_length, file->path, src) >= (int)sizeof(path)) {
		return error_set(error, "%s", strerror(ENAMETOOLONG));
	}
	struct array content = { 0 };
	read_file(path, false, &content, error);
	if (!content.items) {
		return false;
	}
	*bytes = (struct scene_bytes){ .data = content.items, .size = content.count, .owner = content.items };
	return true;
}

static void close_beside(void *context, struct scene_bytes *bytes) {
	(void)context;
	free(bytes->owner);
}

struct scene_resolver scene_file_resolver(const struct scene_file *file) {
	return (struct scene_resolver){ open_beside, close_beside, (void *)file };
}

void scene_file_log_warnings(const struct scene_file *file, const json_t *warnings) {
	for (size_t i = 0; i < json_array_size(warnings); i++) {
		log_warning("%s: %s", file->path, json_string_value(json_array_get(warnings, i)) ?: "?");
	}
}

bool scene_file_set(const struct scene_file *file, struct scene *scene, const struct scene_resolver *resolver,
	struct error *error) {
	json_t *warnings = NULL;
	struct scene_error refusal;
	if (!scene_set_with_warnings(scene, file->document, resolver, &warnings, &refusal)) {
		error_set(error, "%s: %s", file->path, refusal.text.message);
		text_clean(error->message);
		return false;
	}
	scene_file_log_warnings(file, warnings);
	json_decref(warnings);
	return true;
}

bool scene_file_load(struct scene *scene, const char *path, struct error *error) {
	struct scene_file file;
	if (!scene_file_read(&file, path, error)) {
		return false;
	}
	struct scene_resolver resolver = scene_file_resolver(&file);
	bool ok = scene_file_set(&file, scene, &resolver, error);
	scene_file_finish(&file);
	return ok;
}

static bool note_source(json_t *sources, const struct place *place, const json_t *src) {
	const char *name = json_string_value(src);
	if (!*name || json_object_get(sources, name)) {
		return true;
	}
	struct scene_error error;
	place_format(place, error.path, sizeof(error.path));
	return json_object_set_new(sources, name, json_string(error.path)) == 0;
}

// The parser's limit on nesting bounds the recursion.
static bool note_sources(json_t *sources, const struct place *place, json_t *value) {
	bool ok = true;
	const char *key;
	json_t *member;
	json_object_foreach(value, key, member) {
		bool is_source = strcmp(key, "src") == 0 && json_is_string(member);
		ok = ok &&
			(is_source ? note_source(sources, PLACE_KEY(place, key), member)
					   : note_sources(sources, PLACE_KEY(place, key), member));
	}
	for (size_t i = 0; ok && i < json_array_size(value); i++) {
		ok = note_sources(sources, PLACE_INDEX(place, i), json_array_get(value, i));
	}
	return ok;
}

json_t *scene_list_sources(json_t *document) {
	json_t *sources = json_object();
	if (sources && !note_sources(sources, NULL, document)) {
		json_decref(sources);
		return NULL;
	}
	return sources;
}
