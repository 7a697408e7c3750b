#include "decode/process.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/program.h"
#include "base/text.h"
#include "base/util.h"
#include "decode/wire.h"

enum { CANCEL_CHECK_MS = 10 };

struct decoder {
	const struct decoder_kind *kind;
	pid_t pid;
	int input_fd, output_fd;
	int complaint_fd; // its standard error, which it cannot close without exiting
	char complaint[200];
	size_t complaint_length;
	size_t claimed; // of the memory that the daemon may use
};

// It inherits nothing else: no descriptors, no environment and no blocked signals. Returns 0 or an errno.
static int spawn_isolated(pid_t *pid, char *const arguments[], const int standard_fds[3]) {
	sigset_t no_signals;
	sigemptyset(&no_signals);
	posix_spawnattr_t attributes;
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigmask(&attributes, &no_signals);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

	posix_spawn_file_actions_t actions;
	posix_spawn_file_actions_init(&actions);
	int result = 0;
	for (int fd = 0; fd < 3 && result == 0; fd++) {
		result = posix_spawn_file_actions_adddup2(&actions, standard_fds[fd], fd);
	}
	if (result == 0) {
		result = posix_spawn_file_actions_addclosefrom_np(&actions, 3);
	}
	if (result == 0) {
		result = posix_spawn(pid, arguments[0], &actions, &attributes, arguments, (char *[]){ NULL });
	}
	posix_spawn_file_actions_destroy(&actions);
	posix_spawnattr_destroy(&attributes);
	return result;
}

static bool decoder_start(struct decoder *decoder, struct error *error) {
	char path[PATH_MAX];
	if (!program_locate(decoder->kind->program, path, error)) {
		return false;
	}
	int ends[2];
	if (pipe2(ends, O_CLOEXEC) < 0) {
		return error_set(error, "cannot run %s: %m", path);
	}
	int result = spawn_isolated(&decoder->pid, (char *[]){ path, (char *)decoder->kind->option, NULL },
		(int[]){ decoder->input_fd, decoder->output_fd, ends[1] });
	close(ends[1]);
	if (result != 0) {
		close(ends[0]);
		return error_set(error, "cannot run %s: %s", path, strerror(result));
	}
	decoder->complaint_fd = ends[0];
	return true;
}

static off_t size_of(int fd) {
	struct stat status;
	return fstat(fd, &status) == 0 ? status.st_size : 0;
}

// A packed animation takes as long as its pixels would, however small it comes out.
static uint64_t unpacked_size_of(int output_fd) {
	struct decode_header header;
	const bool has_frames = pread(output_fd, &header, sizeof(header), 0) == sizeof(header) &&
		decode_frames_are_valid(header.width, header.height, header.frame_count);
	return has_frames ? UINT64_C(4) * header.width * header.height * header.frame_count
					  : (uint64_t)size_of(output_fd);
}

// Grows with the job, so that a hang is noticed soon and a huge picture still loads on a slow machine.
static unsigned decoder_seconds_allowed(const struct decoder *decoder) {
	uint64_t bytes = (uint64_t)size_of(decoder->input_fd) + unpacked_size_of(decoder->output_fd);
	return decoder->kind->seconds + (unsigned)(bytes / decoder->kind->bytes_per_second);
}

// What the decoder takes is lacking to the daemon, so it counts against the same limit.
static bool decoder_claim_memory(struct decoder *decoder) {
	size_t size = memory_of_process(decoder->pid) + (size_t)size_of(decoder->input_fd) +
		(size_t)size_of(decoder->output_fd);
	if (size > decoder->claimed && !memory_claim(size - decoder->claimed)) {
		return false;
	}
	decoder->claimed = MAX(decoder->claimed, size);
	return true;
}

// Keeps the start of what the decoder says. Returns false at the end of it.
static bool decoder_listen(struct decoder *decoder) {
	char text[256];
	ssize_t length = read(decoder->complaint_fd, text, sizeof(text));
	if (length > 0) {
		size_t kept = MIN((size_t)length, sizeof(decoder->complaint) - 1 - decoder->complaint_length);
		memcpy(decoder->complaint + decoder->complaint_length, text, kept);
		decoder->complaint_length += kept;
	}
	return length != 0;
}

static bool decoder_await_exit(struct decoder *decoder, const atomic_bool *cancel, struct error *error) {
	uint64_t start_ns = clock_now_ns();
	while (!cancel || !atomic_load(cancel)) {
		struct pollfd complaints = { .fd = decoder->complaint_fd, .events = POLLIN };
		if (poll(&complaints, 1, CANCEL_CHECK_MS) > 0 && !decoder_listen(decoder)) {
			return true;
		}
		if (!decoder_claim_memory(decoder)) {
			return error_set(error, "out of memory");
		}
		unsigned seconds = decoder_seconds_allowed(decoder);
		if ((clock_now_ns() - start_ns) / 1000000000 >= seconds) {
			return error_set(error, "the decoder did not finish in %u seconds", seconds);
		}
	}
	return error_set(error, "decoding was cancelled");
}

static bool decoder_check_status(struct decoder *decoder, int status, struct error *error) {
	if (WIFSIGNALED(status)) {
		return error_set(error, "the decoder crashed: %s", strsignal(WTERMSIG(status)));
	}
	// Only the leading run of printable text is fit for a log or a terminal.
	int length = 0;
	while ((unsigned char)decoder->complaint[length] >= ' ') {
		length++;
	}
	if (length > 0) {
		decoder->complaint[length] = '\0';
		text_clean(decoder->complaint);
		return error_set(error, "%s", decoder->complaint);
	}
	if (WEXITSTATUS(status) != 0) {
		return error_set(error, "the decoder failed with status %d", WEXITSTATUS(status));
	}
	return true;
}

bool decoder_run(const struct decoder_kind *kind, int input_fd, int output_fd, const atomic_bool *cancel,
	struct error *error) {
	struct decoder decoder = { .kind = kind, .input_fd = input_fd, .output_fd = output_fd };
	if (!decoder_start(&decoder, error)) {
		return false;
	}
	bool exited = decoder_await_exit(&decoder, cancel, error);
	if (!exited) {
		kill(decoder.pid, SIGKILL);
	}
	close(decoder.complaint_fd);
	// A process that was started with SIGCHLD ignored gets no status; the complaint and output still tell.
	int status = 0;
	TEMP_FAILURE_RETRY(waitpid(decoder.pid, &status, 0));
	memory_release(decoder.claimed);
	return exited && decoder_check_status(&decoder, status, error);
}
