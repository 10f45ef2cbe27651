#!/bin/sh
# The smallest of the compiled games, since LLVM is slow.
set -eu
sh tests/fuzz/abgc.sh "$1"
find "$1" -type f -size +5k -delete
