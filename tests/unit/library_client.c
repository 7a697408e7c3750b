// librasterd, against a socket on which the test plays the daemon.
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "rasterd.h"
#include "support/check.h"

static char folder[32];
static struct sockaddr_un address = { .sun_family = AF_UNIX };
static int peer;
static struct rasterd *client;
static struct rasterd_error error;
static struct rasterd_message message;

static int start_listening(void) {
	int listener = socket(AF_UNIX, SOCK_STREAM, 0);
	assert_int_equal(bind(listener, (struct sockaddr *)&address, sizeof(address)), 0);
	assert_int_equal(listen(listener, 1), 0);
	return listener;
}

static int connect_pair(void **state) {
	snprintf(folder, sizeof(folder), "/tmp/rasterd-XXXXXX");
	assert_non_null(mkdtemp(folder));
	snprintf(address.sun_path, sizeof(address.sun_path), "%s/rasterd.sock", folder);
	int listener = start_listening();
	client = rasterd_connect(address.sun_path, &error);
	assert_non_null(client);
	peer = accept(listener, NULL, NULL);
	return close(listener);
}

static int disconnect_pair(void **state) {
	rasterd_disconnect(client);
	close(peer);
	unlink(address.sun_path);
	return rmdir(folder);
}

static void say(const char *text) {
	assert_int_equal(write(peer, text, strlen(text)), strlen(text));
}

static void assert_heard(const char *expected) {
	char text[256] = { 0 };
	assert_true(read(peer, text, sizeof(text) - 1) > 0);
	assert_string_equal(text, expected);
}

static void a_call_is_one_line_and_keeps_events_for_later(void **state) {
	say("{\"method\":\"key\",\"params\":{\"code\":30}}\n{\"id\":1,\"result\":{\"revision\":4}}\n");
	char *result;
	assert_true(rasterd_call(client, "scene.set", "{\n\"scene\": {}}\n", &result, &error));
	assert_heard("{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"scene.set\",\"params\":{\r\"scene\": {}}\r}\n");
	assert_string_equal(result, "{\"revision\":4}");
	free(result);
	assert_int_equal(rasterd_receive(client, &message, 0, &error), 1);
	assert_string_equal(message.event, "key");
	assert_string_equal(message.json, "{\"code\":30}");
	assert_int_equal(rasterd_receive(client, &message, 0, &error), 0);
}

static void an_error_with_no_id_answers_the_oldest_request(void **state) {
	assert_int_equal(rasterd_send(client, "stats", NULL, &error), 1);
	say("{\"id\":1,\"result\":{}}\n");
	say("{\"id\":null,\"error\":{\"code\":-32700,\"message\":\"a: no\",\"data\":{\"path\":\"a\"}}}\n");
	assert_false(rasterd_call(client, "stats", "{\"a\":", NULL, &error));
	assert_int_equal(error.code, RASTERD_PARSE_ERROR);
	assert_string_equal(error.message, "a: no");
	assert_string_equal(error.path, "a");
	assert_int_equal(rasterd_receive(client, &message, -1, &error), 1);
	assert_null(message.event);
	assert_int_equal(message.id, 1);
}

static void pixels_may_arrive_in_pieces(void **state) {
	rasterd_send(client, "screenshot", NULL, &error);
	const char *reply =
		"{\"id\":1,\"result\":{\"width\":1,\"height\":2,\"format\":\"xrgb8888\",\"size\":8}}\n"
		"\n\n\n\xff\x01\x02\x03\xff";
	for (; *reply; reply++) {
		assert_int_equal(rasterd_receive(client, &message, 0, &error), 0);
		say((char[]){ *reply, '\0' });
	}
	assert_int_equal(rasterd_receive(client, &message, 0, &error), 1);
	assert_int_equal(message.image->height, 2);
	assert_int_equal(message.image->pixels[0], 0xff0a0a0a);
	assert_int_equal(message.image->pixels[1], 0xff030201);
}

static void sending_never_blocks(void **state) {
	while (rasterd_poll_events(client) == POLLIN) {
		assert_true(rasterd_send(client, "stats", NULL, &error) > 0);
	}
	assert_int_equal(rasterd_poll_events(client), POLLIN | POLLOUT);
	while (recv(peer, (char[4096]){ 0 }, 4096, MSG_DONTWAIT) > 0) {
	}
	assert_int_equal(poll(&(struct pollfd){ .fd = rasterd_fd(client), .events = POLLOUT }, 1, 0), 1);
	assert_int_equal(rasterd_receive(client, &message, 0, &error), 0);
	assert_int_equal(rasterd_poll_events(client), POLLIN);
}

static void a_file_goes_as_a_blob(void **state) {
	char path[] = "/tmp/rasterd-XXXXXX";
	int fd = mkstemp(path);
	assert_int_equal(write(fd, "abc", 3), 3);
	close(fd);
	say("{\"id\":1,\"result\":{}}\n");
	assert_true(rasterd_put_file(client, "a", path, &error));
	assert_heard(
		"{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"blob.put\",\"params\":{\"name\":\"a\",\"size\":3}}\nabc");
	unlink(path);
	assert_false(rasterd_put_file(client, "a", path, &error));
	assert_non_null(strstr(error.message, "No such file"));
	assert_false(rasterd_put_file(client, "a", "/tmp", &error));
	assert_string_equal(error.message, "/tmp is not a regular file of under 2 GiB");
}

static void save(char path[64], const char *name, const char *text) {
	snprintf(path, 64, "%s/%s", folder, name);
	FILE *file = fopen(path, "we");
	assert_non_null(file);
	fputs(text, file);
	fclose(file);
}

static void a_scene_file_brings_the_files_beside_it(void **state) {
	char scene[64], image[64];
	save(scene, "a.json", "// twice\n{\"children\": [{\"src\": \"b\"}, {\"src\": \"b\"},]}");
	assert_null(rasterd_load_scene(client, NULL, scene, &error));
	assert_int_equal(error.code, RASTERD_INVALID_PARAMS);
	assert_non_null(strstr(error.message, "a.json:2: children[0].src: cannot read \"b\": No such file"));

	save(image, "b", "abc");
	say("{\"id\":1,\"result\":{}}\n");
	char *params = rasterd_load_scene(client, "top", scene, &error);
	assert_string_equal(
		params, "{\"layer\":\"top\",\"scene\":{\"children\":[{\"src\":\"b\"},{\"src\":\"b\"}]}}");
	free(params);
	assert_heard(
		"{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"blob.put\",\"params\":{\"name\":\"b\",\"size\":3}}\nabc");

	shutdown(peer, SHUT_RDWR);
	assert_null(rasterd_load_scene(client, NULL, scene, &error));
	assert_int_equal(error.code, RASTERD_CONNECTION_FAILED);
	unlink(scene);
	unlink(image);
}

static void blobs_go_as_bytes_or_as_a_descriptor(void **state) {
	say("{\"id\":1,\"result\":{}}\n{\"id\":2,\"result\":{}}\n");
	assert_true(rasterd_put_blob(client, "\"", "abc", 3, &error));
	assert_heard(
		"{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"blob.put\",\"params\":{\"name\":\"\\\"\",\"size\":3}}\nabc");

	int memfd = memfd_create("blob", 0);
	assert_int_equal(ftruncate(memfd, 77), 0);
	assert_true(rasterd_put_blob_fd(client, "a", memfd, &error));
	close(memfd);
	_Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))] = { 0 };
	struct msghdr received = { .msg_iov = &(struct iovec){ (char[256]){ 0 }, 256 },
		.msg_iovlen = 1,
		.msg_control = control,
		.msg_controllen = sizeof(control) };
	assert_true(recvmsg(peer, &received, 0) > 0);
	memcpy(&memfd, control + CMSG_LEN(0), sizeof(memfd));
	struct stat file;
	assert_int_equal(fstat(memfd, &file), 0);
	assert_int_equal(file.st_size, 77);
	close(memfd);

	assert_false(rasterd_put_blob(client, "\xff", "", 0, &error));
	assert_string_equal(error.message, "the name is not UTF-8");
}

static void a_daemon_that_has_gone_is_an_error_and_not_a_signal(void **state) {
	shutdown(peer, SHUT_RDWR);
	assert_false(rasterd_call(client, "stats", NULL, NULL, &error));
	assert_int_equal(error.code, RASTERD_CONNECTION_FAILED);
	assert_string_equal(error.message, "the daemon closed the connection");
	assert_false(rasterd_put_blob(client, "a", "abc", 3, NULL));
	assert_null(rasterd_connect(address.sun_path, &error));
	assert_non_null(strstr(error.message, "Connection refused; is rasterd running?"));
}

static void a_batch_has_one_reply(void **state) {
	struct rasterd_request requests[] = { { "blob.put", "{\"size\":3}", "abc", 3 }, { .method = "stats" } };
	assert_int_equal(rasterd_send_batch(client, requests, 2, &error), 1);
	assert_heard("[{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"blob.put\",\"params\":{\"size\":3}},"
				 "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"stats\",\"params\":{}}]\nabc");
	assert_int_equal(rasterd_send_batch(client, requests, 2, &error), 2);
	say("[{\"result\":{}},{\"result\":{\"a\":1}}]\n"
		"[{\"error\":{\"code\":1,\"message\":\"aborted\"}},{\"error\":{\"code\":2,\"message\":\"no\"}}]\n");
	assert_false(rasterd_await(client, 2, NULL, &error));
	assert_string_equal(error.message, "no");
	char *result;
	assert_true(rasterd_await(client, 1, &result, &error));
	assert_string_equal(result, "[{},{\"a\":1}]");
	free(result);
	assert_false(rasterd_await(client, 1, NULL, &error));
	assert_false(rasterd_await(client, 3, NULL, &error));

	requests[0].size = 2;
	assert_int_equal(rasterd_send_batch(client, requests, 2, &error), 0);
	assert_int_equal(error.code, RASTERD_INVALID_PARAMS);
}

static void packed_values_arrive_whole_though_the_socket_is_full(void **state) {
	enum { COUNT = 1 << 20 };
	static float values[COUNT], received[COUNT];
	for (int i = 0; i < COUNT; i++) {
		values[i] = (float)i;
	}
	assert_int_equal(rasterd_send_packed(client, "top", "birds", values, COUNT, &error), 1);
	values[COUNT - 1] = -1;
	for (char letter = 0; letter != '\n';) {
		assert_int_equal(read(peer, &letter, 1), 1);
	}
	for (size_t done = 0; done < sizeof(received);) {
		assert_int_equal(rasterd_receive(client, &message, 0, &error), 0);
		done += (size_t)read(peer, (char *)received + done, sizeof(received) - done);
	}
	values[COUNT - 1] = COUNT - 1;
	assert_memory_equal(received, values, sizeof(values));
}

static void a_buffer_is_lent_again_only_once_it_is_released_or_refused(void **state) {
	say("{\"result\":{}}\n");
	struct rasterd_stream_options options = {
		.node = "film", .format = RASTERD_NV12, .width = 5, .height = 3
	};
	struct rasterd_stream *stream = rasterd_stream_open(client, &options, &error);
	assert_non_null(stream);
	assert_int_equal(rasterd_stream_present(stream, &error), 0);
	struct rasterd_buffer buffers[4], next;
	for (int i = 0; i < 4; i++) {
		assert_int_equal(rasterd_stream_acquire(stream, &buffers[i], 0, &error), 1);
		assert_ptr_equal(buffers[i].planes[1], buffers[0].planes[0] + (ptrdiff_t)i * 27 + 15);
		assert_int_equal(rasterd_stream_present(stream, &error), 2 + i);
	}
	assert_int_equal(rasterd_stream_acquire(stream, &next, 0, &error), 0);

	say("{\"method\":\"stream.release\",\"params\":{\"stream\":\"librasterd 1\",\"buffer\":2}}\n");
	assert_int_equal(rasterd_receive(client, &message, 0, &error), 0);
	assert_int_equal(rasterd_stream_acquire(stream, &next, 0, &error), 1);
	assert_ptr_equal(next.planes[0], buffers[2].planes[0]);
	rasterd_stream_present(stream, &error);

	say("{\"result\":{}}\n{\"error\":{\"code\":2,\"message\":\"no\"}}\n");
	assert_int_equal(rasterd_stream_acquire(stream, &next, 0, &error), 1);
	assert_ptr_equal(next.planes[0], buffers[1].planes[0]);
}

static void reconnecting_forgets_the_replies_that_never_came(void **state) {
	assert_int_equal(rasterd_send(client, "stats", NULL, &error), 1);
	assert_false(rasterd_reconnect(client, 0, &error));
	close(peer);
	unlink(address.sun_path);
	int listener = start_listening();
	assert_true(rasterd_reconnect(client, 0, &error));
	peer = accept(listener, NULL, NULL);
	close(listener);
	say("{\"jsonrpc\":\"2.0\",\"id\":2,\"result\":{\"run\":\"abc\"}}\n");
	char id[RASTERD_RUN_ID_SIZE];
	assert_true(rasterd_run_id(client, id, &error));
	assert_string_equal(id, "abc");
}

static void assert_path(const char *given, enum rasterd_role role, const char *expected) {
	char *path = rasterd_socket_path(given, role);
	assert_string_equal(path, expected);
	free(path);
}

static void the_default_socket(void **state) {
	setenv("XDG_RUNTIME_DIR", folder, true);
	setenv("RASTERD_SOCKET", "variable", true);
	assert_path("given", RASTERD_ROLE_CLIENT, "given");
	assert_path(NULL, RASTERD_ROLE_CLIENT, "variable");
	unsetenv("RASTERD_SOCKET");
	assert_path(NULL, RASTERD_ROLE_CLIENT, address.sun_path);
	unlink(address.sun_path);
	assert_path(NULL, RASTERD_ROLE_CLIENT, "/run/rasterd/rasterd.sock");
	assert_path(NULL, RASTERD_ROLE_DAEMON, address.sun_path);
	unsetenv("XDG_RUNTIME_DIR");
	assert_path(NULL, RASTERD_ROLE_DAEMON, "/run/rasterd/rasterd.sock");
}

#define CONNECTED(test) cmocka_unit_test_setup_teardown(test, connect_pair, disconnect_pair)

int main(void) {
	const struct CMUnitTest tests[] = {
		CONNECTED(a_call_is_one_line_and_keeps_events_for_later),
		CONNECTED(an_error_with_no_id_answers_the_oldest_request),
		CONNECTED(pixels_may_arrive_in_pieces),
		CONNECTED(sending_never_blocks),
		CONNECTED(a_file_goes_as_a_blob),
		CONNECTED(a_scene_file_brings_the_files_beside_it),
		CONNECTED(blobs_go_as_bytes_or_as_a_descriptor),
		CONNECTED(a_daemon_that_has_gone_is_an_error_and_not_a_signal),
		CONNECTED(a_batch_has_one_reply),
		CONNECTED(packed_values_arrive_whole_though_the_socket_is_full),
		CONNECTED(a_buffer_is_lent_again_only_once_it_is_released_or_refused),
		CONNECTED(reconnecting_forgets_the_replies_that_never_came),
		CONNECTED(the_default_socket),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
