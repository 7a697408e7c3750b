rasterd-decode(1)

# NAME

rasterd-decode, rasterd-decode-model - decode images and models for rasterd, in a sandbox

# DESCRIPTION

*rasterd*(1) and *rasterctl*(1) start *rasterd-decode* for each image or SVG file,
and *rasterd-decode-model* for each model. Neither is meant to be run by hand.

A decoder has no access to files or the network, and has limits on its memory and
time. One that crashes or hangs fails the request that needed it, and nothing else.

Both must be in the same folder as the programs that start them.

# SEE ALSO

*rasterd*(1), *rasterctl*(1)
