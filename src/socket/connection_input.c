// Lines, raw bytes and descriptors from the client.
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/util.h"
#include "socket/connection_state.h"

int connection_take_fd(struct connection *connection) {
	if (connection->fd_count == 0) {
		return -1;
	}
	int fd = connection->fds[0].fd;
	memmove(connection->fds, connection->fds + 1, --connection->fd_count * sizeof(*connection->fds));
	return fd;
}

void connection_expire_fds(struct connection *connection, uint64_t position) {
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
		void *smaller =
			input->capacity > CONNECTION_BULK_SIZE ? realloc(input->items, CONNECTION_BULK_SIZE) : NULL;
		if (smaller) {
			*input = (struct array){ smaller, input->count, CONNECTION_BULK_SIZE };
		}
	}
	if (input->count == input->capacity && !array_reserve(input, input->count + 1, 1)) {
		return false;
	}
	size_t room = MIN(input->capacity - input->count, (size_t)CONNECTION_BULK_SIZE);
	input->count += receive(connection, (char *)input->items + input->count, room);
	return true;
}

static enum connection_status wait_for_input(struct connection *connection) {
	connection->wants_input = !connection->ended;
	connection_watch(connection);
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
	connection_expire_fds(connection, connection->received - available);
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
		*done += receive(connection, (char *)bytes + *done, MIN(size - *done, (size_t)CONNECTION_BULK_SIZE));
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
