// Wavefront OBJ, with its MTL libraries.
#include <stdio.h>
#include <string.h>

#include "rasterd-decode-model/formats.h"
#include "rasterd-decode-model/fragment.h"
#include "rasterd-decode-model/plain.h"

static const struct plain_format obj = { "OBJ", .crease_angle = 60, .has_materials = true };

static void write_line(struct array *text, struct bytes line) {
	fragment_write(text, line.data, line.size);
	fragment_write(text, "\n", 1);
}

static bool add_library(const struct input *input, const char *name, struct array *libraries) {
	struct bytes bytes;
	if (!input_find(input, name, true, &bytes)) {
		return false;
	}
	for (bytes = text_of(bytes); bytes.size > 0;) {
		write_line(libraries, text_take_line(&bytes));
	}
	return true;
}

// The line is one name with spaces, or several. If the pair has been renamed, the line is out of date.
static void add_libraries(const struct input *input, const char *line, struct array *libraries) {
	if (add_library(input, line, libraries)) {
		return;
	}
	fragment_await_needs();
	bool is_found = false;
	char *rest = output_require(strdup(line));
	for (const char *word; strpbrk(line, " \t") && (word = strsep(&rest, " \t"));) {
		is_found |= strcasestr(word, ".mtl") && add_library(input, word, libraries);
	}
	const char *dot = strrchr(input->name, '.') ?: input->name + strlen(input->name);
	char sibling[300];
	snprintf(sibling, sizeof(sibling), "%.*s.mtl", (int)(dot - input->name), input->name);
	if (!is_found && !add_library(input, sibling, libraries)) {
		fragment_warn("its materials are missing: cannot read \"%s\"", line);
	}
}

static struct bytes find_libraries(const void *libraries, const char *name) {
	(void)name;
	return (
		struct bytes){ ((const struct array *)libraries)->items, ((const struct array *)libraries)->count };
}

static struct array gather_libraries(const struct input *input) {
	struct array libraries = { 0 };
	json_t *seen = json_object();
	for (struct bytes rest = text_of(input->model); rest.size > 0;) {
		rest.data = memmem(rest.data, rest.size, "mtllib", strlen("mtllib"));
		if (!rest.data) {
			break;
		}
		const uint8_t *start = rest.data;
		while (start > input->model.data && (start[-1] == ' ' || start[-1] == '\t')) {
			start--;
		}
		bool begins_line = start <= text_of(input->model).data || start[-1] == '\n' || start[-1] == '\r';
		rest.size = input->model.data + input->model.size - rest.data;
		struct bytes line = text_take_line(&rest);
		const char *names = begins_line && text_take_word(&line, "mtllib") ? text_copy(line) : "";
		if (*names && !json_object_get(seen, names)) {
			json_object_set_new_nocheck(seen, names, json_true());
			add_libraries(input, names, &libraries);
		}
	}
	fragment_await_needs();
	return libraries;
}

// assimp skips indented lines, and needs the materials before their first use.
static struct bytes tidy(struct bytes text, bool has_libraries) {
	struct array tidied = { 0 };
	const char *start = has_libraries ? "mtllib all.mtl\n" : "# no materials\n";
	fragment_write(&tidied, start, strlen(start));
	while (text.size > 0) {
		struct bytes line = text_take_line(&text);
		const uint8_t *comment = memmem(line.data, line.size, " #", 2);
		bool has_numbers = line.size > 0 && (*line.data == 'v' || *line.data == 'f');
		line.size = comment && has_numbers ? (size_t)(comment - line.data) : line.size;
		if (has_numbers || !text_take_word(&line, "mtllib")) {
			write_line(&tidied, line);
		}
	}
	return (struct bytes){ tidied.items, tidied.count };
}

void format_decode_obj(const struct input *input) {
	static const char one_point[] = "v 0 0 0\np 1\n";
	struct array libraries = gather_libraries(input);
	struct bytes text = input->only_lists ? (struct bytes){ (const uint8_t *)one_point, strlen(one_point) }
										  : text_of(input->model);
	const struct aiScene *scene =
		importer_read(obj.name, tidy(text, libraries.count > 0), find_libraries, &libraries);
	if (!input->only_lists) {
		plain_convert(&obj, scene);
		return;
	}
	for (unsigned i = 0; i < scene->mNumMaterials; i++) {
		plain_material(&obj, scene->mMaterials[i], true);
	}
}
