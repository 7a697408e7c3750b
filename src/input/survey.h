// Lists the input devices without opening them, so it needs no daemon and disturbs none.
#pragma once

#include "input/device.h"

struct input_finding {
	struct input_device device;
	bool is_refused; // by the settings
	int access_error; // why the caller could not open it directly, as an errno; or 0
};

typedef void input_finding_handler(void *context, const struct input_finding *finding);

void input_survey(const struct input_settings *settings, input_finding_handler *handler, void *context);
