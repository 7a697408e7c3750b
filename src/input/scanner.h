// Gathers text that is typed faster than a person can, as by a barcode scanner or a card reader.
#pragma once

#include <systemd/sd-event.h>

#include "input/report.h"

struct scanner {
	input_handler *handler;
	void *context;
	sd_event_source *pause;
	uint64_t last_ns;
	size_t characters, size;
	char device[128];
	char text[8192]; // more than a QR code holds
};

// Returns false when out of memory.
bool scanner_init(struct scanner *scanner, sd_event *loop, input_handler *handler, void *context);
void scanner_finish(struct scanner *scanner);

// Takes a key that was pressed. An INPUT_SCAN follows the end of a burst.
void scanner_add(struct scanner *scanner, const struct input_report *key);
