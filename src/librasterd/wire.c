#include "wire.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { READ_SIZE = 256 << 10, SEND_BUFFER_SIZE = 1 << 20 };

bool rasterd_fail(struct rasterd_error *error, enum rasterd_code code, const char *format, ...) {
	if (!error) {
		return false;
	}
	*error = (struct rasterd_error){ .code = code };
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(error->message, sizeof(error->message), format, arguments);
	va_end(arguments);
	return false;
}

bool rasterd_fail_memory(struct rasterd_error *error) {
	return rasterd_fail(error, RASTERD_OUT_OF_RESOURCES, "out of memory");
}

char *rasterd_queue_reserve(struct rasterd_queue *queue, size_t size) {
	size_t used = rasterd_queue_size(queue);
	if (queue->start > used) {
		memmove(queue->bytes, queue->bytes + queue->start, used);
		queue->start = 0;
		queue->end = used;
	}
	if (size > queue->capacity - queue->end) {
		size_t capacity = MAX(queue->end + size, 2 * queue->capacity);
		char *bytes = realloc(queue->bytes, capacity);
		if (!bytes) {
			return NULL;
		}
		queue->bytes = bytes;
		queue->capacity = capacity;
	}
	return queue->bytes + queue->end;
}

static const char *connect_advice(int cause) {
	switch (cause) {
	case ENOENT:
	case ECONNREFUSED:
		return "; is rasterd running?";
	case EACCES:
		return "; only the socket's owner and group may use it";
	default:
		return "";
	}
}

bool rasterd_wire_init(struct rasterd_wire *wire, const char *path, struct rasterd_error *error) {
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	if (!*path || strlen(path) >= sizeof(address.sun_path)) {
		return rasterd_fail(error, RASTERD_CONNECTION_FAILED,
			"cannot connect to \"%s\": a socket's path has 1 to %zu bytes", path,
			sizeof(address.sun_path) - 1);
	}
	memcpy(address.sun_path, path, strlen(path) + 1);
	int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
	if (fd < 0) {
		return rasterd_fail(error, RASTERD_OUT_OF_RESOURCES, "cannot create a socket: %s", strerror(errno));
	}
	if (TEMP_FAILURE_RETRY(connect(fd, (struct sockaddr *)&address, sizeof(address))) < 0 ||
		fcntl(fd, F_SETFL, O_NONBLOCK) < 0) {
		int cause = errno;
		close(fd);
		return rasterd_fail(error, RASTERD_CONNECTION_FAILED, "cannot connect to %s: %s%s", path,
			strerror(cause), connect_advice(cause));
	}
	// So that a packed update goes in one piece, as far as the system allows.
	setsockopt(fd, SOL_SOCKET, SO_SNDBUF, &(int){ SEND_BUFFER_SIZE }, sizeof(int));
	*wire = (struct rasterd_wire){ .fd = fd };
	return true;
}

void rasterd_wire_finish(struct rasterd_wire *wire) {
	close(wire->fd);
	free(wire->input.bytes);
	free(wire->output.bytes);
}

short rasterd_wire_poll_events(const struct rasterd_wire *wire) {
	return rasterd_queue_size(&wire->output) ? POLLIN | POLLOUT : POLLIN;
}

static ssize_t send_some(int fd, const void *bytes, size_t size, int passed) {
	struct iovec data = { (void *)bytes, size };
	struct msghdr message = { .msg_iov = &data, .msg_iovlen = 1 };
	union {
		char space[CMSG_SPACE(sizeof(int))];
		struct cmsghdr header;
	} control = { 0 };
	if (passed >= 0) {
		control.header.cmsg_len = CMSG_LEN(sizeof(int));
		control.header.cmsg_level = SOL_SOCKET;
		control.header.cmsg_type = SCM_RIGHTS;
		memcpy(control.space + CMSG_LEN(0), &passed, sizeof(int));
		message.msg_control = &control;
		message.msg_controllen = sizeof(control);
	}
	return sendmsg(fd, &message, MSG_NOSIGNAL);
}

static void flush(struct rasterd_wire *wire) {
	struct rasterd_queue *output = &wire->output;
	if (rasterd_queue_size(output) == 0) {
		return;
	}
	ssize_t sent = send_some(wire->fd, output->bytes + output->start, rasterd_queue_size(output), -1);
	output->start += (size_t)MAX(sent, 0);
}

bool rasterd_wire_send(struct rasterd_wire *wire, const struct iovec *pieces, size_t count) {
	struct rasterd_queue *output = &wire->output;
	size_t total = 0;
	for (size_t i = 0; i < count; i++) {
		total += pieces[i].iov_len;
	}
	flush(wire);
	if (!rasterd_queue_reserve(output, total)) {
		return false;
	}
	struct msghdr message = { .msg_iov = (struct iovec *)pieces, .msg_iovlen = MIN(count, (size_t)IOV_MAX) };
	ssize_t status = rasterd_queue_size(output) ? 0 : sendmsg(wire->fd, &message, MSG_NOSIGNAL);
	for (size_t i = 0, sent = (size_t)MAX(status, 0); i < count; i++) {
		size_t gone = MIN(sent, pieces[i].iov_len);
		sent -= gone;
		if (gone < pieces[i].iov_len) {
			memcpy(output->bytes + output->end, (const char *)pieces[i].iov_base + gone,
				pieces[i].iov_len - gone);
			output->end += pieces[i].iov_len - gone;
		}
	}
	return true;
}

static bool read_some(struct rasterd_wire *wire, struct rasterd_error *error) {
	char *room = rasterd_queue_reserve(&wire->input, READ_SIZE);
	if (!room) {
		return rasterd_fail(error, RASTERD_CONNECTION_FAILED, "out of memory");
	}
	ssize_t count = read(wire->fd, room, READ_SIZE);
	if (count == 0 || (count < 0 && errno != EAGAIN)) {
		return rasterd_fail(error, RASTERD_CONNECTION_FAILED, "the daemon closed the connection");
	}
	wire->input.end += (size_t)MAX(count, 0);
	return true;
}

// Always reads too: the daemon stops listening to a client that leaves its replies unread.
static int await(struct rasterd_wire *wire, short events, int timeout_ms, struct rasterd_error *error) {
	struct pollfd watch = { .fd = wire->fd, .events = events };
	int ready = poll(&watch, 1, timeout_ms);
	if (ready < 0 && errno != EINTR) {
		rasterd_fail(error, RASTERD_CONNECTION_FAILED, "cannot wait for the daemon: %s", strerror(errno));
		return -1;
	}
	if ((watch.revents & ~POLLOUT) && !read_some(wire, error)) {
		return -1;
	}
	return ready != 0;
}

int rasterd_wire_pump(struct rasterd_wire *wire, int timeout_ms, struct rasterd_error *error) {
	int status = await(wire, rasterd_wire_poll_events(wire), timeout_ms, error);
	flush(wire);
	return status;
}

bool rasterd_wire_write(
	struct rasterd_wire *wire, const void *bytes, size_t size, int passed, struct rasterd_error *error) {
	while (rasterd_queue_size(&wire->output)) {
		if (rasterd_wire_pump(wire, -1, error) < 0) {
			return false;
		}
	}
	for (size_t done = 0; done < size;) {
		ssize_t sent = send_some(wire->fd, (const char *)bytes + done, size - done, done ? -1 : passed);
		if (sent >= 0) {
			done += (size_t)sent;
		} else if (errno != EAGAIN) {
			return rasterd_fail(
				error, RASTERD_CONNECTION_FAILED, "cannot write to the daemon: %s", strerror(errno));
		} else if (await(wire, POLLIN | POLLOUT, -1, error) < 0) {
			return false;
		}
	}
	return true;
}
