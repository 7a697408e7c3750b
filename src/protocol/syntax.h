// Parses a line of JSON, and says where in the document a mistake is.
#pragma once

#include <jansson.h>
#include <stdatomic.h>
#include <stdbool.h>

#include "socket/connection.h"

struct parsed_line {
	// NULL if the line is not JSON. It survives a duplicate key, \u0000 or a number such as NaN, so that
	// the requests can be answered by id and their blobs consumed.
	json_t *document;
	bool failed;
	json_t *fault;
	size_t member; // of a batch: the one that the fault is in
};

struct parsed_line syntax_parse(struct line line, const atomic_bool *cancel);
