#include <sys/stat.h>

#include "base/log.h"
#include "command/remote.h"
#include "command/showing.h"
#include "rasterctl/commands.h"
#include "rasterctl/watch.h"

// Each showing has its own connection, so that the blobs of the last one go.
static bool show(const struct options *options, struct error *error) {
	struct showing showing;
	if (!showing_init(&showing, options, error)) {
		return false;
	}
	bool ok = showing_send(&showing, error);
	showing_finish(&showing);
	return ok;
}

static void await_reason_to_show(struct rasterd *daemon, struct watch *watch) {
	while (!watch_look(watch)) {
		if (rasterd_receive(daemon, &(struct rasterd_message){ 0 }, WATCH_INTERVAL_MS, NULL) < 0) {
			remote_reconnect(daemon);
			return;
		}
	}
}

// Only a signal ends it, once it has begun.
static bool keep_showing(const struct options *options, struct error *error) {
	struct stat status;
	if (stat(options->file, &status) < 0) {
		return error_set(error, "%s: %m", options->file);
	}
	if (!S_ISREG(status.st_mode)) {
		return error_set(error, "%s: only a regular file can be watched", options->file);
	}
	struct rasterd *daemon = remote_connect(options, error);
	if (!daemon) {
		return false;
	}
	for (struct watch watch = { .path = options->file };; await_reason_to_show(daemon, &watch)) {
		watch_reset(&watch);
		if (show(options, error)) {
			log_info("showing %s", options->file);
		} else {
			log_error("%s", error->message);
		}
	}
}

bool command_show(const struct options *options, struct error *error) {
	return options->given & OPTION_WATCH ? keep_showing(options, error) : show(options, error);
}
