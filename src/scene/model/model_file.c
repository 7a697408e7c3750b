#include "scene/model/model_file.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/json_read.h"
#include "base/util.h"
#include "decode/model.h"
#include "decode/wire.h"
#include "scene/limits.h"
#include "scene/reading/wording.h"

// An OBJ file asks again for each material library that is not where it says.
enum { MAX_ROUNDS = 32 };

static struct model_source *source_at(const struct model_file *file, size_t index) {
	return (struct model_source *)file->sources.items + index;
}

// Returns it with forward slashes and no quotes. A path from the author's own root keeps only its end.
static char *tidy_wish(const char *wish, char tidied[PATH_MAX]) {
	snprintf(tidied, PATH_MAX, "%s", wish + (*wish == '"'));
	tidied[strcspn(tidied, "\"")] = '\0';
	for (char *at = tidied; (at = strchr(at, '\\'));) {
		*at = '/';
	}
	bool has_drive_or_scheme = strstr(tidied, ":/");
	return *tidied == '/' || has_drive_or_scheme ? basename(tidied) : tidied;
}

static bool try_path(
	const struct model_file *file, const char *path, struct model_source *source, struct error *error) {
	const struct scene_resolver *resolver = file->resolver;
	source->path = strdup(path);
	if (source->path ? resolver->open(resolver->context, path, &source->bytes, error)
					 : error_set(error, "out of memory")) {
		return true;
	}
	free(source->path);
	*source = (struct model_source){ .wish = source->wish, .name = source->name };
	return false;
}

// A model that has been passed around often has its textures beside it, or in a folder of that name.
static bool search(
	const struct model_file *file, const char *relative, struct model_source *source, struct error *error) {
	const char *const guesses[][2] = { { "", relative }, { "", basename(relative) },
		{ "textures/", basename(relative) } };
	bool is_found = try_path(file, source->name, source, error);
	for (size_t i = 0; !is_found && !error_is_out_of_memory(error) && i < LENGTH(guesses); i++) {
		char path[2 * PATH_MAX];
		snprintf(path, sizeof(path), "%.*s%s%s", (int)(basename(file->src) - file->src), file->src,
			guesses[i][0], guesses[i][1]);
		if (file->resolver->respell) {
			file->resolver->respell(file->resolver->context, path);
		}
		struct error cause = { 0 };
		is_found = try_path(file, path, source, &cause);
		if (error_is_out_of_memory(&cause)) {
			*error = cause;
		}
	}
	return is_found;
}

// `noun` is NULL for a file that may be missing.
static bool add_source(struct model_file *file, const char *wish, const char *noun, struct error *error) {
	if (file->sources.count == DECODE_MAX_ATTACHMENTS) {
		return error_set(error, "it names more than %d files", DECODE_MAX_ATTACHMENTS);
	}
	char tidied[PATH_MAX];
	const char *relative = tidy_wish(wish, tidied);
	char *names; // the wish, then the name
	if (!array_reserve(&file->sources, file->sources.count + 1, sizeof(struct model_source)) ||
		asprintf(&names, "%s%c%.*s%s", wish, '\0', (int)(basename(file->src) - file->src), file->src,
			relative) < 0) {
		return error_set(error, "out of memory");
	}
	struct model_source *source = source_at(file, file->sources.count++);
	*source = (struct model_source){ .wish = names, .name = names + strlen(names) + 1 };
	return search(file, relative, source, error) || (!noun && !error_is_out_of_memory(error)) ||
		error_set(error, "cannot read its %s %s: %s", noun ?: "file", quote(wish).text, error->message);
}

static bool decode(struct model_file *file, const struct scene_bytes *bytes, struct error *error) {
	struct decode_input *inputs = calloc(file->sources.count + 1, sizeof(*inputs));
	if (!inputs) {
		return error_set(error, "out of memory");
	}
	inputs[0] = (struct decode_input){ basename(file->src), bytes->data, bytes->size, false };
	uint64_t size = bytes->size;
	for (size_t i = 0; i < file->sources.count; i++) {
		const struct model_source *source = source_at(file, i);
		inputs[i + 1] =
			(struct decode_input){ source->wish, source->bytes.data, source->bytes.size, !source->path };
		size += source->bytes.size;
	}
	json_decref(file->document);
	decoded_file_finish(&file->decoded);
	bool ok = size > SCENE_MAX_FILE_SIZE ? error_set(error, "it is larger than 2 GiB, with its buffers")
										 : decode_model(inputs, file->sources.count + 1, file->only_lists,
											   file->cancel, &file->decoded, error);
	free(inputs);
	json_error_t syntax;
	file->document = ok ? json_read(file->decoded.drawing, file->decoded.drawing_size, JSON_REJECT_DUPLICATES,
							  file->cancel, &syntax)
						: NULL;
	return ok && (file->document || error_set(error, "%s", syntax.text));
}

static bool add_images(struct model_file *file, struct error *error) {
	const char *wish;
	const json_t *attachment;
	file->images = json_object();
	json_object_foreach(json_object_get(file->document, "images"), wish, attachment) {
		if (!json_is_null(attachment)) {
			continue;
		}
		if (json_object_set_new(file->images, wish, json_integer((json_int_t)file->sources.count)) != 0) {
			return error_set(error, "out of memory");
		}
		if (!add_source(file, wish, file->only_lists ? NULL : "texture", error)) {
			return false;
		}
	}
	return true;
}

bool model_file_load(struct model_file *file, const struct scene_bytes *bytes, struct error *error) {
	for (int round = 0; round < MAX_ROUNDS; round++) {
		if (!decode(file, bytes, error)) {
			return false;
		}
		json_t *needs = json_object_get(file->document, "needs");
		if (json_object_size(needs) == 0) {
			return add_images(file, error);
		}
		const char *wish;
		const json_t *is_optional;
		json_object_foreach(needs, wish, is_optional) {
			if (!add_source(file, wish, json_is_true(is_optional) ? NULL : "buffer", error)) {
				return false;
			}
		}
	}
	return error_set(error, "it names too many material libraries");
}

void model_file_finish(struct model_file *file) {
	for (size_t i = 0; i < file->sources.count; i++) {
		struct model_source *source = source_at(file, i);
		if (source->path) {
			file->resolver->close(file->resolver->context, &source->bytes);
		}
		free(source->path);
		free((char *)source->wish);
	}
	array_finish(&file->sources);
	decoded_file_finish(&file->decoded);
	json_decref(file->document);
	json_decref(file->images);
}

static bool open_inside(void *context, const char *src, struct scene_bytes *bytes, struct error *error) {
	const struct model_file *file = context;
	const json_t *source = json_object_get(file->images, src);
	if (source) {
		*bytes = source_at(file, json_integer_value(source))->bytes;
		bytes->is_as_stored = true;
		return true;
	}
	// The numbers are in no table, and so get attachment 0.
	uint64_t index = json_integer_value(json_object_get(json_object_get(file->document, "images"), src));
	if (index >= file->decoded.attachment_count) {
		return error_set(error, "the decoder returned no such attachment");
	}
	const struct decoded_attachment *attachment = &file->decoded.attachments[index];
	*bytes =
		(struct scene_bytes){ .data = attachment->bytes, .size = attachment->size, .is_as_stored = true };
	return true;
}

static void close_inside(void *context, struct scene_bytes *bytes) {
	(void)context;
	(void)bytes;
}

struct scene_resolver model_file_resolver(const struct model_file *file) {
	return (struct scene_resolver){ .open = open_inside, .close = close_inside, .context = (void *)file };
}
