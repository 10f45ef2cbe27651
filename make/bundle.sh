#!/bin/sh
# bundle.sh NAME FILE...: prints a C table (runtime/base/bundle.h) of the files, which come in order of path.
set -eu

table=$1
shift
echo '#include "runtime/base/bundle.h"'
number=0
for path; do
    echo "static const unsigned char text_${number}[] = {"
    od -A n -v -t u1 "$path" | sed 's/[0-9][0-9]*/&,/g'
    echo '0};'
    number=$((number + 1))
done

echo "const BundledFile ${table}[] = {"
number=0
for path; do
    echo "{\"$path\", (const char *)text_$number, sizeof text_$number - 1},"
    number=$((number + 1))
done
echo '{NULL, NULL, 0}};'
