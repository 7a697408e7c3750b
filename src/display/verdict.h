// What stands between the daemon and a picture, gathered into one sentence.
#pragma once

#include "base/error.h"

// From the least hopeful to the most.
enum verdict {
	VERDICT_NO_CARD,
	VERDICT_NO_CONNECTORS,
	VERDICT_NOT_CONNECTED,
	VERDICT_TURNED_OFF,
	// These matter even while some other screen has a picture.
	VERDICT_CANNOT_OPEN,
	VERDICT_NO_CRTC,
	VERDICT_NO_PERMISSION,
	VERDICT_HELD,
	VERDICT_NO_SEAT,
	VERDICT_FAILING,
	VERDICT_USABLE,
};

// Zeroed is empty.
struct verdicts {
	struct error all, grave;
	enum verdict nearest; // to working, which is the one to give advice for
};

__attribute__((format(printf, 3, 4))) void verdicts_add(
	struct verdicts *verdicts, enum verdict verdict, const char *format, ...);
// Leaves `problem` empty if there is none.
void verdicts_sum_up(const struct verdicts *verdicts, bool has_picture, struct error *problem);
const char *verdict_advice(enum verdict verdict);
