#!/bin/sh
# The examples and the tests' games that compile to small files.
set -eu
for game in examples/*/*.abg tests/data/language/*.abg; do
    "$ABG" compile "$game" -o "$1/$(basename "$game")c" >/dev/null 2>&1 || true
done
find "$1" -type f -size +12k -delete
