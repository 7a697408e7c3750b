// Times a daemon's socket from C, for interfaces.py, which has made the scene.
//
//     interfaces SOCKET trips COUNT PAUSE_US  updates the node "dot", in turns with an echo on standard input
//     interfaces SOCKET packed FRAMES FLOATS  updates the binding "swarm" at 60 Hz
#include <rasterd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/util.h"

enum { LINE_SIZE = 256, TRIPS_PER_TURN = 50, FRAME_NS = 1000000000 / 60 };

static struct rasterd *client;
static struct rasterd_error error;
static int raw_fd;

static void require(bool is_true, const char *complaint) {
	if (!is_true) {
		fprintf(stderr, "%s\n", complaint);
		exit(EXIT_FAILURE);
	}
}

static int connect_raw(const char *path) {
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	snprintf(address.sun_path, sizeof(address.sun_path), "%s", path);
	int fd = socket(AF_UNIX, SOCK_STREAM, 0);
	require(connect(fd, (struct sockaddr *)&address, sizeof(address)) == 0, "cannot connect");
	return fd;
}

static void exchange_line(int fd, const char *params) {
	char line[LINE_SIZE];
	int size = snprintf(line, sizeof(line),
		"{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"node.update\",\"params\":%s}\n", params);
	require(write(fd, line, size) == size, "cannot send");
	ssize_t count = read(fd, line, sizeof(line));
	require(count > 0 && line[count - 1] == '\n' && !memmem(line, count, "error", 5), "the update failed");
}

static void trip_echo(const char *params) {
	exchange_line(STDIN_FILENO, params);
}

static void trip_raw(const char *params) {
	exchange_line(raw_fd, params);
}

static void trip_library(const char *params) {
	require(rasterd_call(client, "node.update", params, NULL, &error), error.message);
}

static void time_trips(const char *path, size_t count, useconds_t pause_us) {
	static const struct {
		const char *name;
		void (*trip)(const char *params);
	} ways[] = { { "echo", trip_echo }, { "raw", trip_raw }, { "library", trip_library } };
	static const char *const updates[] = { "{\"nodes\":{\"dot\":{\"opacity\":0.5}}}",
		"{\"nodes\":{\"dot\":{\"opacity\":0.75}}}" };
	raw_fd = connect_raw(path);
	uint64_t(*times)[LENGTH(ways)] = calloc(count, sizeof(*times));
	require(times, "out of memory");
	for (size_t first = 0; first < count; first += TRIPS_PER_TURN) {
		for (size_t way = 0; way < LENGTH(ways); way++) {
			for (size_t i = first; i < MIN(first + TRIPS_PER_TURN, count); i++) {
				if (pause_us) {
					usleep(pause_us);
				}
				uint64_t start = clock_now_ns();
				ways[way].trip(updates[i % 2]);
				times[i][way] = clock_now_ns() - start;
			}
		}
	}
	for (size_t way = 0; way < LENGTH(ways); way++) {
		printf("%s", ways[way].name);
		for (size_t i = 0; i < count; i++) {
			printf(" %llu", (unsigned long long)times[i][way]);
		}
		putchar('\n');
	}
	free(times);
}

static void send_frames(size_t frames, size_t count) {
	float *values = calloc(count, sizeof(*values));
	require(values, "out of memory");
	uint64_t due = clock_now_ns();
	for (size_t frame = 0; frame < frames; frame++) {
		for (size_t i = 0; i < count; i++) {
			values[i] = 1 + (float)((i + frame) % 100) / 100;
		}
		int64_t id = rasterd_send_packed(client, NULL, "swarm", values, count, &error);
		require(rasterd_await(client, id, NULL, &error), error.message);
		due += FRAME_NS;
		struct timespec until = { (time_t)(due / 1000000000), (long)(due % 1000000000) };
		clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
	}
	free(values);
}

int main(int argc, char **argv) {
	require(
		argc == 5, "usage: interfaces SOCKET trips COUNT PAUSE_US | interfaces SOCKET packed FRAMES FLOATS");
	client = rasterd_connect(argv[1], &error);
	require(client, error.message);
	if (strcmp(argv[2], "trips") == 0) {
		time_trips(argv[1], strtoul(argv[3], NULL, 10), strtoul(argv[4], NULL, 10));
	} else {
		send_frames(strtoul(argv[3], NULL, 10), strtoul(argv[4], NULL, 10));
	}
	rasterd_disconnect(client);
	return EXIT_SUCCESS;
}
