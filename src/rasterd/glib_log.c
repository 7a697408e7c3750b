#include "rasterd/glib_log.h"

#include <glib.h>
#include <string.h>

#include "base/log.h"

static GLogWriterOutput write_message(
	GLogLevelFlags level, const GLogField *fields, gsize count, void *context) {
	(void)context;
	for (gsize i = 0; i < count && !(level & (G_LOG_LEVEL_INFO | G_LOG_LEVEL_DEBUG)); i++) {
		if (strcmp(fields[i].key, "MESSAGE") == 0) {
			log_warning("%.*s", (int)fields[i].length, (const char *)fields[i].value);
		}
	}
	return G_LOG_WRITER_HANDLED;
}

void glib_log_redirect(void) {
	g_log_set_writer_func(write_message, NULL, NULL);
}
