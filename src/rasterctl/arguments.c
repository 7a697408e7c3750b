#include "rasterctl/arguments.h"

#include <stdio.h>
#include <string.h>

#include "base/util.h"
#include "scene/file/file.h"

enum { STRICT = JSON_DECODE_ANY | JSON_REJECT_DUPLICATES };

json_t *argument_json(const char *word, struct error *error) {
	json_error_t syntax;
	json_t *json =
		strcmp(word, "-") == 0 ? json_loadf(stdin, STRICT, &syntax) : json_loads(word, STRICT, &syntax);
	if (!json) {
		error_set(error, "not JSON at %d:%d: %s", syntax.line, syntax.column, scene_syntax_cause(&syntax));
	}
	return json;
}

// Gate 12 is not a number, and Mr Null has a name.
static bool is_for_text(const char *key, size_t length) {
	static const char *const keys[] = { "text", "id", "name", "layer", "src", "parent", "before", "after",
		"binding", "font", "mesh", "material", "texture", "camera", "mask" };
	for (size_t i = 0; i < LENGTH(keys); i++) {
		if (strlen(keys[i]) == length && strncmp(keys[i], key, length) == 0) {
			return true;
		}
	}
	return false;
}

static bool add_member(json_t *object, const char *word, struct error *error) {
	const char *equals = strchr(word, '=');
	if (!equals || equals == word) {
		return error_set(error, "expected NAME=VALUE, not \"%s\"", word);
	}
	const char *text = equals + 1;
	bool is_forced = equals[-1] == ':';
	size_t length = (size_t)(equals - word) - is_forced;
	if (json_object_getn(object, word, length)) {
		return error_set(error, "%.*s is given twice", (int)length, word);
	}
	json_t *value;
	if (is_forced || (!is_for_text(word, length) && (*text == '[' || *text == '{'))) {
		value = argument_json(text, error);
		if (!value) {
			return error_set(error, "%.*s: %s", (int)length, word, error->message);
		}
	} else {
		value = is_for_text(word, length) ? NULL : json_loads(text, STRICT, NULL);
	}
	return json_object_setn_new(object, word, length, value ?: json_string(text)) == 0 ||
		error_set(error, "\"%s\" is not UTF-8", word);
}

json_t *argument_add(json_t *object, const char *word, struct error *error) {
	if (object && !add_member(object, word, error)) {
		json_decref(object);
		return NULL;
	}
	return object;
}

json_t *arguments_add(json_t *object, const struct options *options, int first, struct error *error) {
	for (int i = first; i < options->word_count; i++) {
		object = argument_add(object, options->words[i], error);
	}
	return object;
}
