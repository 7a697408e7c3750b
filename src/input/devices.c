#include "input/devices.h"

#include <errno.h>
#include <linux/input.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/queue.h>

#include "base/log.h"
#include "base/util.h"
#include "display/seat.h"
#include "input/control.h"
#include "input/desktop.h"

// One that is refused has neither reader.
struct device {
	LIST_ENTRY(device) link;
	struct udev_device *node;
	struct input_device facts;
	int fd; // or negative
	bool is_grabbed;
	struct libinput_device *desktop;
	struct control *control;
};

struct devices {
	sd_event *loop;
	struct input *input;
	struct seat *seat;
	struct udev *udev;
	struct udev_monitor *monitor;
	sd_event_source *source;
	struct desktop desktop;
	LIST_HEAD(, device) list;
};

static struct device *find_device(const struct devices *devices, struct udev_device *node) {
	struct device *device = LIST_FIRST(&devices->list);
	while (device && udev_device_get_devnum(device->node) != udev_device_get_devnum(node)) {
		device = LIST_NEXT(device, link);
	}
	return device;
}

// The kernel and logind act on these by themselves, unless the device is grabbed.
static bool has_system_keys(struct libinput_device *device) {
	static const uint32_t keys[] = { KEY_SYSRQ, KEY_POWER, KEY_SLEEP, KEY_SUSPEND, KEY_RESTART };
	for (size_t i = 0; i < LENGTH(keys); i++) {
		if (libinput_device_keyboard_has_key(device, keys[i]) > 0) {
			return true;
		}
	}
	return false;
}

static bool is_plugged_in_keyboard(const struct input_device *facts) {
	return input_device_is(facts, INPUT_KIND_KEYBOARD) && !facts->is_built_in;
}

static bool needs_grabbing(const struct devices *devices, const struct device *device) {
	const struct input_device *facts = &device->facts;
	if (!is_plugged_in_keyboard(facts)) {
		return false;
	}
	if (!input_device_may_send(facts, INPUT_KIND_KEYBOARD)) {
		return seat_owns(devices->seat, SEAT_SCREENS);
	}
	// A grab silences the second reader of a device that has two, so it must be worth the loss of a dial.
	const bool is_spared = device->desktop && device->control && !has_system_keys(device->desktop);
	return seat_owns(devices->seat, SEAT_KEYBOARDS) && !is_spared;
}

static void grab_device(const struct devices *devices, struct device *device) {
	if (device->is_grabbed || !needs_grabbing(devices, device)) {
		return;
	}
	device->is_grabbed = ioctl(device->fd, EVIOCGRAB, 1UL) == 0;
	if (!device->is_grabbed) {
		log_warning(
			"cannot keep the keys of %s from other programs: %s", device->facts.path, strerror(errno));
	}
}

static bool open_device(struct devices *devices, struct device *device) {
	const char *path = device->facts.path;
	device->fd = seat_open_device(devices->seat, path);
	if (device->fd < 0) {
		log_warning("cannot open %s: %s%s", path, strerror(-device->fd),
			device->fd == -EACCES ? "; join the group \"input\" and log in again" : "");
		return false;
	}
	return true;
}

// Returns false if there is no reason to keep it.
static bool start_device(struct devices *devices, struct device *device) {
	struct input_device *facts = &device->facts;
	if (input_device_is_refused(facts)) {
		return !is_plugged_in_keyboard(facts) || open_device(devices, device);
	}
	if (!open_device(devices, device)) {
		return false;
	}
	device->desktop = desktop_add(&devices->desktop, facts, device->fd);
	device->control = control_create(
		devices->loop, devices->input, facts, device->fd, device->desktop ? CONTROL_DIALS : CONTROL_ALL);
	return device->desktop || device->control;
}

static void drop_device(struct devices *devices, struct device *device) {
	if (device->desktop) {
		desktop_remove(&devices->desktop, device->desktop);
	}
	if (device->control) {
		control_release_buttons(device->control);
	}
	control_destroy(device->control);
	if (device->fd >= 0) {
		seat_close_device(devices->seat, device->fd);
	}
	udev_device_unref(device->node);
	LIST_REMOVE(device, link);
	free(device);
}

static void add_device(void *context, struct udev_device *node) {
	struct devices *devices = context;
	struct input_device facts;
	const bool is_new = input_device_describe(&facts, node, input_settings(devices->input)->refused_kinds) &&
		!find_device(devices, node);
	struct device *device = is_new ? malloc(sizeof(*device)) : NULL;
	if (!device) {
		return;
	}
	*device = (struct device){ .node = udev_device_ref(node), .facts = facts, .fd = -1 };
	LIST_INSERT_HEAD(&devices->list, device, link);
	if (start_device(devices, device)) {
		grab_device(devices, device);
		log_info("input device %s: %s", input_device_is_refused(&facts) ? "refused" : "added", facts.name);
	} else {
		drop_device(devices, device);
	}
}

// A change may bring new udev properties, so the device is opened again.
static int handle_hotplug(sd_event_source *source, int fd, uint32_t events, void *context) {
	(void)source, (void)fd, (void)events;
	struct devices *devices = context;
	struct udev_device *node = udev_monitor_receive_device(devices->monitor);
	if (!node) {
		return 0;
	}
	const char *action = udev_device_get_action(node) ?: "";
	const bool is_removed = strcmp(action, "remove") == 0;
	struct device *device = find_device(devices, node);
	if (device && (is_removed || strcmp(action, "change") == 0)) {
		log_info("input device %s: %s", is_removed ? "removed" : "changed", device->facts.name);
		drop_device(devices, device);
	}
	if (!is_removed) {
		add_device(devices, node);
	}
	udev_device_unref(node);
	return 0;
}

static bool watch_udev(struct devices *devices) {
	devices->udev = udev_new();
	devices->monitor = udev_monitor_new_from_netlink(devices->udev, "udev");
	return devices->monitor &&
		udev_monitor_filter_add_match_subsystem_devtype(devices->monitor, "input", NULL) >= 0 &&
		udev_monitor_enable_receiving(devices->monitor) >= 0 &&
		sd_event_add_io(devices->loop, &devices->source, udev_monitor_get_fd(devices->monitor), EPOLLIN,
			handle_hotplug, devices) >= 0;
}

struct devices *devices_create(sd_event *loop, struct input *input, struct seat *seat, struct error *error) {
	struct devices *devices = malloc(sizeof(*devices));
	if (!devices) {
		error_set(error, "out of memory");
		return NULL;
	}
	*devices = (struct devices){ .loop = loop, .input = input, .seat = seat };
	if (!desktop_init(&devices->desktop, loop, input, error) ||
		!(watch_udev(devices) || error_set(error, "cannot watch udev for input devices"))) {
		devices_destroy(devices);
		return NULL;
	}
	devices_reopen(devices);
	return devices;
}

void devices_reopen(struct devices *devices) {
	if (!devices) {
		return;
	}
	for (struct device *device = LIST_FIRST(&devices->list), *next; device; device = next) {
		next = LIST_NEXT(device, link);
		if (device->facts.refused_kinds != input_settings(devices->input)->refused_kinds) {
			drop_device(devices, device);
		}
	}
	input_nodes_visit(devices->udev, add_device, devices);
}

void devices_grab(struct devices *devices) {
	struct device *device;
	LIST_FOREACH(device, &devices->list, link) {
		grab_device(devices, device);
	}
}

void devices_destroy(struct devices *devices) {
	if (!devices) {
		return;
	}
	for (struct device *device = LIST_FIRST(&devices->list), *next; device; device = next) {
		next = LIST_NEXT(device, link);
		drop_device(devices, device);
	}
	desktop_finish(&devices->desktop);
	sd_event_source_disable_unref(devices->source);
	udev_monitor_unref(devices->monitor);
	udev_unref(devices->udev);
	free(devices);
}
