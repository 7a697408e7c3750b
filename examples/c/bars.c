// Bars that follow a wave, from a poll loop with a timer of its own. They come back after a restart.
//
//     cc bars.c -o bars $(pkg-config --cflags --libs rasterd) -lm
#include <math.h>
#include <poll.h>
#include <rasterd.h>
#include <stdio.h>
#include <sys/timerfd.h>
#include <unistd.h>

enum { BARS = 3, FRAME_NS = 1000000000 / 60 };

#define BAR "\"type\": \"rect\", \"size\": [400, 80], \"origin\": [0, 0]"

static const struct rasterd_request setup[] = {
	{ .method = "scene.set",
		.params = "{\"transient\": true, \"scene\": {\"size\": [400, 300], \"children\": ["
				  "{" BAR ", \"id\": \"a\", \"position\": [0, 20], \"fill\": \"tomato\"},"
				  "{" BAR ", \"id\": \"b\", \"position\": [0, 110], \"fill\": \"gold\"},"
				  "{" BAR ", \"id\": \"c\", \"position\": [0, 200], \"fill\": \"teal\"}]}}" },
	{ .method = "node.bind",
		.params = "{\"name\": \"bars\", \"ids\": [\"a\", \"b\", \"c\"], \"properties\": [\"scale\"]}" },
};

static bool send_scales(struct rasterd *daemon, uint64_t frame, struct rasterd_error *error) {
	float scales[BARS][2];
	for (int i = 0; i < BARS; i++) {
		scales[i][0] = (float)(0.5 + 0.45 * sin((double)frame / 30 + i));
		scales[i][1] = 1;
	}
	return rasterd_send_packed(daemon, NULL, "bars", scales[0], sizeof(scales) / sizeof(float), error);
}

static bool take_replies(struct rasterd *daemon, struct rasterd_error *error) {
	struct rasterd_message message;
	int status;
	while ((status = rasterd_receive(daemon, &message, 0, error)) > 0) {
		if (message.error) {
			*error = *message.error;
			return false;
		}
	}
	return status == 0;
}

// Returns only on failure.
static void animate(struct rasterd *daemon, int timer, struct rasterd_error *error) {
	bool ok = rasterd_send_batch(daemon, setup, sizeof(setup) / sizeof(*setup), error);
	for (uint64_t frame = 0, ticks; ok && take_replies(daemon, error);) {
		struct pollfd watched[] = {
			{ .fd = timer, .events = POLLIN },
			{ .fd = rasterd_fd(daemon), .events = rasterd_poll_events(daemon) },
		};
		if (poll(watched, 2, -1) > 0 && read(timer, &ticks, sizeof(ticks)) > 0) {
			frame += ticks;
			ok = send_scales(daemon, frame, error);
		}
	}
}

int main(void) {
	int timer = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK);
	timerfd_settime(timer, 0, &(struct itimerspec){ { 0, FRAME_NS }, { 0, FRAME_NS } }, NULL);
	struct rasterd_error error;
	struct rasterd *daemon = rasterd_connect(NULL, &error);
	for (bool is_connected = daemon; is_connected;) {
		animate(daemon, timer, &error);
		is_connected = error.code == RASTERD_CONNECTION_FAILED && rasterd_reconnect(daemon, -1, &error);
	}
	fprintf(stderr, "bars: %s\n", error.message);
	rasterd_disconnect(daemon);
	return 1;
}
