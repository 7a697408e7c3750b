#include "display/verdict.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/util.h"

const char *verdict_advice(enum verdict verdict) {
	static const char load_driver[] = "load the kernel's driver for the graphics card";
	static const char *const advice[] = {
		[VERDICT_NO_CARD] = load_driver,
		[VERDICT_NO_CONNECTORS] = load_driver,
		[VERDICT_NOT_CONNECTED] = "connect a screen and switch it on",
		[VERDICT_TURNED_OFF] = "enable an output in the configuration",
		[VERDICT_CANNOT_OPEN] = load_driver,
		[VERDICT_NO_CRTC] = "disconnect another screen, or turn it off in the configuration",
		[VERDICT_NO_PERMISSION] = "join the group \"video\" and log in again",
		[VERDICT_HELD] = "stop the desktop, splash screen or rasterd that is DRM master",
		[VERDICT_NO_SEAT] = "switch back to the console that rasterd started on",
		[VERDICT_FAILING] = "see what the driver says in the kernel's log",
		[VERDICT_USABLE] = "",
	};
	return advice[verdict];
}

static void append(struct error *list, const char *remark) {
	error_set(list, "%s%s%s", list->message, *list->message ? ", " : "", remark);
}

void verdicts_add(struct verdicts *verdicts, enum verdict verdict, const char *format, ...) {
	struct error remark;
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(remark.message, sizeof(remark.message), format, arguments);
	va_end(arguments);
	append(&verdicts->all, remark.message);
	if (verdict >= VERDICT_CANNOT_OPEN) {
		append(&verdicts->grave, remark.message);
	}
	verdicts->nearest = MAX(verdicts->nearest, verdict);
}

void verdicts_sum_up(const struct verdicts *verdicts, bool has_picture, struct error *problem) {
	const char *advice = verdict_advice(verdicts->nearest);
	*problem->message = '\0';
	if (!has_picture) {
		error_set(problem, "no usable display: %s; %s", verdicts->all.message, advice);
	} else if (*verdicts->grave.message) {
		error_set(problem, "%s; %s", verdicts->grave.message, advice);
	}
}
