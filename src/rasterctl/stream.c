#include <string.h>
#include <unistd.h>

#include "command/remote.h"
#include "rasterctl/commands.h"
#include "rasterctl/pace.h"
#include "rasterctl/y4m.h"

// Later than this, the source has stalled, and the film carries on from there rather than rushing.
static const double MOST_LATENESS = 0.25;

struct player {
	const char *source;
	struct y4m film;
	struct rasterd *daemon;
	struct rasterd_stream *stream;
	double due; // of the next frame, in seconds
	bool awaits_scene; // the daemon has restarted, and another client has yet to put the node back
};

static void wait_until_due(struct player *player) {
	double now = pace_now();
	if (now > player->due + MOST_LATENESS) {
		player->due = now;
	}
	pace_sleep_until(player->due);
	player->due += player->film.seconds_per_frame;
}

static bool recover(struct player *player, const struct rasterd_error *failure, struct error *error) {
	if (failure->code == RASTERD_CONNECTION_FAILED) {
		remote_reconnect(player->daemon);
		player->awaits_scene = true;
		return true;
	}
	return (player->awaits_scene && failure->code == RASTERD_INVALID_PARAMS) ||
		error_set(error, "%s", failure->message);
}

static bool play(struct player *player, struct error *error) {
	struct rasterd_error failure;
	for (;;) {
		struct rasterd_buffer buffer;
		if (rasterd_stream_acquire(player->stream, &buffer, -1, &failure) > 0) {
			int status = y4m_read(&player->film, &buffer, error);
			if (status < 0) {
				return error_set(error, "%s: %s", player->source, error->message);
			}
			if (status == 0) {
				break;
			}
			wait_until_due(player);
			if (rasterd_await(
					player->daemon, rasterd_stream_present(player->stream, &failure), NULL, &failure)) {
				player->awaits_scene = false;
				continue;
			}
		}
		if (!recover(player, &failure, error)) {
			return false;
		}
	}
	// The last frame gets its full time too, so that films can follow each other.
	wait_until_due(player);
	return rasterd_call(player->daemon, "wait", NULL, NULL, &failure) ||
		error_set(error, "%s", failure.message);
}

static bool open_stream(struct player *player, const struct options *options, struct error *error) {
	bool is_texture = options->given & OPTION_TEXTURE;
	struct rasterd_stream_options settings = {
		.layer = options->layer,
		.node = is_texture ? NULL : options->words[0],
		.texture = is_texture ? options->words[0] : NULL,
		.format = RASTERD_I420,
		.width = player->film.width,
		.height = player->film.height,
		.full_range = player->film.is_full_range,
	};
	struct rasterd_error failure;
	player->stream = rasterd_stream_open(player->daemon, &settings, &failure);
	return player->stream || error_set(error, "%s", failure.message);
}

bool command_stream(const struct options *options, struct error *error) {
	if (options->word_count > 2) {
		return error_set(error, "unexpected argument \"%s\"", options->words[2]);
	}
	bool is_piped = options->word_count == 1 || strcmp(options->words[1], "-") == 0;
	struct player player = { .source = is_piped ? "standard input" : options->words[1] };
	if (!is_piped && !freopen(player.source, "rb", stdin)) {
		return error_set(error, "%s: %m", player.source);
	}
	if (isatty(STDIN_FILENO)) {
		return error_set(
			error, "stream reads video: ffmpeg -i FILM -f yuv4mpegpipe - | rasterctl stream NODE");
	}
	player.daemon = remote_connect(options, error);
	bool ok = player.daemon &&
		(y4m_init(&player.film, stdin, error) || error_set(error, "%s: %s", player.source, error->message)) &&
		open_stream(&player, options, error) && play(&player, error);
	rasterd_disconnect(player.daemon);
	y4m_finish(&player.film);
	return ok;
}
