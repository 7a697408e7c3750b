// Which outputs there are, and their settings.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "raster/target.h"
#include "rasterd/screen/outputs_state.h"

static struct desk_output *place_of(struct output *output) {
	return &output->all->desk.outputs[output - output->all->items];
}

static void announce(struct outputs *outputs) {
	sd_event_source_set_enabled(outputs->news, SD_EVENT_ONESHOT);
}

static void rearrange(struct outputs *outputs) {
	desk_arrange(&outputs->desk);
	outputs->frames_held = 0;
	outputs->is_rearranged = true;
	announce(outputs);
}

static bool apply_brightness(struct output *output, int percent, struct error *error) {
	if (!display_set_backlight(output->display, percent / 100.0, error)) {
		return false;
	}
	output->brightness = percent;
	return true;
}

static void restore_brightness(struct output *output) {
	struct error why;
	if (output->brightness >= 0 && display_backlight(output->display) >= 0 &&
		!apply_brightness(output, output->brightness, &why)) {
		log_warning("%s: %s", place_of(output)->name, why.message);
	}
}

static void follow_options(struct output *output) {
	struct desk_output *place = place_of(output);
	const struct options *all = output->all->options;
	const struct output_options *options = options_output(all, place->name);
	place->keeps_room = display_settings_find(&all->displays, place->name)->use != DISPLAY_OFF;
	place->x = options->position.x;
	place->y = options->position.y;
	if (options->brightness != output->configured_brightness) {
		output->brightness = output->configured_brightness = options->brightness;
	}
	if (place->is_present) {
		place->target.rotation = options->rotation == OPTIONS_ROTATION_AUTO
			? display_output(output->display)->panel_rotation
			: (enum raster_rotation)(options->rotation / 90);
		restore_brightness(output);
	}
}

static void handle_lost(void *context, const struct error *why) {
	struct output *output = context;
	log_warning("lost the display %s: %s", place_of(output)->name, why->message);
	output->state = output->state == OUTPUT_ACQUIRED ? OUTPUT_ABANDONED : OUTPUT_ABSENT;
	place_of(output)->is_present = false;
	rearrange(output->all);
}

// The one that last had this name, or a new one, or failing that any whose screen has gone.
static struct output *find_room(struct outputs *outputs, const char *name) {
	struct output *spare = NULL;
	for (struct output *output = outputs->items; output < outputs->items + outputs->desk.count; output++) {
		if (output->state == OUTPUT_ABSENT && strcmp(place_of(output)->name, name) == 0) {
			return output;
		}
		spare = output->state == OUTPUT_ABSENT ? output : spare;
	}
	spare = outputs->desk.count < DISPLAY_MAX_OUTPUTS ? &outputs->items[outputs->desk.count++] : spare;
	if (spare) {
		*spare = (struct output){ .all = outputs, .brightness = -1, .configured_brightness = -1 };
		*place_of(spare) = (struct desk_output){ 0 };
		memcpy(place_of(spare)->name, name, DISPLAY_NAME_SIZE);
	}
	return spare;
}

static void ignore_loss(void *context, const struct error *why) {
	(void)context, (void)why;
}

static void handle_added(void *context, struct display *display) {
	struct outputs *outputs = context;
	const struct display_output *screen = display_output(display);
	struct output *output = find_room(outputs, screen->name);
	display_listen(display,
		&(struct display_listener){ outputs_handle_shown, output ? handle_lost : ignore_loss, output });
	if (!output) {
		log_warning("%s stays black: there may be at most %d outputs", screen->name, DISPLAY_MAX_OUTPUTS);
		return;
	}
	if (strcmp(screen->backend, "headless") != 0) {
		log_info("drawing on %s at %dx%d", screen->name, screen->width, screen->height);
	}
	const struct options *options = outputs->options;
	if (options->output_count > 0 && options_output(options, screen->name) == &options->any_output) {
		log_info("no [output NAME] section is for %s; check their names if one should be", screen->name);
	}
	output->state = OUTPUT_FREE;
	output->display = display;
	place_of(output)->is_present = true;
	place_of(output)->target =
		(struct raster_target){ .surface = { .width = screen->width, .height = screen->height },
			.format = screen->format };
	follow_options(output);
	if (outputs->is_off) {
		display_set_power(display, false);
	}
	rearrange(outputs);
}

static int handle_news(sd_event_source *source, void *context) {
	(void)source;
	struct outputs *outputs = context;
	outputs_check_shown(outputs); // for the output that it waited for may be lost
	outputs->listener.changed(outputs->listener.context);
	return 0;
}

static void handle_seat(void *context) {
	const struct outputs *outputs = context;
	outputs->listener.seat_changed(outputs->listener.context);
}

struct outputs *outputs_create(sd_event *loop, const struct options *options,
	const struct outputs_listener *listener, struct error *error) {
	struct outputs *outputs = calloc(1, sizeof(*outputs));
	if (!outputs || sd_event_add_defer(loop, &outputs->news, handle_news, outputs) < 0) {
		free(outputs);
		error_set(error, "out of memory");
		return NULL;
	}
	sd_event_source_set_enabled(outputs->news, SD_EVENT_OFF);
	// Clients are not to see the outputs between a change and its news.
	sd_event_source_set_priority(outputs->news, SD_EVENT_PRIORITY_NORMAL - 1);
	outputs->options = options;
	outputs->listener = *listener;
	desk_arrange(&outputs->desk);
	const struct displays_listener own = {
		.added = handle_added, .seat_changed = handle_seat, .context = outputs
	};
	outputs->displays = displays_create(loop, &options->displays, &own, error);
	if (!outputs->displays) {
		outputs_destroy(outputs);
		return NULL;
	}
	return outputs;
}

void outputs_destroy(struct outputs *outputs) {
	if (outputs) {
		displays_destroy(outputs->displays);
		sd_event_source_disable_unref(outputs->news);
		free(outputs);
	}
}

void outputs_configure(struct outputs *outputs) {
	displays_configure(outputs->displays, &outputs->options->displays);
	for (size_t i = 0; i < outputs->desk.count; i++) {
		follow_options(&outputs->items[i]);
	}
	rearrange(outputs);
}

struct displays *outputs_displays(const struct outputs *outputs) {
	return outputs->displays;
}

const struct desk *outputs_desk(const struct outputs *outputs) {
	return &outputs->desk;
}

void outputs_follow_layers(struct outputs *outputs, const struct desk *copy) {
	for (size_t i = 0; i < copy->count; i++) {
		outputs->desk.outputs[i].is_named = copy->outputs[i].is_named;
	}
	rearrange(outputs);
}

void outputs_describe(struct outputs *outputs, struct screen_status *status) {
	status->outputs = outputs->statuses;
	status->output_count = 0;
	for (size_t i = 0; i < outputs->desk.count; i++) {
		const struct desk_output *place = &outputs->desk.outputs[i];
		if (!place->is_present) {
			continue;
		}
		const struct display_output *screen = display_output(outputs->items[i].display);
		const struct raster_rect upright = raster_target_upright(&place->target);
		const double backlight = display_backlight(outputs->items[i].display);
		outputs->statuses[status->output_count++] = (struct output_status){
			.name = screen->name,
			.backend = screen->backend,
			.width = upright.width,
			.height = upright.height,
			.refresh_ns = screen->refresh_ns,
			.target = &place->target,
			.brightness = backlight < 0 ? -1 : (int)lround(backlight * 100),
		};
	}
	status->output = status->output_count > 0 ? status->outputs : NULL;
	status->problem = displays_problem(outputs->displays);
}

void outputs_set_power(struct outputs *outputs, bool is_on) {
	for (size_t i = 0; outputs->is_off == is_on && i < outputs->desk.count; i++) {
		if (outputs->desk.outputs[i].is_present) {
			display_set_power(outputs->items[i].display, is_on);
		}
	}
	outputs->is_off = !is_on;
	announce(outputs);
}

bool outputs_set_brightness(struct outputs *outputs, const char *name, int percent, struct error *error) {
	bool has_any = false;
	for (struct output *output = outputs->items; output < outputs->items + outputs->desk.count; output++) {
		const struct desk_output *place = place_of(output);
		if (!place->is_present || (name && strcasecmp(name, place->name) != 0) ||
			display_backlight(output->display) < 0) {
			continue;
		}
		if (!apply_brightness(output, percent, error)) {
			return false;
		}
		has_any = true;
		announce(outputs);
	}
	return has_any || error_set(error, "%s has %s backlight", name ?: "no output", name ? "no" : "a");
}
