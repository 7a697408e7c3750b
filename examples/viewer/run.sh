#!/bin/sh
# Builds the viewer against the installed librasterd, and starts it. It needs libjansson-dev too.
# An argument gives the seconds after which it resets itself when nobody touches it.
set -e
cd "$(dirname "$0")"
program=${XDG_CACHE_HOME:-$HOME/.cache}/rasterd-viewer
mkdir -p "${program%/*}"
flags=$(pkg-config --cflags --libs rasterd jansson)
# shellcheck disable=SC2086 # the flags are several words
cc ${CFLAGS:-} viewer.c -o "$program" $flags
exec "$program" "$@"
