#!/bin/sh
# The short games among the examples and the tests, without their comments and their tests.
set -eu
for game in examples/*/*.abg tests/data/*/*.abg; do
    sed -e '/^test /,/^}/d' -e '/^ *#/d' -e '/^$/d' "$game" >"$1/$(basename "$game")"
done
find "$1" -type f -size +2k -delete
