#include "input/seat.h"

#include <libudev.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

#include "base/log.h"
#include "input/control.h"
#include "input/desktop.h"

// It has at least one of the two readers.
struct device {
	LIST_ENTRY(device) link;
	dev_t number;
	struct libinput_device *desktop;
	struct control *control;
};

struct seat {
	sd_event *loop;
	struct input *input;
	struct udev *udev;
	struct udev_monitor *monitor;
	sd_event_source *source;
	struct desktop desktop;
	LIST_HEAD(, device) devices;
};

static bool is_set(struct udev_device *node, const char *property) {
	const char *value = udev_device_get_property_value(node, property);
	return value && strcmp(value, "0") != 0;
}

// An accelerometer is never at rest, and is no person's doing.
static bool is_wanted(struct udev_device *node) {
	return strncmp(udev_device_get_sysname(node), "event", strlen("event")) == 0 &&
		udev_device_get_devnode(node) &&
		strcmp(udev_device_get_property_value(node, "ID_SEAT") ?: "seat0", "seat0") == 0 &&
		!is_set(node, "LIBINPUT_IGNORE_DEVICE") && !is_set(node, "ID_INPUT_ACCELEROMETER");
}

static struct device *find_device(const struct seat *seat, struct udev_device *node) {
	struct device *device = LIST_FIRST(&seat->devices);
	while (device && device->number != udev_device_get_devnum(node)) {
		device = LIST_NEXT(device, link);
	}
	return device;
}

static const char *device_name(const struct device *device) {
	return device->desktop ? libinput_device_get_name(device->desktop) : control_name(device->control);
}

static enum control_share share_left(struct libinput_device *desktop) {
	if (!desktop) {
		return CONTROL_ALL;
	}
	return desktop_has_position(desktop) ? CONTROL_DIALS : CONTROL_ALL_BUT_KEYS;
}

static void add_device(struct seat *seat, struct udev_device *node) {
	struct device *device = is_wanted(node) && !find_device(seat, node) ? malloc(sizeof(*device)) : NULL;
	if (!device) {
		return;
	}
	const char *path = udev_device_get_devnode(node);
	device->number = udev_device_get_devnum(node);
	device->desktop = desktop_add(&seat->desktop, path);
	device->control = control_create(seat->loop, seat->input, path, share_left(device->desktop));
	if (!device->desktop && !device->control) {
		free(device);
		return;
	}
	LIST_INSERT_HEAD(&seat->devices, device, link);
	log_info("input device added: %s", device_name(device));
}

static void remove_device(struct seat *seat, struct device *device) {
	log_info("input device removed: %s", device_name(device));
	if (device->desktop) {
		desktop_remove(&seat->desktop, device->desktop);
	}
	if (device->control) {
		control_release_buttons(device->control);
	}
	control_destroy(device->control);
	LIST_REMOVE(device, link);
	free(device);
}

static int handle_hotplug(sd_event_source *source, int fd, uint32_t events, void *context) {
	(void)source, (void)fd, (void)events;
	struct seat *seat = context;
	struct udev_device *node = udev_monitor_receive_device(seat->monitor);
	if (!node) {
		return 0;
	}
	struct device *device = find_device(seat, node);
	if (strcmp(udev_device_get_action(node) ?: "", "remove") != 0) {
		add_device(seat, node);
	} else if (device) {
		remove_device(seat, device);
	}
	udev_device_unref(node);
	return 0;
}

static bool watch_udev(struct seat *seat) {
	seat->udev = udev_new();
	seat->monitor = udev_monitor_new_from_netlink(seat->udev, "udev");
	return seat->monitor &&
		udev_monitor_filter_add_match_subsystem_devtype(seat->monitor, "input", NULL) >= 0 &&
		udev_monitor_enable_receiving(seat->monitor) >= 0 &&
		sd_event_add_io(seat->loop, &seat->source, udev_monitor_get_fd(seat->monitor), EPOLLIN,
			handle_hotplug, seat) >= 0;
}

// One that udev has yet to look at comes later, as if it were plugged in.
static void add_present_devices(struct seat *seat) {
	struct udev_enumerate *search = udev_enumerate_new(seat->udev);
	udev_enumerate_add_match_subsystem(search, "input");
	udev_enumerate_scan_devices(search);
	struct udev_list_entry *entry;
	udev_list_entry_foreach(entry, udev_enumerate_get_list_entry(search)) {
		struct udev_device *node = udev_device_new_from_syspath(seat->udev, udev_list_entry_get_name(entry));
		if (node && udev_device_get_is_initialized(node) > 0) {
			add_device(seat, node);
		}
		udev_device_unref(node);
	}
	udev_enumerate_unref(search);
}

struct seat *seat_create(sd_event *loop, struct input *input, struct error *error) {
	struct seat *seat = malloc(sizeof(*seat));
	if (!seat) {
		error_set(error, "out of memory");
		return NULL;
	}
	*seat = (struct seat){ .loop = loop, .input = input };
	if (!desktop_init(&seat->desktop, loop, input, error) ||
		!(watch_udev(seat) || error_set(error, "cannot watch udev for input devices"))) {
		seat_destroy(seat);
		return NULL;
	}
	add_present_devices(seat);
	return seat;
}

void seat_destroy(struct seat *seat) {
	if (!seat) {
		return;
	}
	for (struct device *device = LIST_FIRST(&seat->devices), *next; device; device = next) {
		next = LIST_NEXT(device, link);
		if (device->desktop) {
			libinput_device_unref(device->desktop);
		}
		control_destroy(device->control);
		free(device);
	}
	desktop_finish(&seat->desktop);
	sd_event_source_disable_unref(seat->source);
	udev_monitor_unref(seat->monitor);
	udev_unref(seat->udev);
	free(seat);
}
