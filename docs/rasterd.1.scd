rasterd(1)

# NAME

rasterd - draw scenes from a socket on a DRM/KMS display, with the CPU

# SYNOPSIS

*rasterd* [*--socket* _PATH_] [*--headless* _WxH_] [*--scene* _FILE_]
\[*--assets* _DIR_] [*--state* _DIR_] [*--config* _FILE_] [*--lenient*] [*--check*]

# DESCRIPTION

*rasterd* takes the connected displays, and draws the scenes that clients
send. It needs no GPU and no window system. It runs the
scenes' animations and gestures itself, and tells the clients that subscribe what
was touched, clicked or typed.

Clients speak JSON-RPC 2.0 on a Unix socket, one message a line. *rasterctl*(1) is
one such client. A request appears whole in one frame, or fails and changes
nothing. A scene stays on screen after its client has gone.

The daemon stays in the foreground and logs to standard error. It needs access
to _/dev/dri_ and _/dev/input_, which the groups *video* and *input* usually give.

# OPTIONS

*--socket* _PATH_
	Where to listen. The default is *$RASTERD_SOCKET*, else
	_$XDG_RUNTIME_DIR/rasterd.sock_ if that variable is set, else
	_/run/rasterd/rasterd.sock_. The socket is open to its owner and group only.

*--headless* _WxH_
	Draws into memory at 60 Hz, with no display and no input devices.
	*rasterd-preview*(1) shows the picture, and *rasterctl* can save it and touch it.

*--scene* _FILE_
	A scene, an image, an SVG file or a model to show from the start, as for
	*rasterctl*(1). What an SVG file has that is not drawn is logged.

*--assets* _DIR_
	The one folder whose files a client's scene may name. The default is the
	folder of *--scene*, else _/var/lib/rasterd/assets_.

*--state* _DIR_
	Where *rasterctl show --persist* saves scenes, which the daemon then starts
	with, in place of *--scene*. The default is _/var/lib/rasterd/boot_ on the
	system's socket without *--scene*, and otherwise none.

*--config* _FILE_
	Reads further settings from an INI file; see *rasterd.conf*(5). The command
	line and *$RASTERD_SOCKET* win over it.

*--lenient*
	Starts despite a missing asset folder, or mistakes in that file. It leaves out
	the lines at fault, and takes no input devices until a valid file is loaded.
	The service has this option. A reload and *--check* stay strict.

*--check*
	Only checks the options and that file. It prints nothing if they are valid.

*--help*, *--version*
	Print the usage or the version.

# SIGNALS

*SIGINT* and *SIGTERM* stop the daemon, which gives the console back. *SIGHUP* reloads
the configuration; but if the daemon's terminal has closed, it stops it too.

# EXIT STATUS

0 after a signal, 78 for a mistake in the options or, without *--lenient*, in the
configuration, and 1 for any other failure. Having no display is not a failure.

# ENVIRONMENT

*RASTERD_SOCKET*
	The default for *--socket*.

*RASTERD_SIMD*
	Forces an instruction set: *avx512*, *avx2*, *sse4.1*, *sse2* or *neon*. The
	default is the best that the CPU has.

*RASTERD_THREADS*
	The number of drawing threads. The default is one for each CPU that the
	process may use.

*RASTERD_KMS*
	*legacy* turns atomic modesetting off.

*LISTEN_FDS*, *NOTIFY_SOCKET*, *WATCHDOG_USEC*, *JOURNAL_STREAM*, *RUNTIME_DIRECTORY*
	As systemd sets them. The daemon takes a socket, reports its status, feeds the
	watchdog, logs with priorities, and gives up a boot scene that keeps killing it.

# FILES

_rasterd-decode_, _rasterd-decode-model_
	Must be in the same folder as *rasterd*; see *rasterd-decode*(1).

# IMAGES

PNG, JPEG, WebP, GIF, BMP, TGA and SVG files are told by their content. One that is
truncated or damaged is refused whole. _docs/pages.md_ has the limits on size.

A picture is turned as its EXIF orientation says, and converted to sRGB if it has
a usable ICC profile. Otherwise its stored values are used, with no gamma
conversion.

Animated PNG, WebP and GIF files play as in a browser: as many times as they ask
for, over a transparent background, and with a delay of 10 ms or less taken as
100 ms. A texture shows the first frame.

# EXAMPLES

Try it with no display:

```
rasterd --headless 1280x720 --socket ./rasterd.sock --scene scene.json &
rasterctl --socket ./rasterd.sock screenshot -o screen.png
```

# SEE ALSO

*rasterd.conf*(5), *rasterctl*(1), *rasterd-preview*(1), and the manual, which the
package rasterd-doc puts in _/usr/share/doc/rasterd_. Its _README.md_ lists the pages.
