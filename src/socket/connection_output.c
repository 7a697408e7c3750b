// Messages to the client, queued while its socket is full.
#include <errno.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "base/util.h"
#include "socket/connection_state.h"

struct message {
	STAILQ_ENTRY(message) link;
	char *bytes;
	size_t size, sent;
};

static void drop_first_message(struct connection *connection) {
	struct message *message = STAILQ_FIRST(&connection->output);
	STAILQ_REMOVE_HEAD(&connection->output, link);
	connection->backlog_bytes -= sizeof(*message) + message->size;
	connection->backlog_count--;
	free(message->bytes);
	free(message);
}

void connection_stop_sending(struct connection *connection) {
	connection->deaf = true;
	shutdown(connection->fd, SHUT_WR);
	while (!STAILQ_EMPTY(&connection->output)) {
		drop_first_message(connection);
	}
}

void connection_flush(struct connection *connection) {
	for (size_t total = 0; total < CONNECTION_BULK_SIZE && !STAILQ_EMPTY(&connection->output);) {
		struct message *message = STAILQ_FIRST(&connection->output);
		size_t size = MIN(message->size - message->sent, (size_t)CONNECTION_BULK_SIZE);
		ssize_t sent = send(connection->fd, message->bytes + message->sent, size, MSG_NOSIGNAL);
		if (sent < 0) {
			if (errno != EAGAIN) {
				connection_stop_sending(connection);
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
		connection_stop_sending(connection);
		return;
	}
	*message = (struct message){ .bytes = bytes, .size = size };
	STAILQ_INSERT_TAIL(&connection->output, message, link);
	connection->backlog_bytes += sizeof(*message) + size;
	if (++connection->backlog_count == 1) {
		connection_flush(connection);
	}
	// Nearly every message has gone by now, and touching the watch would cost three system calls.
	if (connection->backlog_count) {
		connection_watch(connection);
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
