rasterd-preview(1)

# NAME

rasterd-preview - show a rasterd daemon's display in a window

# SYNOPSIS

*rasterd-preview* [*--socket* _PATH_]

# DESCRIPTION

*rasterd-preview* shows what a daemon draws, live, in a window on your desktop.
The picture is scaled to fit the window. The daemon may be headless, or drive a
real screen.

The left mouse button is a finger, and the wheel scrolls or zooms. Keys go to the
daemon too. What you type is sent as text, so the two keyboards' layouts need not
agree.

It is an ordinary client. It passes no descriptors and fetches only the tiles that
changed, compressed, so it works through a forwarded socket; a slow link skips
frames. The daemon draws each picture that it fetches a second time.

While there is no daemon, it dims the last picture and waits for one.

# OPTIONS

*--socket* _PATH_
	The daemon's socket. The default is as for *rasterctl*(1).

*--help*, *--version*
	Print the usage or the version.

# EXAMPLES

Write a kiosk on a laptop:

```
rasterd --headless 1080x1920 &
rasterd-preview &
rasterctl show --watch kiosk.json
```

Watch and use a real one:

```
ssh -N -o StreamLocalBindUnlink=yes \\
    -L "$PWD/kiosk.sock":/run/rasterd/rasterd.sock kiosk &
rasterd-preview --socket ./kiosk.sock
```

# SEE ALSO

*rasterd*(1), *rasterctl*(1), and _docs/input.md_ in _/usr/share/doc/rasterd_.
