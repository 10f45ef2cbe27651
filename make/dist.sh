#!/bin/sh
# Writes the source tarball, for make/install.mk. The same files give the same bytes.
set -eu

# Outside a checkout, as in an unpacked tarball, all but what was built is source.
list_sources() {
    if [ -e .git ]; then
        git ls-files -z
    else
        find . \( -path './build*' -o -path "./$BUILD" -o -name __pycache__ -o -name .mypy_cache -o -name node_modules \) \
            -prune -o ! -type d -printf '%P\0'
    fi
}

name=abg-$VERSION
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

list_sources >"$work/files"
LC_ALL=C sort -z "$work/files" | tar -cf "$work/$name.tar" --null -T - --transform "s,^,$name/,S" \
    --owner=0 --group=0 --numeric-owner --mode=u+w,go-w,a+rX --mtime="@${SOURCE_DATE_EPOCH:-946684800}"
gzip -9n "$work/$name.tar"
mkdir -p "$BUILD"
mv "$work/$name.tar.gz" "$BUILD/"
echo "Wrote $BUILD/$name.tar.gz."
