rasterctl(1)

# NAME

rasterctl - show scenes through rasterd, or draw and time them without it

# SYNOPSIS

*rasterctl* [*--socket* _PATH_] *show* _FILE_

*rasterctl* [*--socket* _PATH_] *screenshot* *-o* _OUT.png_

*rasterctl* [*--socket* _PATH_] *stats* [*--json*]

*rasterctl render* _FILE_ *-o* _OUT.png_ [*--size* _WxH_] [*--time* _SECONDS_]
\[*--background* _COLOR_]

*rasterctl bench* [_FILE_ | *--only* _NAME_] [*--frames* _N_] [*--json*]
\[*--size* _WxH_] [*-o* _LAST.png_]

*rasterctl bench --kms* [_FILE_ | *--only* _NAME_] [*--frames* _N_] [*--json*]

# DESCRIPTION

_FILE_ is a scene: JSON that may have comments and trailing commas. The files
that it names are found relative to it, and read with your own rights.

_FILE_ may also be a PNG, JPEG, WebP, GIF or SVG file, whatever its name. It is
fitted to the page and centred, as an image node with the id *image*. Each
feature of an SVG file that is not drawn gets a warning on standard error.

Options may come before or after the command and the file.

# COMMANDS

*show*
	Uploads the scene and its files to *rasterd*(1), and returns once the scene
	is on screen. It stays there. If the scene has a mistake, the screen keeps
	what it had.

*screenshot*
	Saves what the daemon's display shows now.

*stats*
	Prints the daemon's figures.

*render*
	Draws what *show* would, with no daemon and no display.

*bench*
	Times the daemon's frame path, with no daemon. See *BENCHMARKS*.

# OPTIONS

*--socket* _PATH_
	The daemon's socket. The default is *$RASTERD_SOCKET*, else
	_$XDG_RUNTIME_DIR/rasterd.sock_ if it exists, else
	_/run/rasterd/rasterd.sock_.

*-o*, *--output* _OUT.png_
	The PNG file to write. It is replaced whole, or after a failure not at all.
	_/dev/stdout_ writes to a pipe.

*--size* _WxH_
	The picture's size in pixels, up to 8192 a side. The default is 1920x1080.

*--time* _SECONDS_
	How long the scene's animations have run. The default is 0.

*--background* _COLOR_
	A CSS colour to put under the scene. The default is black.

*--frames* _N_
	How many frames of each scene to time. The default is 240.

*--only* _NAME_
	Runs one built-in scene.

*--kms*
	Draws on the display, in its preferred mode. No daemon or desktop may hold
	it. Ctrl-C, Esc or a signal stops the run and restores the console.

*--json*
	Prints one line of JSON in place of the table.

*-h*, *--help*, *--version*
	Print the usage or the version.

# BENCHMARKS

After loading and three warm-up frames, *bench* draws frames 0 to _N_-1 at times
_i_/60 s. Each is drawn whole, into one of two full-size buffers in turn. *-o*
saves the last. With no _FILE_ it runs these scenes, all with 4x MSAA:

[[ *Name*
:[ *Stresses*
|  knot
:  textures and three lights on every pixel
|  island
:  half a million small triangles
|  swarm
:  3,000 animated nodes
|  lights
:  12 point lights on every pixel
|  glass
:  layers of blending
|  strands
:  48,000 lines and 29,000 points

The JSON has *frames*, *width*, *height*, *isa* and *threads*. One scene's figures
are beside them; the whole suite's are under *scenes*, by name.

*frame_ms*
	*mean* is wall time over _N_; with *--kms*, it leaves out the wait for
	vblank. *p50* and *p99* are the times of single frames, by nearest rank.

*frames_per_second*
	Frames drawn or, with *--kms*, shown.

*missed_vblanks*, *output*
	With *--kms* only: the refreshes that had no new frame, and the display's
	*name* and *refresh_hz*.

*peak_memory_mb*
	The most resident memory, loading included, less the two buffers. Not with
	*--kms*.

*stage_ms*, *counts*, *lane_use_percent*
	Means for one frame, from a second, untimed pass over at most 30 frames
	spread through the run. *animate* is wall time; the other stages are summed
	over threads. Lane use is the share of SIMD lanes that shaded a fragment. Not
	with *--kms*.

# ENVIRONMENT

*RASTERD_SOCKET*
	The default for *--socket*.

*RASTERD_SIMD*, *RASTERD_THREADS*, *RASTERD_KMS*
	Apply to *render* and *bench* as they do to *rasterd*(1).

# EXIT STATUS

0 on success, 2 for a mistake in the command line, and 1 for any other failure.
A failure prints one line on standard error that names the cause.

# EXAMPLES

Look at a scene two seconds in, then put it on screen:

```
rasterctl render scene.json --time 2 -o preview.png
rasterctl show scene.json
```

From a text console, see whether a machine keeps up with its display:

```
rasterctl bench --kms
```

# SEE ALSO

*rasterd*(1), and _docs/scene.md_ in the source for the scene format.
