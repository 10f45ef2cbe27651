#!/bin/sh
# usage: run.sh FOLDER SECONDS TARGET...
# Runs each FOLDER/fuzz-TARGET in turn. Its seeds are the files in tests/fuzz/seeds/TARGET and those that
# tests/fuzz/TARGET.sh writes into the folder that it is given; its words are in tests/fuzz/TARGET.dict.
# All three are optional. With 0 seconds each seed, and each input kept from earlier runs, is only run once.
set -eu

folder=$1
seconds=$2
shift 2
export ABG_CACHE=off
status=0

for target; do
    work=$folder/work/$target
    rm -rf "$work/seeds" "$work/scratch"
    mkdir -p "$work/seeds" "$work/scratch" "$work/corpus" "$work/findings"
    [ ! -d "tests/fuzz/seeds/$target" ] || cp "tests/fuzz/seeds/$target"/* "$work/seeds"
    [ ! -f "tests/fuzz/$target.sh" ] || sh "tests/fuzz/$target.sh" "$work/seeds"

    flags="-max_total_time=$seconds"
    [ "$seconds" -gt 0 ] || flags=-runs=0
    [ ! -f "tests/fuzz/$target.dict" ] || flags="$flags -dict=tests/fuzz/$target.dict"
    # shellcheck disable=SC2086 # the flags are words
    if TMPDIR=$work/scratch "$folder/fuzz-$target" -timeout=60 -rss_limit_mb=4096 -close_fd_mask=3 \
        -artifact_prefix="$work/findings/" $flags ${FUZZ_FLAGS:-} "$work/corpus" "$work/seeds" 2>"$work/log"; then
        echo "$target: clean; $(grep '^Done ' "$work/log")"
    else
        tail -n 60 "$work/log"
        echo "$target: FAILED; give the input that is named above to $folder/fuzz-$target to see it again"
        status=1
    fi
done
exit $status
