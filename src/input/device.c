#include "input/device.h"

#include <linux/input.h>
#include <stdlib.h>
#include <string.h>

#include "base/util.h"

static const char *property(struct udev_device *node, const char *name) {
	return udev_device_get_property_value(node, name) ?: "";
}

static const char *attribute(struct udev_device *node, const char *name) {
	return udev_device_get_sysattr_value(udev_device_get_parent(node), name) ?: "";
}

static bool is_set(struct udev_device *node, const char *name) {
	const char *value = property(node, name);
	return *value && strcmp(value, "0") != 0;
}

// An accelerometer is never at rest, and is no person's doing.
static bool is_wanted(struct udev_device *node) {
	return strncmp(udev_device_get_sysname(node), "event", strlen("event")) == 0 &&
		udev_device_get_devnode(node) &&
		strcmp(udev_device_get_property_value(node, "ID_SEAT") ?: "seat0", "seat0") == 0 &&
		!is_set(node, "LIBINPUT_IGNORE_DEVICE") && !is_set(node, "ID_INPUT_ACCELEROMETER");
}

static unsigned find_kinds(struct udev_device *node) {
	static const struct {
		const char *property;
		enum input_kind kind;
	} tags[] = {
		{ "ID_INPUT_TOUCHSCREEN", INPUT_KIND_TOUCH },
		{ "ID_INPUT_MOUSE", INPUT_KIND_POINTER },
		{ "ID_INPUT_TOUCHPAD", INPUT_KIND_POINTER },
		{ "ID_INPUT_POINTINGSTICK", INPUT_KIND_POINTER },
		{ "ID_INPUT_TABLET", INPUT_KIND_POINTER },
		{ "ID_INPUT_KEYBOARD", INPUT_KIND_KEYBOARD },
		{ "ID_INPUT_KEY", INPUT_KIND_KEYBOARD },
		{ "ID_INPUT_JOYSTICK", INPUT_KIND_CONTROL },
	};
	const bool has_dial =
		strtoul(attribute(node, "capabilities/rel"), NULL, 16) & (1 << REL_DIAL | 1 << REL_MISC);
	unsigned kinds = has_dial ? 1U << INPUT_KIND_CONTROL : 0;
	for (size_t i = 0; i < LENGTH(tags); i++) {
		kinds |= is_set(node, tags[i].property) ? 1U << tags[i].kind : 0;
	}
	return kinds ?: 1U << INPUT_KIND_CONTROL;
}

bool input_device_describe(struct input_device *device, struct udev_device *node, unsigned refused_kinds) {
	if (!is_wanted(node)) {
		return false;
	}
	*device = (struct input_device){
		.name = attribute(node, "name"),
		.path = udev_device_get_devnode(node),
		.port = property(node, "ID_PATH"),
		.output = property(node, "WL_OUTPUT"),
		.kinds = find_kinds(node),
		.refused_kinds = refused_kinds,
		.is_built_in = strtol(attribute(node, "id/bustype"), NULL, 16) == BUS_HOST,
		.calibration = { 1, 0, 0, 0, 1, 0 },
	};
	return true;
}

void input_nodes_visit(
	struct udev *udev, void (*visit)(void *context, struct udev_device *node), void *context) {
	struct udev_enumerate *search = udev_enumerate_new(udev);
	udev_enumerate_add_match_subsystem(search, "input");
	udev_enumerate_scan_devices(search);
	struct udev_list_entry *entry;
	udev_list_entry_foreach(entry, udev_enumerate_get_list_entry(search)) {
		struct udev_device *node = udev_device_new_from_syspath(udev, udev_list_entry_get_name(entry));
		if (node && udev_device_get_is_initialized(node) > 0) {
			visit(context, node);
		}
		udev_device_unref(node);
	}
	udev_enumerate_unref(search);
}
