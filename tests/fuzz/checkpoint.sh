#!/bin/sh
# Checkpoints of work that has just begun, is under way, and is done.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
for nodes in 1 30 400 1000000; do
    for method in retrograde pns; do
        "$ABG" solve tic_tac_toe --method $method --memory 1 --nodes $nodes --checkpoint "$work/$nodes" \
            >/dev/null 2>&1 || [ $? -eq 3 ]
    done
    (
        cd "$work/$nodes"
        printf 0
        cat retrograde.0.odd
        printf %s --log--
        cat retrograde.0.log
    ) >"$1/graph-$nodes"
    printf 1 | cat - "$work/$nodes/search.0.table" >"$1/search-$nodes"
done
