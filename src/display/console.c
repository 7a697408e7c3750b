#include "display/console.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/kd.h>
#include <linux/vt.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/sysmacros.h>
#include <termios.h>
#include <unistd.h>

#include "base/log.h"

// Fails for any terminal that is not a virtual console.
static bool open_in_graphics_mode(struct console *console, const char *path) {
	console->fd = open(path, O_RDWR | O_NOCTTY | O_CLOEXEC);
	if (console->fd < 0) {
		return false;
	}
	if (ioctl(console->fd, KDGKBMODE, &console->keyboard_mode) < 0 ||
		ioctl(console->fd, KDSETMODE, KD_GRAPHICS) < 0) {
		close(console->fd);
		return false;
	}
	return true;
}

static bool is_foreground_job(int fd) {
	return tcgetpgrp(fd) == getpgrp() && getsid(0) != getpid();
}

bool console_started_us(void) {
	int fd = open("/dev/tty", O_RDWR | O_NOCTTY | O_CLOEXEC);
	if (fd < 0) {
		return false;
	}
	int mode;
	bool did = ioctl(fd, KDGKBMODE, &mode) == 0 && is_foreground_job(fd);
	close(fd);
	return did;
}

// Keys go to the console in front, so a service's own console has to be that one.
static void bring_to_front(struct console *console) {
	unsigned device;
	struct vt_stat state;
	if (ioctl(console->fd, TIOCGDEV, &device) == 0 && ioctl(console->fd, VT_GETSTATE, &state) == 0 &&
		state.v_active != minor(device) && ioctl(console->fd, VT_ACTIVATE, minor(device)) == 0) {
		console->previous = state.v_active;
	}
}

void console_take(struct console *console) {
	if (console->tried) {
		return;
	}
	console->tried = true;
	console->taken =
		open_in_graphics_mode(console, "/dev/tty") || open_in_graphics_mode(console, "/dev/tty0");
	if (!console->taken) {
		if (errno != ENOENT) { // a kernel may have no consoles at all
			log_warning("cannot take the console, so keys will reach it too: /dev/tty0: %s", strerror(errno));
		}
		return;
	}
	if (console->keyboard_mode == K_OFF) { // left by a process that was killed
		console->keyboard_mode = K_UNICODE;
	}
	if (!is_foreground_job(console->fd)) {
		console->is_deaf = ioctl(console->fd, KDSKBMODE, K_OFF) == 0;
		if (!console->is_deaf) {
			log_warning("cannot turn the console's keyboard off: %s", strerror(errno));
		}
	}
	bring_to_front(console);
}

void console_restore(struct console *console) {
	if (!console->taken) {
		return;
	}
	if (is_foreground_job(console->fd)) {
		tcflush(console->fd, TCIFLUSH); // or the shell would run what was typed at the picture
	}
	if (ioctl(console->fd, KDSKBMODE, console->keyboard_mode) < 0 ||
		ioctl(console->fd, KDSETMODE, KD_TEXT) < 0) {
		log_warning("cannot restore the console: %s", strerror(errno));
	}
	if (console->previous) {
		ioctl(console->fd, VT_ACTIVATE, console->previous);
	}
	close(console->fd);
	*console = (struct console){ 0 };
}
