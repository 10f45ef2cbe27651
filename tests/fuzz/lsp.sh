#!/bin/sh
# Two small games, as documents.
set -eu
cp examples/lines/tic_tac_toe.abg examples/nim/nim.abg "$1"
