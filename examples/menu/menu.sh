#!/bin/bash
# A pizzeria's menu board, in portrait: `menu.sh [FILM]`. With ffmpeg, the film plays in the oven.
set -eu
film=$(realpath "${1:-$(dirname "$0")/fire.mp4}")
cd "$(dirname "$0")"

turn_to() {
	local -A marker=([pizze]=0 [dolci]=480)
	rasterctl set marker "position=[${marker[$1]},0]"
	rasterctl show "$1.json" --layer dishes --order 1 --crossfade 0.4
}

show_everything() {
	rasterctl show board.json && turn_to pizze
}

show_everything
ffmpeg -nostdin -v error -stream_loop -1 -i "$film" -f yuv4mpegpipe - | rasterctl stream film &
player=$!
exec < <(exec rasterctl events tap idle idle_after=30)
trap 'kill $(jobs -p) $player $! 2>/dev/null' EXIT

# A command fails if the daemon is away just then, and "restart" follows.
while read -r event details; do
	case "$event $details " in
	tap*" id=pizze "* | idle*) turn_to pizze ;;
	tap*" id=dolci "*) turn_to dolci ;;
	restart*) show_everything ;;
	esac || true
done
