#!/bin/sh
# install.sh install|uninstall, for make/install.mk. Each file that is installed is listed in a manifest, from
# which it is removed by `uninstall` or by the next `install`.
set -eu
umask 022

absolute() {
    # shellcheck disable=SC2088 # some shells pass on the tilde of PREFIX=~/x as it is
    case $1 in
    '~/'*) realpath -ms -- "$HOME/${1#??}" ;;
    *) realpath -ms -- "${1:-/}" ;;
    esac
}

prefix=$(absolute "${PREFIX?}")
prefix=${prefix%/}
libdir=$(absolute "${LIBDIR:-$prefix/lib}")
root=${DESTDIR:+$(absolute "$DESTDIR")}
own=$libdir/abg
manifest=$root$own/installed.txt

is_system_prefix() {
    [ "$prefix" = /usr ] || [ "$prefix" = /usr/local ]
}

# Prints the folder under the prefix in which Python looks for packages, or one to put on PYTHONPATH.
python_folder() {
    "${PYTHON:?}" - "$prefix/lib/" 2>/dev/null <<'END' || printf '%s\n' "$prefix/lib/python3/dist-packages"
import site, sys
print(next(each for each in [*site.getsitepackages(), site.getusersitepackages()] if each.startswith(sys.argv[1])))
END
}

prepare() {
    mkdir -p "$root${1%/*}"
    rm -f "$root$1"
    printf '%s\n' "$1" >>"$manifest"
}

# put MODE FILE PATH
put() {
    prepare "$3"
    install -m "$1" "$2" "$root$3"
}

# put_output PATH COMMAND...
put_output() {
    path=$1
    shift
    prepare "$path"
    "$@" >"$root$path"
}

# put_link TARGET PATH. It is relative, so that a staged or moved installation works too.
put_link() {
    prepare "$2"
    ln -sr "$root$1" "$root$2"
}

# put_tree FOLDER PATH...: the files in the paths go under the folder, as they lie here.
put_tree() {
    folder=$1
    shift
    mkdir -p "$root$folder"
    find "$@" -type f ! -name '.*' ! -path '*/__pycache__/*' ! -path '*/node_modules/*' >"$work/files"
    while IFS= read -r file; do printf '%s\n' "$folder/$file"; done <"$work/files" >>"$manifest"
    tar -cf "$work/files.tar" --mode=a+r -T "$work/files"
    tar -xf "$work/files.tar" -C "$root$folder" --no-same-owner --no-same-permissions
}

# A program that has libabg.a inside it may be anywhere, so the archive is told where the plug-in is.
put_archive() {
    printf 'const char abg_installed_folder[] = {%s0};\n' \
        "$(printf %s "$own" | od -A n -v -t o1 | sed 's/ \([0-7]*\)/'\''\\\1'\'',/g')" >"$work/folder.c"
    $CC -fPIC -r -nostdlib "$work/folder.c" -Wl,--whole-archive "$BUILD/libabg.a" -o "$work/libabg.o"
    $AR qcs "$work/libabg.a" "$work/libabg.o"
    put 644 "$work/libabg.a" "$libdir/libabg.a"
    put_link "$libdir/libabg.a" "$own/libabg.a"
}

escaped() {
    printf '%s\n' "$1" | sed 's/[ \\"#'\'']/\\&/g'
}

describe_for_pkg_config() {
    cat <<END
prefix=$(escaped "$prefix")
libdir=$(escaped "$libdir")
includedir=\${prefix}/include

Name: abg
Description: Play, observe and search abstract board games
Version: $VERSION
Cflags: -I\${includedir}
Libs: -L\${libdir} $(is_system_prefix || echo "-Wl,-rpath,\${libdir} ")-labg
Libs.private: -pthread -lm -ldl
END
}

put_program() {
    put 755 "$BUILD/abg" "$own/abg"
    put_link "$own/abg" "$prefix/bin/abg"
    for file in "$BUILD/abg-runtime.o" "$BUILD"/abg-*.so; do
        [ ! -f "$file" ] || put 644 "$file" "$own/${file##*/}"
    done
}

put_library() {
    put 644 runtime/include/abg.h "$prefix/include/abg.h"
    put 644 "$BUILD/$SONAME" "$libdir/$SONAME"
    put_link "$libdir/$SONAME" "$libdir/libabg.so"
    put_archive
    put_output "$libdir/pkgconfig/abg.pc" describe_for_pkg_config
}

put_python() {
    python=$(absolute "${PYTHONDIR:-$(python_folder)}")
    for file in python/abg/*.py python/abg/py.typed; do
        put 644 "$file" "$python/abg/${file##*/}"
    done
    put_link "$libdir/$SONAME" "$python/abg/$SONAME"
}

put_help() {
    share=$prefix/share
    put_output "$share/man/man1/abg.1" "$BUILD/abg" manual
    put_output "$share/bash-completion/completions/abg" "$BUILD/abg" completion bash
    put_output "${ZSHDIR:-$share/zsh/site-functions}/_abg" "$BUILD/abg" completion zsh
    put_output "$share/fish/vendor_completions.d/abg.fish" "$BUILD/abg" completion fish
    put_tree "$share/doc/abg" README.md SPEC.md docs editors stdlib examples python/examples
}

# Of the folders, only abg's own go.
remove() {
    sed -n 's|/py.typed$||p' "$manifest" | while IFS= read -r package; do rm -rf "$root$package/__pycache__"; done
    while IFS= read -r path; do printf '%s\0' "$root$path"; done <"$manifest" | xargs -0 rm -f --
    sed -n 's|/py.typed$||p; s|\(/share/doc/abg\)/README.md$|\1|p' "$manifest" >"$work/folders"
    printf '%s\n' "$own" >>"$work/folders"
    rm "$manifest"
    while IFS= read -r folder; do
        [ ! -d "$root$folder" ] || find "$root$folder" -type d -empty -delete
    done <"$work/folders"
}

tell_the_loader() {
    if [ -z "$root" ] && is_system_prefix && [ "$(id -u)" -eq 0 ]; then PATH=$PATH:/sbin ldconfig; fi
}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

if [ "$1" = install ]; then
    [ ! -f "$manifest" ] || remove
    if ! mkdir -p "$root$own"; then
        echo "Run this as root, or choose a folder of your own: make install PREFIX=~/.local" >&2
        exit 1
    fi
    put_program
    put_library
    put_python
    put_help
    tell_the_loader
    printf 'Installed %s, and the Python package in %s.\n' "$root$prefix/bin/abg" "$root$python"
elif [ -f "$manifest" ]; then
    remove
    tell_the_loader
    printf 'Removed abg from %s.\n' "$root$prefix"
else
    printf 'Nothing to remove: there is no %s. Give the PREFIX that it was installed with.\n' "$manifest"
fi
