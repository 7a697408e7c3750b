#include "input/key_name.h"

#include <libevdev/libevdev.h>

const char *key_name(uint32_t code) {
	const char *name = libevdev_event_code_get_name(EV_KEY, code);
	return name ? name : "";
}
