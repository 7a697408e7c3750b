#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/thread.h"
#include "socket/connection_state.h"

enum { READ_SIZE = 64 << 10 };

// With nothing to wait for the source is off, since epoll reports a hang-up whether asked to or not.
void connection_watch(struct connection *connection) {
	uint32_t events = (connection->wants_input ? EPOLLIN : 0) | (connection->backlog_count ? EPOLLOUT : 0);
	sd_event_source_set_io_events(connection->source, events);
	sd_event_source_set_enabled(connection->source, events ? SD_EVENT_ON : SD_EVENT_OFF);
}

static int handle_io(sd_event_source *source, int fd, uint32_t events, void *context) {
	(void)source, (void)fd, (void)events;
	struct connection *connection = context;
	thread_expect_others();
	// The watch is left as it is when input is asked for again at once, which saves two system calls.
	bool unexpected = !connection->wants_input || connection->backlog_count;
	connection->wants_input = connection->is_drained = false;
	connection_flush(connection);
	if (unexpected) {
		connection_watch(connection);
	}
	connection->handler(connection->context);
	return 0;
}

static int handle_turn(sd_event_source *source, uint64_t now, void *context) {
	(void)source, (void)now;
	struct connection *connection = context;
	connection->handler(connection->context);
	return 0;
}

// A timer that is always due queues behind the sources that are ready; a deferred source would not.
void connection_yield(struct connection *connection) {
	sd_event_source_set_enabled(connection->next_turn, SD_EVENT_ONESHOT);
}

static void connection_free(struct connection *connection) {
	sd_event_source_disable_unref(connection->source);
	sd_event_source_disable_unref(connection->next_turn);
	array_finish(&connection->input);
	free(connection);
}

struct connection *connection_create(sd_event *loop, int fd, connection_handler *handler, void *context) {
	struct connection *connection = malloc(sizeof(*connection));
	if (!connection) {
		return NULL;
	}
	*connection = (struct connection){ .fd = fd, .handler = handler, .context = context };
	STAILQ_INIT(&connection->output);
	if (!array_reserve(&connection->input, READ_SIZE, 1) ||
		sd_event_add_io(loop, &connection->source, fd, EPOLLIN, handle_io, connection) < 0 ||
		sd_event_add_time(loop, &connection->next_turn, CLOCK_MONOTONIC, 0, 1, handle_turn, connection) < 0) {
		connection_free(connection);
		return NULL;
	}
	return connection;
}

void connection_destroy(struct connection *connection) {
	int fd = connection->fd;
	connection_stop_sending(connection);
	connection_expire_fds(connection, UINT64_MAX);
	connection_free(connection);
	close(fd);
}

pid_t connection_pid(const struct connection *connection) {
	struct ucred peer = { 0 };
	getsockopt(connection->fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){ sizeof(peer) });
	return peer.pid;
}

enum connection_peer connection_peer(const struct connection *connection) {
	struct pollfd peer = { .fd = connection->fd, .events = POLLRDHUP };
	poll(&peer, 1, 0);
	return peer.revents & POLLHUP ? PEER_GONE : peer.revents & POLLRDHUP ? PEER_HALF_CLOSED : PEER_PRESENT;
}
