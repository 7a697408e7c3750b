#include "rasterd/config.h"

#include <errno.h>
#include <ini.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/parse.h"
#include "base/util.h"
#include "raster/raster.h"

enum { MAX_MAX_CLIENTS = 65536 };

struct config {
	struct options *options;
	const char *path;
	FILE *file;
	int line;
	unsigned keys_seen;
	int failed_line;
	struct error cause;
};

char *path_beside(const char *file, const char *path) {
	const char *slash = strrchr(file, '/');
	int folder_size = slash && path[0] != '/' ? (int)(slash + 1 - file) : 0;
	char *joined;
	return asprintf(&joined, "%.*s%s", folder_size, file, path) < 0 ? NULL : joined;
}

static bool set_path(struct config *config, char **option, const char *value) {
	if (!*value) {
		return error_set(&config->cause, "expected a path");
	}
	if (!*option) {
		*option = path_beside(config->path, value);
	}
	return *option || error_set(&config->cause, "out of memory");
}

static bool set_socket(struct config *config, const char *value) {
	return set_path(config, &config->options->socket, value);
}

static bool set_scene(struct config *config, const char *value) {
	return set_path(config, &config->options->scene, value);
}

static bool set_assets(struct config *config, const char *value) {
	return set_path(config, &config->options->assets, value);
}

static bool set_max_clients(struct config *config, const char *value) {
	char *end;
	long count = strtol(value, &end, 10);
	if (*end || count < 1 || count > MAX_MAX_CLIENTS) {
		return error_set(&config->cause, "expected a number from 1 to %d", MAX_MAX_CLIENTS);
	}
	config->options->max_clients = (int)count;
	return true;
}

static bool set_headless(struct config *config, const char *value) {
	int width, height;
	if (!parse_size(value, RASTER_MAX_SURFACE_SIZE, &width, &height)) {
		return error_set(&config->cause, "expected WIDTHxHEIGHT, each from 1 to %d", RASTER_MAX_SURFACE_SIZE);
	}
	if (!config->options->headless_width) {
		config->options->headless_width = width;
		config->options->headless_height = height;
	}
	return true;
}

static bool set_word(struct config *config, char **option, const char *value) {
	*option = strdup(value);
	return *option || error_set(&config->cause, "out of memory");
}

static bool set_keyboard_layout(struct config *config, const char *value) {
	return set_word(config, &config->options->keyboard.layout, value);
}

static bool set_keyboard_variant(struct config *config, const char *value) {
	return set_word(config, &config->options->keyboard.variant, value);
}

static bool set_keyboard_options(struct config *config, const char *value) {
	return set_word(config, &config->options->keyboard.options, value);
}

static bool set_cursor(struct config *config, const char *value) {
	config->options->hides_cursor = strcmp(value, "false") == 0;
	return config->options->hides_cursor || strcmp(value, "true") == 0 ||
		error_set(&config->cause, "expected true or false");
}

static const struct {
	const char *section, *name;
	bool (*set)(struct config *config, const char *value);
} keys[] = {
	{ "daemon", "socket", set_socket },
	{ "daemon", "scene", set_scene },
	{ "daemon", "assets", set_assets },
	{ "daemon", "max_clients", set_max_clients },
	{ "display", "headless", set_headless },
	{ "input", "keyboard_layout", set_keyboard_layout },
	{ "input", "keyboard_variant", set_keyboard_variant },
	{ "input", "keyboard_options", set_keyboard_options },
	{ "input", "cursor", set_cursor },
};

static bool set_key(struct config *config, const char *section, const char *name, const char *value) {
	for (size_t i = 0; i < LENGTH(keys); i++) {
		if (strcmp(keys[i].name, name) != 0) {
			continue;
		}
		if (strcmp(keys[i].section, section) != 0) {
			return error_set(&config->cause, "belongs under [%s]", keys[i].section);
		}
		if (config->keys_seen & 1U << i) {
			return error_set(&config->cause, "already set");
		}
		config->keys_seen |= 1U << i;
		return keys[i].set(config, value);
	}
	return error_set(&config->cause, "unknown key");
}

static int handle_key(void *context, const char *section, const char *name, const char *value) {
	struct config *config = context;
	if (set_key(config, section, name, value)) {
		return true;
	}
	config->failed_line = config->line;
	return error_set(&config->cause, "%s: %s", name, config->cause.message);
}

// Left to itself, inih splits a long line in two, and joins an indented line to the one before.
static char *read_line(char *buffer, int capacity, void *context) {
	struct config *config = context;
	char *line = NULL;
	if (config->failed_line || getline(&line, &(size_t){ 0 }, config->file) < 0) {
		free(line);
		return NULL;
	}
	config->line++;
	const char *text = line + strspn(line, " \t");
	if (snprintf(buffer, (size_t)capacity, "%s", text) >= capacity && !strchr(";#", *text)) {
		config->failed_line = config->line;
		error_set(&config->cause, "the line is longer than %d bytes", capacity - 2);
	}
	free(line);
	return config->failed_line ? NULL : buffer;
}

bool config_read(struct options *options, const char *path, struct error *error) {
	struct config config = { .options = options, .path = path, .file = fopen(path, "re") };
	if (!config.file) {
		return error_set(error, "cannot read %s: %s", path, strerror(errno));
	}
	int first_bad_line = ini_parse_stream(read_line, &config, handle_key, &config);
	int cause = ferror(config.file) ? errno : 0;
	fclose(config.file);
	if (cause) {
		return error_set(error, "cannot read %s: %s", path, strerror(cause));
	}
	if (first_bad_line && first_bad_line != config.failed_line) {
		return error_set(error, "%s:%d: expected [section] or key = value", path, first_bad_line);
	}
	return !config.failed_line ||
		error_set(error, "%s:%d: %s", path, config.failed_line, config.cause.message);
}
