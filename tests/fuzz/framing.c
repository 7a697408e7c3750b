// Whatever bytes a client sends, a whole daemon answers, hangs up, and then serves the next client.
#include <jansson.h>
#include <poll.h>
#include <pthread.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/util.h"
#include "fuzz.h"
#include "rasterd.h"

int daemon_main(int argc, char **argv);

static struct sockaddr_un address = { .sun_family = AF_UNIX, .sun_path = "fuzz.sock" };
static struct rasterd *janitor;

static void *run_daemon(void *unused) {
	char *words[] = { "rasterd", "--headless", "72x40", "--socket", address.sun_path, "--assets", "corpus",
		NULL };
	daemon_main(LENGTH(words) - 1, words);
	abort();
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
	pthread_t thread;
	REQUIRE(pthread_create(&thread, NULL, run_daemon, NULL) == 0);
	while (!(janitor = rasterd_connect(address.sun_path, NULL))) {
		usleep(10000);
	}
	return 0;
}

// In pieces of changing sizes, so that messages are cut anywhere.
static void converse(int fd, const uint8_t *data, size_t size) {
	char reply[1 << 16];
	for (size_t sent = 0; sent < size;) {
		ssize_t count = send(fd, data + sent, MIN(size - sent, 1 + 8 * (size_t)data[sent]), MSG_NOSIGNAL);
		sent = count > 0 ? sent + count : size;
	}
	shutdown(fd, SHUT_WR);
	// A request may rightly take long, as a slow gesture does.
	while (poll(&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, 200) > 0 &&
		read(fd, reply, sizeof(reply)) > 0) {
	}
}

static void remove_layers(void) {
	char *listing;
	REQUIRE(rasterd_call(janitor, "layer.list", NULL, &listing, NULL));
	json_t *result = json_loads(listing, 0, NULL), *layers = json_object_get(result, "layers");
	REQUIRE(json_is_array(layers));
	for (size_t i = 0; i < json_array_size(layers); i++) {
		json_t *params = json_pack("{sO}", "layer", json_object_get(json_array_get(layers, i), "name"));
		char *text = json_dumps(params, 0);
		rasterd_call(janitor, "layer.remove", text, NULL, NULL);
		free(text);
		json_decref(params);
	}
	json_decref(result);
	free(listing);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
	int fd = socket(AF_UNIX, SOCK_STREAM, 0);
	REQUIRE(connect(fd, (struct sockaddr *)&address, sizeof(address)) == 0);
	converse(fd, data, size);
	close(fd);
	remove_layers();
	return 0;
}
