// Shows a daemon's display in a window, and sends the mouse and the keyboard back. An ordinary client.
#include <getopt.h>
#include <rasterd.h>

#include "base/log.h"
#include "base/version.h"
#include "rasterd-preview/hands.h"

// SDL cannot wait for a socket, so the two are looked at by turns.
enum { TURN_MS = 5, RETRY_MS = 250, EXIT_USAGE = 2 };

static const char usage[] = "Usage: rasterd-preview [--socket PATH]\n"
							"Shows what a rasterd daemon draws in a window. The mouse is a finger there.\n";

struct preview {
	const char *socket;
	struct window window;
	struct hands hands;
	struct rasterd *daemon; // NULL while there is none
	uint64_t retry_ms;
	int64_t fetch; // the id of the request for changes that is under way, or 0
	bool is_stale; // a frame has been shown since that was sent
	bool is_live, has_warned, needs_drawing, has_quit;
};

static void lose_daemon(struct preview *preview, const struct rasterd_error *why) {
	if (!preview->has_warned) {
		log_warning("%s; waiting for the daemon", why->message);
	}
	rasterd_disconnect(preview->daemon);
	preview->daemon = NULL;
	preview->retry_ms = SDL_GetTicks64() + RETRY_MS;
	preview->needs_drawing |= preview->is_live;
	preview->has_warned = true;
	preview->is_live = false;
}

static void find_daemon(struct preview *preview) {
	struct rasterd_error why;
	preview->daemon = rasterd_connect(preview->socket, &why);
	preview->fetch = 0;
	preview->is_stale = true;
	if (!preview->daemon ||
		!rasterd_send(preview->daemon, "subscribe", "{\"events\":[\"frame\",\"output\"]}", &why)) {
		lose_daemon(preview, &why);
	}
}

static bool take_changes(struct preview *preview, const struct rasterd_message *reply, struct error *error) {
	if (reply->error) {
		return error_set(error, "cannot get the daemon's picture: %s", reply->error->message);
	}
	size_t size;
	const void *bytes = rasterd_payload(preview->daemon, &size);
	json_t *changes = json_loads(reply->json, 0, NULL);
	bool ok = window_update(&preview->window, changes, bytes, size, error);
	json_decref(changes);
	preview->fetch = 0;
	preview->has_warned = false;
	preview->is_live = preview->needs_drawing = true;
	return ok;
}

// One picture is asked for at a time, so a slow link skips frames rather than falling behind.
static bool listen_to_daemon(struct preview *preview, struct error *error) {
	struct rasterd_error why;
	struct rasterd_message message;
	int status;
	while ((status = rasterd_receive(preview->daemon, &message, 0, &why)) > 0) {
		preview->is_stale |= message.event != NULL;
		if (!message.event && message.id == preview->fetch && !take_changes(preview, &message, error)) {
			return false;
		}
	}
	if (status < 0) {
		lose_daemon(preview, &why);
	} else if (preview->is_stale && !preview->fetch) {
		preview->fetch = rasterd_send(preview->daemon, "screenshot.changes", NULL, NULL);
		preview->is_stale = !preview->fetch;
	}
	return true;
}

static void listen_to_window(struct preview *preview) {
	json_t *events = json_array();
	SDL_Event event;
	for (int has_event = SDL_WaitEventTimeout(&event, preview->daemon ? TURN_MS : RETRY_MS); has_event;
		 has_event = SDL_PollEvent(&event)) {
		preview->has_quit |= event.type == SDL_QUIT;
		preview->needs_drawing |= event.type == SDL_WINDOWEVENT;
		hands_translate(&preview->hands, &preview->window, &event, events);
	}
	if (preview->daemon && json_array_size(events) > 0) {
		json_t *params = json_pack("{s:O}", "events", events);
		char *text = json_dumps(params, JSON_COMPACT);
		rasterd_send(preview->daemon, "input.inject", text, NULL);
		free(text);
		json_decref(params);
	}
	json_decref(events);
}

static bool run(struct preview *preview, struct error *error) {
	bool ok = window_init(&preview->window, error);
	while (ok && !preview->has_quit) {
		if (!preview->daemon && SDL_GetTicks64() >= preview->retry_ms) {
			find_daemon(preview);
		}
		ok = !preview->daemon || listen_to_daemon(preview, error);
		if (preview->needs_drawing) {
			window_draw(&preview->window, preview->is_live);
			preview->needs_drawing = false;
		}
		listen_to_window(preview);
	}
	rasterd_disconnect(preview->daemon);
	window_finish(&preview->window);
	return ok;
}

int main(int argc, char **argv) {
	static const struct option options[] = { { "socket", required_argument, NULL, 's' },
		{ "help", no_argument, NULL, 'h' }, { "version", no_argument, NULL, 'V' }, { 0 } };
	struct preview preview = { .needs_drawing = true };
	while (optind < argc) {
		const char *word = argv[optind];
		const int option = getopt_long(argc, argv, "+:h", options, NULL);
		if (option == 'h' || option == 'V') {
			fputs(option == 'h' ? usage : "rasterd-preview " RASTERD_VERSION "\n", stdout);
			return EXIT_SUCCESS;
		}
		if (option != 's') {
			log_error(
				option == ':' ? "%s needs a value" : "unknown argument %s; see rasterd-preview --help", word);
			return EXIT_USAGE;
		}
		preview.socket = optarg;
	}
	struct error error;
	if (!run(&preview, &error)) {
		log_error("%s", error.message);
		return EXIT_FAILURE;
	}
	return EXIT_SUCCESS;
}
