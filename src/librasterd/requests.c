// Writing requests.
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "client.h"

#define PACKED_BLOB "librasterd packed"

enum { ENVELOPE_SIZE = 80 }; // all of a request but its method and params, and a terminator

char *rasterd_dump(json_t *params, struct rasterd_error *error) {
	char *text = json_dumps(params, JSON_COMPACT);
	json_decref(params);
	if (!text) {
		rasterd_fail(error, RASTERD_INVALID_PARAMS, "the name is not UTF-8");
	}
	return text;
}

static bool is_plain_name(const char *name) {
	while (*name >= ' ' && *name <= '~' && *name != '"' && *name != '\\') {
		name++;
	}
	return !*name;
}

static char *write_request(char *end, int64_t id, const struct rasterd_request *request) {
	end += sprintf(end, "{\"jsonrpc\":\"2.0\",\"id\":%" PRId64 ",\"method\":\"", id);
	char *params = stpcpy(stpcpy(end, request->method), "\",\"params\":");
	end = stpcpy(stpcpy(params, request->params ? request->params : "{}"), "}");
	// JSON treats the two alike: as space between values, and as a mistake inside a string.
	for (char *newline = strchr(params, '\n'); newline; newline = strchr(newline, '\n')) {
		*newline = '\r';
	}
	return end;
}

// The next line, which the caller frees; it has no bytes on failure. A batch's members share one id.
static struct iovec write_line(const struct rasterd *daemon, const struct rasterd_request *requests,
	size_t count, bool is_batch, struct rasterd_error *error) {
	size_t room = ENVELOPE_SIZE;
	for (size_t i = 0; i < count; i++) {
		if (!is_plain_name(requests[i].method)) {
			rasterd_fail(error, RASTERD_METHOD_NOT_FOUND, "a method's name is plain ASCII");
			return (struct iovec){ 0 };
		}
		room += ENVELOPE_SIZE + strlen(requests[i].method) +
			(requests[i].params ? strlen(requests[i].params) : 0);
	}
	char *line = malloc(room);
	if (!line) {
		rasterd_fail_memory(error);
		return (struct iovec){ 0 };
	}
	char *end = stpcpy(line, is_batch ? "[" : "");
	for (size_t i = 0; i < count; i++) {
		end = write_request(stpcpy(end, i ? "," : ""), daemon->requests + 1, &requests[i]);
	}
	end = stpcpy(end, is_batch ? "]\n" : "\n");
	return (struct iovec){ line, (size_t)(end - line) };
}

static int64_t send_line(struct rasterd *daemon, const struct rasterd_request *requests, size_t count,
	bool is_batch, struct rasterd_error *error) {
	struct iovec *pieces = calloc(count + 1, sizeof(*pieces));
	if (!pieces) {
		return rasterd_fail_memory(error);
	}
	pieces[0] = write_line(daemon, requests, count, is_batch, error);
	for (size_t i = 0; i < count; i++) {
		pieces[i + 1] = (struct iovec){ (void *)requests[i].bytes, requests[i].size };
	}
	bool sent = pieces[0].iov_base &&
		(rasterd_wire_send(&daemon->wire, pieces, count + 1) || rasterd_fail_memory(error));
	free(pieces[0].iov_base);
	free(pieces);
	return sent ? ++daemon->requests : 0;
}

int64_t rasterd_send(
	struct rasterd *daemon, const char *method, const char *params, struct rasterd_error *error) {
	if (strcmp(method, "blob.put") == 0) {
		return rasterd_fail(
			error, RASTERD_INVALID_REQUEST, "blob.put needs its bytes: use rasterd_put_blob()");
	}
	return send_line(
		daemon, &(struct rasterd_request){ .method = method, .params = params }, 1, false, error);
}

// Bytes that the daemon does not expect would be read as requests, and the other way round.
static bool is_framed_well(const struct rasterd_request *request) {
	json_t *params = json_loads(request->params ? request->params : "{}", 0, NULL);
	double size =
		strcmp(request->method, "blob.put") == 0 ? json_number_value(json_object_get(params, "size")) : 0;
	json_decref(params);
	return params && size == (double)request->size;
}

int64_t rasterd_send_batch(struct rasterd *daemon, const struct rasterd_request *requests, size_t count,
	struct rasterd_error *error) {
	bool has_bytes = false;
	for (size_t i = 0; i < count; i++) {
		has_bytes |= requests[i].size || strcmp(requests[i].method, "blob.put") == 0;
	}
	for (size_t i = 0; has_bytes && i < count; i++) {
		if (!is_framed_well(&requests[i])) {
			return rasterd_fail(error, RASTERD_INVALID_PARAMS,
				"request %zu: the params are not JSON, or do not give the size of its bytes", i);
		}
	}
	return send_line(daemon, requests, count, true, error);
}

int64_t rasterd_send_packed(struct rasterd *daemon, const char *layer, const char *binding,
	const float *values, size_t count, struct rasterd_error *error) {
	char *update = rasterd_dump(
		json_pack("{s:s*, s:s, s:s}", "layer", layer, "binding", binding, "src", PACKED_BLOB), error);
	if (!update) {
		return 0;
	}
	char put[ENVELOPE_SIZE];
	snprintf(put, sizeof(put), "{\"name\":\"" PACKED_BLOB "\",\"size\":%zu}", count * sizeof(*values));
	const struct rasterd_request requests[] = {
		{ "blob.put", put, values, count * sizeof(*values) },
		{ .method = "node.update_packed", .params = update },
	};
	int64_t id = send_line(daemon, requests, 2, true, error);
	free(update);
	return id;
}

bool rasterd_upload(
	struct rasterd *daemon, const struct rasterd_request *request, int fd, struct rasterd_error *error) {
	struct iovec line = write_line(daemon, request, 1, false, error);
	bool sent = line.iov_base && rasterd_wire_write(&daemon->wire, line.iov_base, line.iov_len, fd, error) &&
		rasterd_wire_write(&daemon->wire, request->bytes, request->size, -1, error);
	free(line.iov_base);
	return sent && rasterd_await(daemon, ++daemon->requests, NULL, error);
}

// Passes `memfd`, or if that is -1, the bytes.
static bool put_blob(struct rasterd *daemon, const char *name, const void *bytes, size_t size, int memfd,
	struct rasterd_error *error) {
	char *params = rasterd_dump(memfd < 0 ? json_pack("{s:s, s:I}", "name", name, "size", (json_int_t)size)
										  : json_pack("{s:s, s:b}", "name", name, "fd", true),
		error);
	bool succeeded = params &&
		rasterd_upload(daemon, &(struct rasterd_request){ "blob.put", params, bytes, size }, memfd, error);
	free(params);
	return succeeded;
}

bool rasterd_put_blob(
	struct rasterd *daemon, const char *name, const void *bytes, size_t size, struct rasterd_error *error) {
	return put_blob(daemon, name, bytes, size, -1, error);
}

bool rasterd_put_blob_fd(struct rasterd *daemon, const char *name, int memfd, struct rasterd_error *error) {
	if (fcntl(memfd, F_GETFD) < 0) {
		return rasterd_fail(error, RASTERD_INVALID_PARAMS, "%d is not an open descriptor", memfd);
	}
	return put_blob(daemon, name, NULL, 0, memfd, error);
}

static bool put_content(
	struct rasterd *daemon, const char *name, const char *path, int fd, struct rasterd_error *error) {
	struct stat status;
	if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > INT32_MAX) {
		return rasterd_fail(error, RASTERD_INVALID_PARAMS, "%s is not a regular file of under 2 GiB", path);
	}
	const size_t size = (size_t)status.st_size;
	void *bytes = mmap(NULL, size ?: 1, PROT_READ, MAP_PRIVATE, fd, 0);
	if (bytes == MAP_FAILED) {
		return rasterd_fail(error, RASTERD_INVALID_PARAMS, "cannot read %s: %m", path);
	}
	const bool succeeded = put_blob(daemon, name, bytes, size, -1, error);
	munmap(bytes, size ?: 1);
	return succeeded;
}

bool rasterd_put_file(
	struct rasterd *daemon, const char *name, const char *path, struct rasterd_error *error) {
	const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
	if (fd < 0) {
		return rasterd_fail(error, RASTERD_INVALID_PARAMS, "cannot read %s: %m", path);
	}
	const bool succeeded = put_content(daemon, name, path, fd, error);
	close(fd);
	return succeeded;
}
