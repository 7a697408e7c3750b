rasterd.conf(5)

# NAME

rasterd.conf - the settings of rasterd

# DESCRIPTION

The service reads _/etc/rasterd/rasterd.conf_, and any other *rasterd*(1) the file
that *--config* names. *rasterd --check --config* _FILE_ checks one, and *SIGHUP* or
*systemctl reload rasterd* applies it. A file with a mistake is refused whole, with
its line, and the old settings stay. At the start, a mistake ends the daemon; but
the service has *--lenient*, and runs on the valid lines with no input devices.

The file is UTF-8 text with _key_ = _value_ lines under [_section_] headings. A line
that starts with # or ; is a comment. After a value and a space, so is ; or a #
with a space after it, unless the value is in quotes. Paths are relative to the
file. An unknown or repeated key is a mistake.

# [daemon]

*socket*, *scene*, *assets*, *state*
	As the options of the same names, which win. They need a restart.

*max_clients*
	Up to 65536; the default is 1024. It needs a restart.

*max_memory*
	Such as *512M* or *1.5G*. The default is three quarters of what there is.

# [display]

*blank_after*
	The time without input, such as *90s*, *10min* or *2h*; or *never*, the default.

*blanking*
	*power*, the default, turns the outputs off. *black* shows black, for monitors
	that cut their touch panel's power.

*card*
	The one card to use, such as _/dev/dri/card1_.

*headless*
	As *--headless*. It needs a restart. Each section named like
	*[output headless-2]* adds an output.

# [input]

*devices*
	The kinds to accept, of *touch*, *pointer*, *keyboard* and *control*; or *none*; or
	*all*, the default.

*keyboard_layout*, *keyboard_variant*, *keyboard_options*
	As XKB names them, such as *de*, *nodeadkeys* and *caps:none*. The defaults are
	*$XKB_DEFAULT_LAYOUT* and the like, else the layout *us*.

*cursor*
	*false* never shows the pointer's cursor.

# [output NAME]

_NAME_ is a connector, such as *HDMI-A-1*; *rasterctl doctor* lists them. Keys under a
plain *[output]* hold for every output that does not set them itself, but *position*,
*scene* and *touch* need a name.

*enable*
	*auto*, the default, uses it while a display is connected; *force* always; *off*
	never.

*mode*
	Such as *1280x720* or *1280x720@50*; or *preferred*, the default.

*modeline*
	Instead, timings as *cvt*(1) prints them.

*format*
	*xrgb8888*, *rgb565* or *auto*, the default.

*rotation*
	Of the picture, clockwise: *0*, *90*, *180* or *270*; or *auto*, the default, for the
	panel's own orientation. Touch follows.

*position*
	_X_,_Y_: where its top left corner is on one large page. Without one, it mirrors.

*scene*
	A file to show on it alone from the start. It needs a restart.

*touch*
	Its touch device, by name, path or udev *ID_PATH*, as a shell pattern.

*calibration*
	Six numbers: the top two rows of libinput's calibration matrix.

*backlight*
	A name in _/sys/class/backlight_, or *none*.

*brightness*
	The backlight's level, from 0 to 100 percent.

# SEE ALSO

*rasterd*(1), *rasterctl*(1)
