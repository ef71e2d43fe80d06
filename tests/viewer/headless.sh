#!/usr/bin/env bash
# The viewer's command line, with no display.
#   headless.sh GRIDWAVE-VIEW
set -euo pipefail
view=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset DISPLAY WAYLAND_DISPLAY
export SDL_VIDEODRIVER=no-such-driver

fail() { echo "FAIL: $*" >&2; exit 1; }
run() { "$view" --device cpu "$@"; }
size_of() { od -An -j16 -N8 -tu4 --endian=big "$1" | xargs; }
refuses() {
    local expected=$1 cause=$2 code=0
    shift 2
    run "$@" 2>said || code=$?
    [[ $code == "$expected" && $(wc -l <said) == 1 && $(<said) == *"$cause"* ]] ||
        fail "$* exited with $code and said: $(<said)"
}

run --screenshot sample.png --steps 1000
[[ $(size_of sample.png) == '1280 800' ]] || fail "the screenshot's size"
for mode in --race=corners-cpu --field --range --crowd --any-angle; do
    run rooms:64 "$mode" --window 640x400 --screenshot mode.png
    [[ $(size_of mode.png) == '640 400' ]] || fail "$mode"
done

run rooms:64 --race corners-cpu --window 640x400 --record frames --frames 3
[[ $(cksum frames/frame-000[123].png | cut -d' ' -f1 | sort -u | wc -l) == 3 ]] ||
    fail "the frames do not all differ"

run rooms:32 --crowd --window 640x400 --record crowd --frames 3 --steps 7
[[ $(cksum crowd/* | cut -d' ' -f1 | sort -u | wc -l) == 3 ]] || fail "the crowd stands still"

run terrain:128 --benchmark --frames 5 >times.csv
grep -Eq '^sequential,"cpu",128,128,1280x800,5(,[0-9.]+){4}$' times.csv || fail "$(<times.csv)"

echo P1 2 1 1 1 >black.pbm
run black.pbm --window 640x400 --screenshot black.png 2>said
[[ $(<said) == *'try --invert, another --threshold'* ]] || fail "the warning was: $(<said)"

refuses 2 'no display' open:32
SDL_VIDEODRIVER=offscreen refuses 2 'no display' open:32
refuses 2 missing.png missing.png --screenshot out.png
refuses 2 outside open:32 --from 32,0 --screenshot out.png
refuses 2 nonesuch open:32 --race nonesuch --screenshot out.png
refuses 2 corners-cpu open:32 --strategy corners-cpu --field --screenshot out.png
refuses 3 tiles open:32 --strategy tiles --screenshot out.png
refuses 2 --steps open:32 --steps 3
refuses 2 'any angle' open:32 --crowd --any-angle --screenshot out.png
refuses 2 --window open:32 --window 12x
refuses 2 nowhere open:32 --screenshot nowhere/out.png
refuses 2 'replace the map' sample.png --screenshot ./sample.png
refuses 2 'replace the map' frames/frame-0002.png --record frames --frames 3
refuses 2 'longer recording' open:32 --record frames --frames 2
refuses 2 empty '' --screenshot out.png
[[ ! -e out.png ]] || fail "a refused run left a picture"
