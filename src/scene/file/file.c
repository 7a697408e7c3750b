#include "scene/file/file.h"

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
#include "scene/file/file_text.h"
#include "scene/file/showcase.h"
#include "scene/limits.h"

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

static bool frame_bare_file(struct scene_file *file, enum model_format format, struct error *error) {
	snprintf(file->own_src, sizeof(file->own_src), "%s", basename(file->path));
	text_clean(file->own_src);
	file->document =
		format == MODEL_UNKNOWN ? showcase_image(file->own_src) : showcase_model(file->own_src, format);
	return file->document || error_set(error, "%s: out of memory", file->path);
}

static bool make_document(struct scene_file *file, struct error *error) {
	struct array *bytes = &file->bytes;
	if (bytes->count == 0) {
		return error_set(error, "%s: the file is empty", file->path);
	}
	enum model_format format = model_format_of(bytes->items, bytes->count, "");
	if (format == MODEL_UNKNOWN && file_format_of(bytes->items, bytes->count) != FORMAT_UNKNOWN) {
		return frame_bare_file(file, MODEL_UNKNOWN, error);
	}
	format = model_format_of(bytes->items, bytes->count, file->path);
	bool may_be_scene =
		format == MODEL_UNKNOWN || (format == MODEL_GLTF && strncmp(bytes->items, "glTF", 4) != 0);
	if (!may_be_scene || (format == MODEL_GLTF && strcasecmp(strrchr(file->path, '.') ?: "", ".gltf") == 0)) {
		return frame_bare_file(file, format, error);
	}
	if (!file_text_clean(bytes)) {
		return error_set(
			error, "%s: not a scene file, which is JSON text in UTF-8, nor an image or a model", file->path);
	}
	if (file_text_has(bytes, "asset.version")) {
		return frame_bare_file(file, MODEL_GLTF, error);
	}
	file->document = file_text_parse(bytes, file->path, error);
	return file->document;
}

bool scene_file_read(struct scene_file *file, const char *path, struct error *error) {
	*file = (struct scene_file){ .path = path };
	read_file(path, true, &file->bytes, error);
	if (file->bytes.items ? make_document(file, error) : error_set(error, "%s: %s", path, error->message)) {
		return true;
	}
	array_finish(&file->bytes);
	text_clean(error->message);
	return false;
}

void scene_file_finish(struct scene_file *file) {
	json_decref(file->document);
	array_finish(&file->bytes);
}

bool scene_file_open_own(const struct scene_file *file, const char *src, struct scene_bytes *bytes) {
	if (!*file->own_src || strcmp(src, file->own_src) != 0) {
		return false;
	}
	*bytes = (struct scene_bytes){ .data = file->bytes.items, .size = file->bytes.count };
	return true;
}

bool scene_file_locate(const struct scene_file *file, const char *src, char path[PATH_MAX]) {
	const char *slash = strrchr(file->path, '/');
	int folder_length = slash && src[0] != '/' ? (int)(slash + 1 - file->path) : 0;
	return snprintf(path, PATH_MAX, "%.*s%s", folder_length, file->path, src) < PATH_MAX;
}

static bool open_beside(void *context, const char *src, struct scene_bytes *bytes, struct error *error) {
	if (scene_file_open_own(context, src, bytes)) {
		return true;
	}
	char path[PATH_MAX];
	if (!scene_file_locate(context, src, path)) {
		return error_set(error, "%s", strerror(ENAMETOOLONG));
	}
	struct array content = { 0 };
	read_file(path, false, &content, error);
	*bytes = (struct scene_bytes){ .data = content.items, .size = content.count, .owner = content.items };
	return content.items;
}

static void close_beside(void *context, struct scene_bytes *bytes) {
	(void)context;
	free(bytes->owner);
}

static void respell_beside(void *context, char *src) {
	char folder[PATH_MAX];
	if (scene_file_locate(context, *src == '/' ? "/" : ".", folder)) {
		respell_in_folder(folder, src);
	}
}

struct scene_resolver scene_file_resolver(const struct scene_file *file) {
	return (struct scene_resolver){ open_beside, close_beside, (void *)file, respell_beside };
}

bool scene_file_blame(
	const struct scene_file *file, const char *path, const char *message, struct error *error) {
	size_t length = strlen(path);
	if (*file->own_src || length == 0) {
		// The path of a bare file is in a scene that the user never sees.
		bool has_path = length > 0 && strncmp(message, path, length) == 0 && message[length] == ':';
		error_set(error, "%s: %s", file->path, has_path ? message + length + strlen(": ") : message);
	} else if (!file->bytes.items) {
		error_set(
			error, "%s: %s", file->path, message); // a document with no text, such as a command's arguments
	} else {
		error_set(error, "%s:%d: %s", file->path, file_text_line(&file->bytes, path), message);
	}
	text_clean(error->message);
	return false;
}

void scene_file_log_warnings(const struct scene_file *file, const json_t *warnings) {
	for (size_t i = 0; i < json_array_size(warnings); i++) {
		log_warning("%s: %s", file->path, json_string_value(json_array_get(warnings, i)) ?: "?");
	}
}
