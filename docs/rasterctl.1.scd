rasterctl(1)

# NAME

rasterctl - show and change scenes through rasterd, or check, draw and time them without it

# SYNOPSIS

*rasterctl* [*--socket* _PATH_] _COMMAND_ [_ARGUMENT_...] [_OPTION_...]

*rasterctl render* _FILE_ *-o* _OUT.png_ [*--size* _WxH_] [*--time* _SECONDS_]
\[*--background* _COLOR_]

*rasterctl bench* [_FILE_ | *--only* _NAME_] [*--frames* _N_] [*--json*]
\[*--size* _WxH_] [*-o* _LAST.png_]

*rasterctl bench --kms* [_FILE_ | *--only* _NAME_] [*--frames* _N_] [*--json*]

# DESCRIPTION

_FILE_ is a scene: JSON that may have comments and trailing commas. The files
that it names are found relative to it, and read with your own rights.

_FILE_ may also be a PNG, JPEG, WebP, GIF, BMP, TGA or SVG file, whatever its name. It is
fitted to the page and centred, as an image node with the id *image*. A glTF,
GLB, OBJ, STL or PLY model is framed and lit. Each feature of a file that is not
drawn gets a warning on standard error.

Options may come anywhere. After *--*, the rest are arguments.

In _NAME_=_VALUE_, the value is JSON if it reads as that, and otherwise a string.
The values of *text*, *id*, *src* and others that hold names are always strings,
so *text=12* is text. _NAME_:=_JSON_ is always JSON, as in *parent:=null*. A file
that a *src* names is uploaded from the current folder.

Results are tables, with control characters escaped. Commands that only change
something print nothing.

# COMMANDS

## Showing

*show* _FILE_
	Uploads the scene and its files to *rasterd*(1), and returns once the scene
	is on screen. It stays there. If the scene has a mistake, the screen keeps
	what it had.

*forget* [*--state* _DIR_]
	Removes what *show --persist* saved: of the layer that *--layer* names, or of
	all. The screen stays as it is. With *--state* it asks no daemon for the folder.

*screenshot* [_OUTPUT_] *-o* _OUT.png_
	Saves what the daemon's displays show now, or one of them.

*stream* _NODE_ [_FILM.y4m_]
	Plays YUV4MPEG2 video, by default from standard input, at its own rate in
	the image node _NODE_. Video of any depth and chroma layout is shown as 8-bit
	4:2:0, with square pixels. The last frame stays. After a restart of the
	daemon, it carries on once the node is back.

## Changing

*set* _ID_ _PROPERTY_=_VALUE_...
	Updates a node.

*add* _JSON_ [*parent*=_ID_] [*before*=_ID_ | *after*=_ID_ | *index*=_N_]
	Adds a node, or an array of them. With *-*, they come from standard input.

*move* _ID_ [*parent*=_ID_] [*before*=_ID_ | *after*=_ID_ | *index*=_N_]
	Reorders a node, or gives it another parent.

*remove* _ID_...
	Removes nodes, and all below them.

*layer* _NAME_ [_SETTING_=_VALUE_...]
	Changes a layer's *order*, *visible* or *expires*, and refreshes it.

*clear*
	Removes a layer.

*call* _METHOD_ [_JSON_ | *-*] [_PARAM_=_VALUE_...]
	Calls any method of the protocol, and prints its result.

## Asking

*get* [_ID_]
	Prints a node's properties as they are now, and its box.

*tree* [_ID_]
	Lists the nodes of a layer, or those under one.

*layers*, *outputs*
	List the layers, from the bottom up, or the displays.

*measure* _TEXT_ [_PROPERTY_=_VALUE_...]
	Prints the size of a text.

*pick* _X_,_Y_
	Prints what is under a point of the display.

*events* [_NAME_...] [*idle_after*=_SECONDS_]
	Prints a line for each event: by default, of all but *frame*. It outlasts a
	restart of the daemon, and then prints the event *restart*.

*wait*
	Returns once all that has been committed is on screen, and prints when that
	was.

*info*, *stats*
	Print the daemon's version, methods and limits, or its status and figures.

## Blanking and dimming

*blank* [*power* | *black*]
	Turns the displays off or black, by default as the configuration says.

*wake*
	Brings the picture back.

*backlight* _PERCENT_ [_OUTPUT_]
	Sets the brightness of the displays that have a backlight, or of one.

## Standing in for a person

*tap* _PLACE_ [*--time* _SECONDS_]
	Touches a place, for no time unless one is given. A place is a point _X_,_Y_ or
	the id of a node, which must be within a finger's reach.

*drag*, *flick* _PLACE_ _PLACE_ [*--time* _SECONDS_]
	Move a finger from one place to the other, in 0.3 s. *drag* lifts it at rest,
	and *flick* while it moves.

*pinch* _PLACE_ _FACTOR_ [*--time* _SECONDS_]
	Spreads two fingers by a factor, or closes them if that is below 1. They are
	side by side, and 60 pixels apart at their closest.

*key* _KEY_...
	Presses keys or buttons, by the kernel's names: *enter*, *ctrl+a*, *BTN_SOUTH*.

*type* _TEXT_
	Types, as fast as a barcode scanner.

## With no daemon

*doctor* [*--config* _FILE_]
	Tells why the screen is black, and ends in what to do about it. It checks the
	socket, the configuration, the cards and the input devices, and if a daemon
	runs, its outputs and scene. It fails if it finds a problem.

*check* _FILE_...
	Loads each scene and its files, and reports the first mistake in each with
	its line.

*schema*
	Prints the JSON Schema of a scene file, with which editors complete one.

*render* _FILE_
	Draws what *show* would.

*bench*
	Times the daemon's frame path. See *BENCHMARKS*.

# OPTIONS

*--socket* _PATH_
	The daemon's socket. The default is *$RASTERD_SOCKET*, else
	_$XDG_RUNTIME_DIR/rasterd.sock_ if it exists, else
	_/run/rasterd/rasterd.sock_.

*--layer* _NAME_
	The layer to show, change or ask about. The default is *main*.

*--wait*
	Returns from a change only once it is on screen.

*--watch*
	Makes *show* run until it is stopped. It shows the scene again when that or
	a file that it names is saved, and when the daemon restarts. After a mistake
	it reports that, and the screen keeps what it had.

*--persist*
	Makes *show* also save the scene, with all the files that it names, as what
	the daemon starts with in that layer. A power cut leaves the old one or the
	new one.

*--prometheus*
	Makes *stats* print Prometheus's text format.

*--crossfade* _SECONDS_
	Makes *show* fade from the layer's last scene.

*--order* _N_, *--expires* _SECONDS_
	For *show*: a higher layer is painted later, and one that expires is hidden
	unless it is refreshed in that time.

*--assets*
	Uploads nothing, so that each *src* in the arguments names a file in the
	daemon's asset folder.

*--texture*
	Makes *stream* play in the texture named _NODE_.

*--count* _N_
	Ends *events* after that many.

*-o*, *--output* _OUT.png_
	The PNG file to write. It is replaced whole, or after a failure not at all.
	_/dev/stdout_ writes to a pipe.

*--output* _NAME_
	Makes *show* put the scene on that output alone, by default in a layer of the
	same name.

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

*--rotation* 0|90|180|270, *--format* xrgb8888|rgb565
	*bench* stores its frames turned clockwise, or dithered, as such a display
	needs. *--size* is that of the upright picture. *--format* excludes *-o*.

*--kms*
	Draws on the display, in its preferred mode. No daemon or desktop may hold
	it. Ctrl-C, Esc or a signal stops the run and restores the console.

*--json*
	Prints one line of JSON in place of the table: the method's result, or for
	*events* and *check* a line for each.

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

# FILES

_rasterctl-local_
	Is in the same folder as *rasterctl*, which runs it for the commands that need
	large libraries: *render*, *bench*, *check*, *schema*, *doctor*, *screenshot*,
	*key*, *forget* and *show --persist*. So the others start quickly. To profile
	one of these, run *rasterctl-local* with the same arguments.

# EXIT STATUS

0 on success, 2 for a mistake in the command line, and 1 for any other failure.
A failure prints one line on standard error that names the cause.

# EXAMPLES

Look at a scene two seconds in, then put it on screen:

```
rasterctl render scene.json --time 2 -o preview.png
rasterctl show scene.json
```

Change a label, put an alarm over it for a minute, and wait for a tap:

```
rasterctl set gate text=B12 fill=gold
rasterctl show alarm.json --layer alarm --order 10 --expires 60 --crossfade 0.3
rasterctl events tap --count 1 --json
```

Play a film in the node *film*:

```
ffmpeg -v error -i film.mp4 -f yuv4mpegpipe - | rasterctl stream film
```

From a text console, see whether a machine keeps up with its display:

```
rasterctl bench --kms
```

# SEE ALSO

*rasterd*(1), and for the scene format _docs/scene.md_ in _/usr/share/doc/rasterd_.
