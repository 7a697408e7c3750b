#include "input/survey.h"

#include <errno.h>
#include <unistd.h>

struct survey {
	const struct input_settings *settings;
	input_finding_handler *handler;
	void *context;
};

static void examine(void *context, struct udev_device *node) {
	const struct survey *survey = context;
	struct input_finding finding;
	if (input_device_describe(&finding.device, node, survey->settings->refused_kinds)) {
		finding.is_refused = input_device_is_refused(&finding.device);
		finding.access_error = access(finding.device.path, R_OK | W_OK) == 0 ? 0 : errno;
		survey->handler(survey->context, &finding);
	}
}

void input_survey(const struct input_settings *settings, input_finding_handler *handler, void *context) {
	struct udev *udev = udev_new();
	input_nodes_visit(udev, examine, &(struct survey){ settings, handler, context });
	udev_unref(udev);
}
