#!/bin/sh
# The tables of the fuzzer's own ending, without the cache's header; and some ratings.
set -eu
ABG_CACHE=$1/cache "$ABG" solve breakthrough -D size=5 --position "white: pawn b1; black: pawn d5" \
    --method tables --engine interp >/dev/null
for table in "$1"/cache/tables/*.entry; do
    { printf 0 && tail -c +49 "$table"; } >"$1/$(basename "$table")"
done
rm -r "$1/cache"
printf '1\001\002\003\004\377' >"$1/narrow"
printf '3\001\002\377\377' >"$1/wide"
