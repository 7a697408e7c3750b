#pragma once

#include "scene/reading/property.h"

// Goes through a table and its bases, but not what they override. `break` does not leave it.
#define FOR_EACH_PROPERTY(item, table) \
	for (const struct property_table *part_ = (table); part_; part_ = part_->base) \
		for (const struct property *item = part_->properties; \
			 item && item < part_->properties + part_->count; item++) \
			if (property_named(table, item->name) == item)
