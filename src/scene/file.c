#include "scene/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/array.h"
#include "base/text.h"
#include "base/util.h"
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

static json_t *parse(const char *path, char *text, size_t size, struct error *error) {
	static const char byte_order_mark[] = "\xef\xbb\xbf";
	if (strlen(text) != size) {
		error_set(error, "%s: not a scene file, which is JSON text in UTF-8", path);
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
		error_set(error, "%s:%d:%d: %s", path, syntax.line, syntax.column, syntax.text);
	}
	return document;
}

json_t *scene_file_read(const char *path, struct error *error) {
	struct array bytes = { 0 };
	json_t *document = NULL;
	read_file(path, true, &bytes, error);
	if (bytes.items) {
		document = parse(path, bytes.items, bytes.count, error);
	} else {
		error_set(error, "%s: %s", path, error->message);
	}
	array_finish(&bytes);
	if (!document) {
		text_clean(error->message);
	}
	return document;
}

static bool open_beside(void *context, const char *src, struct scene_bytes *bytes, struct error *error) {
	const char *scene_path = context;
	const char *slash = strrchr(scene_path, '/');
	int folder_length = slash && src[0] != '/' ? (int)(slash + 1 - scene_path) : 0;
	char path[PATH_MAX];
	if (snprintf(path, sizeof(path), "%.*s%s", folder_length, scene_path, src) >= (int)sizeof(path)) {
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

struct scene_resolver scene_file_resolver(const char *path) {
	return (struct scene_resolver){ open_beside, close_beside, (void *)path };
}

bool scene_file_load(struct scene *scene, const char *path, struct error *error) {
	json_t *document = scene_file_read(path, error);
	if (!document) {
		return false;
	}
	struct scene_resolver resolver = scene_file_resolver(path);
	struct scene_error refusal;
	bool ok = scene_set(scene, document, &resolver, &refusal);
	if (!ok) {
		error_set(error, "%s: %s", path, refusal.text.message);
		text_clean(error->message);
	}
	json_decref(document);
	return ok;
}

static bool note_source(json_t *sources, const struct place *owner_place, const json_t *owner) {
	const char *src = json_string_value(json_object_get(owner, "src"));
	if (!src || !*src || json_object_get(sources, src)) {
		return true;
	}
	struct scene_error error;
	place_format(PLACE_KEY(owner_place, "src"), error.path, sizeof(error.path));
	return json_object_set_new(sources, src, json_string(error.path)) == 0;
}

json_t *scene_list_sources(json_t *document) {
	json_t *sources = json_object();
	bool ok = sources;
	const char *name;
	json_t *entry;
	json_object_foreach(json_object_get(document, "textures"), name, entry) {
		ok = ok && note_source(sources, PLACE_KEY(PLACE_KEY(NULL, "textures"), name), entry);
	}
	json_object_foreach(json_object_get(document, "meshes"), name, entry) {
		const struct place *mesh = PLACE_KEY(PLACE_KEY(NULL, "meshes"), name);
		const char *attribute;
		json_t *array;
		json_object_foreach(entry, attribute, array) {
			ok = ok && note_source(sources, PLACE_KEY(mesh, attribute), array);
		}
	}
	if (!ok) {
		json_decref(sources);
		return NULL;
	}
	return sources;
}
