// Notices that a scene file, or a file that it names, has been saved.
//
// It compares what stat() says, and so sees renames, symbolic links and network file systems alike.
#pragma once

#include "base/array.h"

enum { WATCH_INTERVAL_MS = 100 };

struct watch {
	const char *path; // of the scene file; the rest starts as zero
	struct array files;
	bool lacks_source; // so the list may be incomplete
	bool is_changing;
	unsigned looks;
};

// Lists the files afresh. Call it before reading them, so that no save is missed.
void watch_reset(struct watch *watch);
// Call it at each interval. It returns true once something has changed and then been left alone.
bool watch_look(struct watch *watch);
