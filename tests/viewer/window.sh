#!/usr/bin/env bash
# The viewer in a real window, worked by a real pointer and keyboard. Each action waits for the
# title bar to tell of its result, so a slow machine only makes it slower.
#   window.sh GRIDWAVE-VIEW TEST-VIEWER-LOCATE
set -euo pipefail
view=$1 locate=$2
if ! command -v Xvfb >/dev/null || ! command -v xdotool >/dev/null; then
    echo "SKIP viewer-window: it needs Xvfb and xdotool"
    exit 77
fi

scratch=$(mktemp -d)
cd "$scratch"
server='' viewer='' window=''
trap 'kill $viewer $server 2>/dev/null || true; wait; rm -rf "$scratch"' EXIT

title() { xdotool getwindowname "$window" 2>/dev/null; }
fail() { echo "FAIL: $*; the title is '$(title)'" >&2; exit 1; }
wait_until() {
    local deadline=$((SECONDS + 120))
    until "$@"; do
        ((SECONDS < deadline)) || fail "gave up waiting for: $*"
        sleep 0.05
    done
}
title_is() { [[ $(title) == "$1 - Gridwave" ]]; }
shows() { wait_until title_is "$1"; }
find_window() { window=$(xdotool search --onlyvisible --name ' - Gridwave$'); }
has_quit() { ! kill -0 "$viewer" 2>/dev/null; }
point_at() {
    # shellcheck disable=SC2046 # The two numbers are two arguments.
    xdotool mousemove --window "$window" $(sed -n "s/^$1 $2 //p" cells)
}
stroke() { point_at "$1" "$2"; xdotool mousedown 1; point_at "$3" "$4"; xdotool mouseup 1; }
map_file() { printf 'type octile\nheight 5\nwidth 8\nmap\n'; printf '%s\n' "$@"; }
cpu_ticks() { cut -d' ' -f14,15 "/proc/$viewer/stat"; }
is_idle() {
    local before
    before=$(cpu_ticks)
    sleep 1
    [[ $before == "$(cpu_ticks)" ]]
}

Xvfb -displayfd 3 -screen 0 1280x800x24 -nolisten tcp -noreset 3>display 2>server.log &
server=$!
wait_until grep -q . display
DISPLAY=":$(<display)"
export DISPLAY SDL_VIDEODRIVER=x11 SDL_RENDER_DRIVER=software
export SDL_FRAMEBUFFER_ACCELERATION=0
# SDL and Xlib keep some memory until the process ends.
export ASAN_OPTIONS=${ASAN_OPTIONS:+$ASAN_OPTIONS:}detect_leaks=0

map_file ........ ........ ........ ........ ........ | tee original >level.map
"$locate" level.map 1280,800 >cells
"$view" level.map --device cpu --from 0,0 --to 7,4 --moves four --speed fast --window 1280x800 &
viewer=$!
wait_until find_window
xdotool windowfocus --sync "$window"
shows 'level.map - 0,0 to 7,4: found, cost 11.00'

# In instant mode the path follows the goal while the button is still down.
xdotool key i
point_at 7 4
xdotool mousedown 1
point_at 7 2
shows 'level.map - 0,0 to 7,2: found, cost 9.00'
point_at 7 0
xdotool mouseup 1
shows 'level.map - 0,0 to 7,0: found, cost 7.00'
stroke 0 0 1 0
shows 'level.map - 1,0 to 7,0: found, cost 6.00'

xdotool key w
stroke 3 0 3 3
shows 'level.map* - 1,0 to 7,0: found, cost 14.00'
stroke 5 4 5 0
shows 'level.map* - 1,0 to 7,0: no-path'
xdotool key ctrl+z
shows 'level.map* - 1,0 to 7,0: found, cost 14.00'
xdotool key ctrl+shift+z
shows 'level.map* - 1,0 to 7,0: no-path'
xdotool key ctrl+z

# The pointer still finds its cell in a smaller window.
"$locate" level.map 900,600 >cells
xdotool windowsize --sync "$window" 900 600
xdotool key e
stroke 3 3 3 3
shows 'level.map* - 1,0 to 7,0: found, cost 12.00'

# It asks before it quits, and saving does not touch the original.
xdotool key q Escape ctrl+s ctrl+u
xdotool type 'My level.map'
xdotool key Return
shows 'My level.map - 1,0 to 7,0: found, cost 12.00'
map_file ...@.... ...@.... ...@.... ........ ........ | diff - 'My level.map'
diff original level.map

# Under a Russian layout, the shortcuts go by the places of the keys: 25 is W, 52 Z and 24 Q.
setxkbmap ru
xdotool key 25
stroke 3 3 3 3
shows 'My level.map* - 1,0 to 7,0: found, cost 14.00'
xdotool keydown ctrl key 52 keyup ctrl
shows 'My level.map - 1,0 to 7,0: found, cost 12.00'

xdotool key F12
wait_until test -s gridwave.png
wait_until is_idle

xdotool key 24
wait_until has_quit
wait "$viewer" || fail "it exited with $?"
