// What the checks of `rasterctl doctor` share.
#pragma once

#include <jansson.h>
#include <rasterd.h>

#include "command/options.h"

// A problem keeps the screen black, or the caller from drawing on it.
enum doctor_level { DOCTOR_OK, DOCTOR_NOTE, DOCTOR_WARNING, DOCTOR_PROBLEM };

struct doctor {
	const struct options *options;
	json_t *findings;
	bool is_system; // the socket is the service's
	bool may_be_running; // though it cannot be asked
	struct rasterd *daemon; // NULL unless it answers, as are these results
	json_t *info, *stats;
};

// The advice, which is optional, is what to do about it.
__attribute__((format(printf, 5, 6))) void doctor_note(struct doctor *doctor, const char *topic,
	enum doctor_level level, const char *advice, const char *format, ...);

// In this order.
void doctor_reach_daemon(struct doctor *doctor);
void doctor_check_config(struct doctor *doctor);
void doctor_check_picture(struct doctor *doctor);
void doctor_check_devices(struct doctor *doctor);

// Waits only a while, and returns whether a reply came. A request that failed has no `json`.
bool doctor_ask(struct doctor *doctor, const char *method, struct rasterd_message *reply);
// The result, or NULL.
json_t *doctor_query(struct doctor *doctor, const char *method);
