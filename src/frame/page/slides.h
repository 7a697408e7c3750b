// A group that shows its children one at a time.
#pragma once

#include "frame/page/draft.h"

// Says which children show now. Returns whether a fade between two of them runs or has just ended.
bool slides_plan(struct draft *draft);
// Whether its group has it out of sight. Only a child of a group with slides may ask.
bool slides_hide(const struct instance *child);
