// usage: uinput NAME CAPABILITY...
// Is an input device for as long as it runs, and sends each "CODE VALUE" of standard input as an event.
#include <err.h>
#include <libevdev/libevdev-uinput.h>
#include <stdio.h>
#include <stdlib.h>

enum { AXIS_MAX = 4095, LAST_SLOT = 9 };

static void enable(struct libevdev *device, const char *name) {
	int property = libevdev_property_from_name(name);
	if (property >= 0) {
		libevdev_enable_property(device, property);
		return;
	}
	int type = libevdev_event_type_from_code_name(name);
	int code = libevdev_event_code_from_code_name(name);
	struct input_absinfo axis = { .maximum = code == ABS_MT_SLOT ? LAST_SLOT : AXIS_MAX };
	if (libevdev_enable_event_code(device, type, code, type == EV_ABS ? &axis : NULL) < 0) {
		errx(1, "cannot enable %s", name);
	}
}

int main(int argc, char **argv) {
	struct libevdev *device = libevdev_new();
	libevdev_set_name(device, argv[1]);
	for (int i = 2; i < argc; i++) {
		enable(device, argv[i]);
	}
	struct libevdev_uinput *uinput;
	if (libevdev_uinput_create_from_device(device, LIBEVDEV_UINPUT_OPEN_MANAGED, &uinput) < 0) {
		err(1, "cannot create the device");
	}
	char name[64];
	char value[16];
	while (scanf("%63s %15s", name, value) == 2) {
		if (libevdev_uinput_write_event(uinput, libevdev_event_type_from_code_name(name),
				libevdev_event_code_from_code_name(name), (int)strtol(value, NULL, 10)) < 0) {
			errx(1, "cannot send %s", name);
		}
	}
	libevdev_uinput_destroy(uinput);
	libevdev_free(device);
	return 0;
}
