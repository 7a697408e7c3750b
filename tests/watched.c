// Linked into a copy of the daemon, to show tests what its headless displays are given. In the folder that
// $WATCHED names:
// - a file named after each output gets its picture. Only the damage is copied, as some drivers do;
// - drawing hangs for as long as there is a file named "hang".
// With $WATCHED_UNREADABLE and one drawing thread, reading a display's buffer aborts. That needs x86-64.
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include "display/display.h"
#include "frame/frame.h"
#include "raster/target.h"

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names.
typeof(display_acquire) __real_display_acquire, __wrap_display_acquire;
typeof(display_present) __real_display_present, __wrap_display_present;
typeof(frame_draw) __real_frame_draw, __wrap_frame_draw;
typeof(pthread_sigmask) __real_pthread_sigmask, __wrap_pthread_sigmask;

enum { MAX_BUFFERS = 64, BUFFER_SIZE = 1 << 20, PAGE = 4096, POISON = 0xa5 };

// Each stands in for one of a display's own.
static struct buffer {
	const struct display *holder; // while it is acquired
	struct raster_surface original;
} buffers[MAX_BUFFERS];
static char *memory;
static int protection = PROT_READ | PROT_WRITE;

#ifdef __x86_64__
// No page can be write-only, so each store is trapped, and then let through for a single step.
enum { FAULT_IS_WRITE = 2, SINGLE_STEP = 0x100 };

static char *open_page;

static void handle_fault(int number, siginfo_t *info, void *context) {
	greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
	char *page = (char *)info->si_addr - (uintptr_t)info->si_addr % PAGE;
	if (number == SIGTRAP) {
		mprotect(open_page, (size_t)2 * PAGE, PROT_NONE);
		registers[REG_EFL] &= ~SINGLE_STEP;
	} else if (page >= memory && page < memory + (size_t)MAX_BUFFERS * BUFFER_SIZE &&
		(registers[REG_ERR] & FAULT_IS_WRITE)) {
		open_page = page;
		mprotect(open_page, (size_t)2 * PAGE, PROT_READ | PROT_WRITE);
		registers[REG_EFL] |= SINGLE_STEP;
	} else {
		abort();
	}
}

static void forbid_reading(void) {
	const struct sigaction action = { .sa_sigaction = handle_fault, .sa_flags = SA_SIGINFO };
	sigaction(SIGSEGV, &action, NULL);
	sigaction(SIGTRAP, &action, NULL);
	protection = PROT_NONE;
}
#else
static void forbid_reading(void) {
	abort();
}
#endif

int __wrap_pthread_sigmask(int how, const sigset_t *set, sigset_t *old) {
	sigset_t fewer = *set;
	sigdelset(&fewer, SIGSEGV);
	sigdelset(&fewer, SIGTRAP);
	return __real_pthread_sigmask(how, &fewer, old);
}

__attribute__((constructor)) static void map_buffers(void) {
	if (getenv("WATCHED_UNREADABLE")) {
		forbid_reading();
	}
	memory = mmap(NULL, (size_t)MAX_BUFFERS * BUFFER_SIZE, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static char *pixels_of(const struct buffer *buffer) {
	return memory + (buffer - buffers) * BUFFER_SIZE;
}

static void find_path(char path[PATH_MAX], const char *name) {
	snprintf(path, PATH_MAX, "%s/%s", getenv("WATCHED"), name);
}

bool __wrap_display_acquire(struct display *display, struct display_frame *frame) {
	if (!__real_display_acquire(display, frame)) {
		return false;
	}
	for (struct buffer *other = buffers; other < buffers + MAX_BUFFERS; other++) {
		other->holder = other->holder == display ? NULL : other->holder;
	}
	struct buffer *buffer = buffers;
	while (buffer->original.pixels && buffer->original.pixels != frame->surface.pixels) {
		buffer++;
	}
	*buffer = (struct buffer){ display, frame->surface };
	frame->surface.pixels = pixels_of(buffer);
	if (frame->age == 0) {
		mprotect(pixels_of(buffer), BUFFER_SIZE, PROT_READ | PROT_WRITE);
		memset(pixels_of(buffer), POISON, frame->surface.pitch * frame->surface.height);
		mprotect(pixels_of(buffer), BUFFER_SIZE, protection);
	}
	// So that a test can see that reading is noticed.
	if (getenv("WATCHED_READS")) {
		(void)*(volatile char *)pixels_of(buffer);
	}
	return true;
}

static void copy_out(int fd, const struct buffer *buffer, struct raster_rect rect) {
	const size_t bytes = raster_format_bytes(display_output(buffer->holder)->format);
	for (size_t y = rect.y; y < (size_t)rect.y + rect.height; y++) {
		if (pwrite(fd, pixels_of(buffer) + y * buffer->original.pitch + rect.x * bytes, rect.width * bytes,
				(off_t)((y * buffer->original.width + rect.x) * bytes)) < 0) {
			abort();
		}
	}
}

void __wrap_display_present(struct display *display, const struct raster_rect *changes, size_t count) {
	const struct buffer *buffer = buffers;
	while (buffer->holder != display) {
		buffer++;
	}
	char path[PATH_MAX];
	find_path(path, display_output(display)->name);
	const int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
	const struct raster_rect all = { 0, 0, buffer->original.width, buffer->original.height };
	mprotect(pixels_of(buffer), BUFFER_SIZE, PROT_READ);
	for (size_t i = 0; i < (changes ? count : 1); i++) {
		copy_out(fd, buffer, changes ? changes[i] : all);
	}
	mprotect(pixels_of(buffer), BUFFER_SIZE, protection);
	close(fd);
	__real_display_present(display, changes, count);
}

int __wrap_frame_draw(struct frame *frame, const struct frame_job *job) {
	char path[PATH_MAX];
	find_path(path, "hang");
	while (access(path, F_OK) == 0) {
		usleep(1000);
	}
	return __real_frame_draw(frame, job);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
