// Reads the params of methods that are not the scene's. Each fails the call when it returns false.
#pragma once

#include "protocol/request.h"

bool param_name(struct request *request, struct call *call, const char *key, const char **name);
// A missing one leaves *number alone, unless that is below `low`.
bool param_integer(
	struct request *request, struct call *call, const char *key, int low, int high, int *number);
// Finds its index in `words`, which end in NULL. A missing one leaves *index alone, unless that is negative.
bool param_choice(
	struct request *request, struct call *call, const char *key, const char *const *words, int *index);
