#include "socket/connection.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/array.h"
#include "base/util.h"

enum { READ_SIZE = 64 << 10, BULK_SIZE = 1 << 20 };

struct message {
	STAILQ_ENTRY(message) link;
	char *bytes;
	size_t size, sent;
};

struct passed_fd {
	int fd;
	uint64_t expiry; // a line that starts here in the stream, or later, was sent after the descriptor
};

struct connection {
	int fd;
	sd_event_source *source, *next_turn;
	connection_handler *handler;
	void *context;

	struct array input;
	size_t start; // of what is unread in the input
	size_t scanned; // bytes from there that hold no newline
	uint64_t received; // in the whole stream
	uint64_t bytes_to_skip;
	bool skipping_line, wants_input, ended;
	bool is_drained; // the last read took all there was, so the next can wait for the loop
	struct passed_fd fds[CONNECTION_MAX_FDS];
	size_t fd_count;

	STAILQ_HEAD(, message) output;
	size_t backlog_bytes, backlog_count;
	bool deaf;
};

// With nothing to wait for the source is off, since epoll reports a hang-up whether asked to or not.
static void update_watch(struct connection *connection) {
	uint32_t events = (connection->wants_input ? EPOLLIN : 0) | (connection->backlog_count ? EPOLLOUT : 0);
	sd_event_source_set_io_events(connection->source, events);
	sd_event_source_set_enabled(connection->source, events ? SD_EVENT_ON : SD_EVENT_OFF);
}

// Output

static void drop_first_message(struct connection *connection) {
	struct message *message = STAILQ_FIRST(&connection->output);
	STAILQ_REMOVE_HEAD(&connection->output, link);
	connection->backlog_bytes -= sizeof(*message) + message->size;
	connection->backlog_count--;
	free(message->bytes);
	free(message);
}

static void stop_sending(struct connection *connection) {
	connection->deaf = true;
	shutdown(connection->fd, SHUT_WR);
	while (!STAILQ_EMPTY(&connection->output)) {
		drop_first_message(connection);
	}
}

static void flush(struct connection *connection) {
	for (size_t total = 0; total < BULK_SIZE && !STAILQ_EMPTY(&connection->output);) {
		struct message *message = STAILQ_FIRST(&connection->output);
		size_t size = MIN(message->size - message->sent, (size_t)BULK_SIZE);
		ssize_t sent = send(connection->fd, message->bytes + message->sent, size, MSG_NOSIGNAL);
		if (sent < 0) {
			if (errno != EAGAIN) {
				stop_sending(connection);
			}
			return;
		}
		total += (size_t)sent;
		message->sent += (size_t)sent;
		if (message->sent == message->size) {
			drop_first_message(connection);
		}
	}
}

void connection_send(struct connection *connection, void *bytes, size_t size) {
	struct message *message = bytes && !connection->deaf ? malloc(sizeof(*message)) : NULL;
	if (!message) {
		free(bytes);
		stop_sending(connection);
		return;
	}
	*message = (struct message){ .bytes = bytes, .size = size };
	STAILQ_INSERT_TAIL(&connection->output, message, link);
	connection->backlog_bytes += sizeof(*message) + size;
	if (++connection->backlog_count == 1) {
		flush(connection);
	}
	// Nearly every message has gone by now, and touching the watch would cost three system calls.
	if (connection->backlog_count) {
		update_watch(connection);
	}
}

size_t connection_backlog_bytes(const struct connection *connection) {
	return connection->backlog_bytes;
}

size_t connection_backlog_count(const struct connection *connection) {
	return connection->backlog_count;
}

bool connection_is_deaf(const struct connection *connection) {
	return connection->deaf;
}

// Input

int connection_take_fd(struct connection *connection) {
	if (connection->fd_count == 0) {
		return -1;
	}
	int fd = connection->fds[0].fd;
	memmove(connection->fds, connection->fds + 1, --connection->fd_count * sizeof(*connection->fds));
	return fd;
}

static void close_fds_before(struct connection *connection, uint64_t position) {
	while (connection->fd_count && connection->fds[0].expiry <= position) {
		close(connection_take_fd(connection));
	}
}

static void keep_fds(struct connection *connection, const struct cmsghdr *header) {
	if (!header || header->cmsg_level != SOL_SOCKET || header->cmsg_type != SCM_RIGHTS) {
		return;
	}
	for (size_t offset = 0; CMSG_LEN(offset) < header->cmsg_len; offset += sizeof(int)) {
		int fd;
		memcpy(&fd, CMSG_DATA(header) + offset, sizeof(fd));
		if (connection->fd_count == CONNECTION_MAX_FDS) {
			close(fd);
		} else {
			connection->fds[connection->fd_count++] = (struct passed_fd){ fd, connection->received };
		}
	}
}

static size_t receive(struct connection *connection, void *bytes, size_t size) {
	union {
		char space[CMSG_SPACE(CONNECTION_MAX_FDS * sizeof(int))];
		struct cmsghdr alignment;
	} control;
	struct msghdr message = {
		.msg_iov = &(struct iovec){ bytes, size },
		.msg_iovlen = 1,
		.msg_control = &control,
		.msg_controllen = sizeof(control),
	};
	ssize_t count = recvmsg(connection->fd, &message, MSG_CMSG_CLOEXEC);
	connection->is_drained = count < (ssize_t)size;
	if (count <= 0) {
		connection->ended = count == 0 || errno != EAGAIN;
		return 0;
	}
	connection->received += (size_t)count;
	keep_fds(connection, CMSG_FIRSTHDR(&message));
	return (size_t)count;
}

static size_t unread_size(const struct connection *connection) {
	return connection->input.count - connection->start;
}

static char *unread(const struct connection *connection) {
	return (char *)connection->input.items + connection->start;
}

static void consume(struct connection *connection, size_t size) {
	connection->start += size;
	connection->scanned = 0;
}

// Fails only when an unfinished line fills the memory.
static bool fill_input(struct connection *connection) {
	struct array *input = &connection->input;
	if (connection->start) {
		memmove(input->items, unread(connection), unread_size(connection));
		input->count -= connection->start;
		connection->start = 0;
		// Give back what a long line took.
		void *smaller = input->capacity > BULK_SIZE ? realloc(input->items, BULK_SIZE) : NULL;
		if (smaller) {
			*input = (struct array){ smaller, input->count, BULK_SIZE };
		}
	}
	if (input->count == input->capacity && !array_reserve(input, input->count + 1, 1)) {
		return false;
	}
	size_t room = MIN(input->capacity - input->count, (size_t)BULK_SIZE);
	input->count += receive(connection, (char *)input->items + input->count, room);
	return true;
}

static enum connection_status wait_for_input(struct connection *connection) {
	connection->wants_input = !connection->ended;
	update_watch(connection);
	return connection->ended ? CONNECTION_ENDED : CONNECTION_WAITING;
}

static void skip_unwanted(struct connection *connection) {
	if (connection->bytes_to_skip) {
		size_t size = (size_t)MIN(connection->bytes_to_skip, unread_size(connection));
		connection->bytes_to_skip -= size;
		consume(connection, size);
	}
	if (connection->skipping_line) {
		const char *newline = memchr(unread(connection), '\n', unread_size(connection));
		connection->skipping_line = !newline;
		consume(connection, newline ? (size_t)(newline + 1 - unread(connection)) : unread_size(connection));
	}
}

static enum connection_status find_line(struct connection *connection, struct line *line) {
	skip_unwanted(connection);
	size_t available = unread_size(connection);
	close_fds_before(connection, connection->received - available);
	const char *text = unread(connection);
	const char *newline = memchr(text + connection->scanned, '\n', available - connection->scanned);
	*line = (struct line){ text, newline ? (size_t)(newline - text) : available };
	if (line->size > CONNECTION_MAX_LINE) {
		connection->skipping_line = true;
		return CONNECTION_LINE_TOO_LONG;
	}
	if (!newline && !(connection->ended && available)) {
		connection->scanned = available;
		return CONNECTION_WAITING;
	}
	consume(connection, line->size + (newline != NULL));
	return CONNECTION_READY;
}

enum connection_status connection_read_line(struct connection *connection, struct line *line) {
	enum connection_status status = find_line(connection, line);
	if (status == CONNECTION_WAITING && !connection->ended && !connection->is_drained) {
		if (!fill_input(connection)) {
			connection->skipping_line = true;
			return CONNECTION_OUT_OF_MEMORY;
		}
		status = find_line(connection, line);
	}
	return status == CONNECTION_WAITING ? wait_for_input(connection) : status;
}

enum connection_status connection_read_bytes(
	struct connection *connection, void *bytes, size_t size, size_t *done) {
	size_t buffered = MIN(size - *done, unread_size(connection));
	memcpy((char *)bytes + *done, unread(connection), buffered);
	consume(connection, buffered);
	*done += buffered;
	if (*done < size && !connection->ended) {
		*done += receive(connection, (char *)bytes + *done, MIN(size - *done, (size_t)BULK_SIZE));
	}
	return *done == size ? CONNECTION_READY : wait_for_input(connection);
}

void connection_skip(struct connection *connection, uint64_t size) {
	connection->bytes_to_skip += MIN(size, UINT64_MAX - connection->bytes_to_skip);
}

void connection_abandon(struct connection *connection) {
	consume(connection, unread_size(connection));
	connection->ended = true;
}

// The event loop

static int handle_io(sd_event_source *source, int fd, uint32_t events, void *context) {
	(void)source, (void)fd, (void)events;
	struct connection *connection = context;
	// The watch is left as it is when input is asked for again at once, which saves two system calls.
	bool unexpected = !connection->wants_input || connection->backlog_count;
	connection->wants_input = connection->is_drained = false;
	flush(connection);
	if (unexpected) {
		update_watch(connection);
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
	stop_sending(connection);
	close_fds_before(connection, UINT64_MAX);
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
