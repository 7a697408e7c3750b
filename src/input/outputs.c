#include "input/outputs.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "raster/target.h"

static struct area area_of(const struct input_output *output) {
	return rect_area(output->target.rect);
}

static struct input_point keep_within(struct area area, struct input_point point) {
	const double margin = 1.0 / 256; // wide enough to survive printing as a short decimal
	return (struct input_point){ fmin(fmax(point.x, area.left), area.right - margin),
		fmin(fmax(point.y, area.top), area.bottom - margin) };
}

static double distance_to(struct area area, struct input_point point) {
	const struct input_point inside = keep_within(area, point);
	return hypot(inside.x - point.x, inside.y - point.y);
}

static struct area find_nearest(const struct input_outputs *outputs, struct input_point point) {
	struct area nearest = { 0, 0, 1, 1 };
	for (size_t i = 0; i < outputs->count; i++) {
		const struct area area = area_of(&outputs->items[i]);
		nearest = i == 0 || distance_to(area, point) < distance_to(nearest, point) ? area : nearest;
	}
	return nearest;
}

struct input_point outputs_confine(const struct input_outputs *outputs, struct input_point point) {
	return keep_within(find_nearest(outputs, point), point);
}

// Whether `other` lies across an edge of `own` that the point is past.
static bool is_across(struct area own, struct area other, struct input_point point) {
	const struct area shared = area_intersect(own, other);
	if (shared.top < shared.bottom) {
		return other.left >= own.right ? point.x >= own.right : other.right <= own.left && point.x < own.left;
	}
	return shared.left < shared.right &&
		(other.top >= own.bottom ? point.y >= own.bottom : point.y < own.top);
}

struct input_point outputs_move(
	const struct input_outputs *outputs, struct input_point from, double dx, double dy) {
	const struct input_point to = { from.x + dx, from.y + dy };
	const struct area own = find_nearest(outputs, from);
	struct area best = find_nearest(outputs, to);
	double least = memcmp(&best, &own, sizeof(own)) == 0 ? INFINITY : distance_to(best, to);
	for (size_t i = 0; i < outputs->count; i++) {
		const struct area other = area_of(&outputs->items[i]);
		if (is_across(own, other, to) && distance_to(other, to) < least) {
			best = other;
			least = distance_to(other, to);
		}
	}
	return keep_within(best, to);
}

static const struct touch_settings *find_settings(const struct input_settings *settings, const char *output) {
	static const struct touch_settings none;
	const struct touch_settings *general = &none;
	for (size_t i = 0; i < settings->touch_count; i++) {
		const struct touch_settings *touch = &settings->touch[i];
		if (touch->output && strcasecmp(touch->output, output) == 0) {
			return touch;
		}
		general = touch->output ? general : touch;
	}
	return general;
}

// A name may hold brackets, so the pattern is also tried as it stands.
static bool matches(const char *pattern, const char *text) {
	return *text && (strcmp(pattern, text) == 0 || fnmatch(pattern, text, 0) == 0);
}

static bool is_named(const struct input_device *device, const char *pattern) {
	return pattern &&
		(matches(pattern, device->name) || matches(pattern, device->port) || matches(pattern, device->path));
}

// Of the output that the settings give the device to, or else udev; or empty.
static const char *find_owner(const struct input_settings *settings, const struct input_device *device) {
	for (size_t i = 0; i < settings->touch_count; i++) {
		if (settings->touch[i].output && is_named(device, settings->touch[i].device)) {
			return settings->touch[i].output;
		}
	}
	return device->output;
}

static bool is_panel(const char *connector) {
	static const char *const types[] = { "DSI-*", "eDP-*", "LVDS-*", "DPI-*", "SPI-*" };
	bool found = false;
	for (size_t i = 0; i < LENGTH(types); i++) {
		found |= matches(types[i], connector);
	}
	return found;
}

// A device that nobody named goes to an output that has none, and there to a built-in panel.
static int rank_as_default(const struct input_settings *settings, const struct input_output *output) {
	return (find_settings(settings, output->name)->device ? 0 : 2) + is_panel(output->name);
}

static const struct input_output *find_output(
	const struct input_outputs *outputs, const struct input_settings *settings, const char *owner) {
	const struct input_output *best = NULL;
	for (const struct input_output *output = outputs->items; output < outputs->items + outputs->count;
		 output++) {
		if (*owner ? strcasecmp(output->name, owner) == 0
				   : !best || rank_as_default(settings, output) > rank_as_default(settings, best)) {
			best = output;
		}
	}
	return best;
}

static struct input_point calibrate(const float matrix[6], struct input_point point) {
	return (struct input_point){ matrix[0] * point.x + matrix[1] * point.y + matrix[2],
		matrix[3] * point.x + matrix[4] * point.y + matrix[5] };
}

static struct area find_extent(const struct input_outputs *outputs) {
	struct area extent = { 0 };
	for (size_t i = 0; i < outputs->count; i++) {
		extent = area_union(extent, area_of(&outputs->items[i]));
	}
	return extent;
}

bool outputs_locate(const struct input_outputs *outputs, const struct input_settings *settings,
	const struct input_device *device, struct input_point *point) {
	const char *owner = find_owner(settings, device);
	const struct input_output *output = find_output(outputs, settings, owner);
	if (!output) {
		return !*owner;
	}
	const struct area extent = find_extent(outputs);
	const bool lies_on_it = *owner || input_device_is(device, INPUT_KIND_TOUCH);
	if (!lies_on_it && !area_contains(area_of(output), extent)) {
		*point = calibrate(device->calibration, *point);
		*point = (struct input_point){ extent.left + point->x * (extent.right - extent.left),
			extent.top + point->y * (extent.bottom - extent.top) };
		return true;
	}
	const struct touch_settings *touch = find_settings(settings, output->name);
	*point = calibrate(touch->is_calibrated && lies_on_it ? touch->calibration : device->calibration, *point);
	raster_target_locate(&output->target, &point->x, &point->y);
	*point = keep_within(area_of(output), *point);
	return true;
}
