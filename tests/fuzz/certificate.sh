#!/bin/sh
# A certificate for each game: its number, and the first lines without the checksum.
set -eu
folder=$1
seed() {
    number=$1
    shift
    "$ABG" "$@" --certificate "$folder/whole" >/dev/null
    { printf '%s' "$number" && grep -v '^checksum' "$folder/whole" | head -n 40; } >"$folder/$number"
    rm "$folder/whole"
}
seed 0 solve tic_tac_toe --moves "b2 a1 c3"
seed 1 solve nim --position "heap = [1, 2, 2]"
seed 2 obtain go -D size=5 --position "black: stone a2; white: stone a1; turn black" --goal "capture(a1)"
seed 3 solve air_combat_concurrent
seed 4 solve amazons --position "white: amazon a1; black: amazon j10; neutral: arrow a2 b2 b1 j9 i9; turn black"
