#pragma once

// Sends GLib's messages through base/log: Pango's can quote a client's text, as often as a client likes.
void glib_log_redirect(void);
