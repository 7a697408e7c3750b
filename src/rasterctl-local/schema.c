#include <stdio.h>

#include "rasterctl-local/commands.h"
#include "scene/query/query.h"

bool command_schema(const struct options *options, struct error *error) {
	(void)options;
	json_t *schema = scene_schema();
	if (!schema) {
		return error_set(error, "out of memory");
	}
	bool ok =
		json_dumpf(schema, stdout, JSON_INDENT(1) | JSON_REAL_PRECISION(15)) == 0 && putchar('\n') != EOF;
	json_decref(schema);
	return ok || error_set(error, "cannot write the schema");
}
