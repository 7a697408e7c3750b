// The methods that change a scene: their params, and who prepares each.
#pragma once

#include "scene/edit/transaction.h"

bool operation_prepare(struct reader *reader, struct operation *operation);
