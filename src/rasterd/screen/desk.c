#include "rasterd/screen/desk.h"

#include <string.h>

#include "base/util.h"
#include "raster/target.h"

enum { USUAL_WIDTH = 1920, USUAL_HEIGHT = 1080 };

#define FOR_EACH_OUTPUT(output, desk) \
	for (struct desk_output *output = (desk)->outputs; output < (desk)->outputs + (desk)->count; output++)

const struct desk_output *desk_find(const struct desk *desk, const char *name) {
	for (size_t i = 0; i < desk->count; i++) {
		if (desk->outputs[i].is_present && strcasecmp(desk->outputs[i].name, name) == 0) {
			return &desk->outputs[i];
		}
	}
	return NULL;
}

// How good a claim an output has to its position; 0 is none.
static int rank(const struct desk_output *output) {
	if (!output->is_present) {
		return output->keeps_room ? 1 : 0;
	}
	return output->is_named ? 2 : 3;
}

// The output that holds the position of this one, or NULL.
static const struct desk_output *find_holder(struct desk *desk, const struct desk_output *output) {
	const struct desk_output *holder = NULL;
	FOR_EACH_OUTPUT(other, desk) {
		if (other->x == output->x && other->y == output->y && rank(other) > (holder ? rank(holder) : 0)) {
			holder = other;
		}
	}
	return holder;
}

static void put(struct desk *desk, struct desk_output *output, int x, int y) {
	struct raster_rect rect = raster_target_upright(&output->target);
	rect.x = CLAMP(x, 0, RASTER_MAX_SURFACE_SIZE - rect.width);
	rect.y = CLAMP(y, 0, RASTER_MAX_SURFACE_SIZE - rect.height);
	output->target.rect = rect;
	desk->width = MAX(desk->width, rect.x + rect.width);
	desk->height = MAX(desk->height, rect.y + rect.height);
}

static void add_region(struct desk *desk, const char name[DISPLAY_NAME_SIZE], struct raster_rect rect) {
	struct frame_region *region = &desk->regions[desk->region_count++];
	memcpy(region->output, name, sizeof(region->output));
	region->rect = rect;
}

static void put_page(struct desk *desk) {
	FOR_EACH_OUTPUT(output, desk) {
		if (find_holder(desk, output) == output) {
			put(desk, output, output->x, output->y);
		}
	}
	add_region(
		desk, (char[DISPLAY_NAME_SIZE]){ "" }, (struct raster_rect){ 0, 0, desk->width, desk->height });
}

// Those with scenes of their own follow the page in rows, like words.
static void put_others(struct desk *desk) {
	int x = desk->width;
	int y = 0;
	FOR_EACH_OUTPUT(output, desk) {
		const struct desk_output *holder = find_holder(desk, output);
		if (!output->is_present || holder == output) {
			continue;
		}
		if (!output->is_named) {
			output->target.rect = holder->target.rect;
			continue;
		}
		const int width = raster_target_upright(&output->target).width;
		if (x + width > RASTER_MAX_SURFACE_SIZE) {
			x = 0;
			y = desk->height;
		}
		put(desk, output, x, y);
		x += width;
	}
}

void desk_arrange(struct desk *desk) {
	bool has_any = false;
	FOR_EACH_OUTPUT(output, desk) {
		has_any |= output->is_present;
	}
	if (!has_any) {
		desk->width = desk->width ?: USUAL_WIDTH;
		desk->height = desk->height ?: USUAL_HEIGHT;
		return;
	}
	desk->width = desk->height = 0;
	desk->region_count = 0;
	put_page(desk);
	put_others(desk);
	FOR_EACH_OUTPUT(output, desk) {
		if (output->is_present) {
			add_region(desk, output->name, output->target.rect);
		}
	}
}

bool desk_follow_layers(struct desk *desk, const struct frame *frame, uint64_t time_ns) {
	bool has_changed = false;
	FOR_EACH_OUTPUT(output, desk) {
		const bool is_named = frame_names_output(frame, output->name, time_ns);
		has_changed |= is_named != output->is_named;
		output->is_named = is_named;
	}
	if (has_changed) {
		desk_arrange(desk);
	}
	return has_changed;
}
