#include "input/scanner.h"

#include <stdio.h>
#include <string.h>

enum { MIN_CHARACTERS = 4, MAX_GAP_NS = 50000000, PAUSE_US = 100000, PAUSE_ACCURACY_US = 1000 };

static void end_burst(struct scanner *scanner) {
	if (scanner->characters >= MIN_CHARACTERS) {
		scanner->handler(scanner->context,
			&(struct input_report){ .type = INPUT_SCAN,
				.time_ns = scanner->last_ns,
				.device = scanner->device,
				.text = scanner->text });
	}
	scanner->characters = scanner->size = 0;
	sd_event_source_set_enabled(scanner->pause, SD_EVENT_OFF);
}

static int handle_pause(sd_event_source *source, uint64_t now, void *context) {
	(void)source, (void)now;
	end_burst(context);
	return 0;
}

void scanner_add(struct scanner *scanner, const struct input_report *key) {
	const size_t size = strlen(key->meaning.text);
	const bool ends = key->code == KEY_ENTER || key->code == KEY_KPENTER || key->code == KEY_TAB;
	if (ends || key->time_ns > scanner->last_ns + MAX_GAP_NS ||
		scanner->size + size >= sizeof(scanner->text)) {
		end_burst(scanner);
	}
	scanner->last_ns = key->time_ns;
	if (size == 0) {
		return;
	}
	memcpy(scanner->text + scanner->size, key->meaning.text, size + 1);
	scanner->size += size;
	scanner->characters++;
	snprintf(scanner->device, sizeof(scanner->device), "%s", key->device);
	sd_event_source_set_time_relative(scanner->pause, PAUSE_US);
	sd_event_source_set_enabled(scanner->pause, SD_EVENT_ONESHOT);
}

bool scanner_init(struct scanner *scanner, sd_event *loop, input_handler *handler, void *context) {
	*scanner = (struct scanner){ .handler = handler, .context = context };
	// Keys that wait to be read come first, since they may belong to the burst.
	return sd_event_add_time(loop, &scanner->pause, CLOCK_MONOTONIC, UINT64_MAX, PAUSE_ACCURACY_US,
			   handle_pause, scanner) >= 0 &&
		sd_event_source_set_priority(scanner->pause, SD_EVENT_PRIORITY_NORMAL + 1) >= 0;
}

void scanner_finish(struct scanner *scanner) {
	sd_event_source_disable_unref(scanner->pause);
}
