#!/bin/sh
# Writes a Debian package of the present build, for make/install.mk.
set -eu
umask 022

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/debian/abg
libdir=/usr/lib/$(dpkg-architecture --query DEB_HOST_MULTIARCH)
python=/usr/lib/python3/dist-packages
architecture=$(dpkg --print-architecture)

# Prints the packages of the libraries that these files are linked with.
needs_of() {
    (cd "$work" && dpkg-shlibdeps -O --warnings=0 "$@") >"$work/needs"
    sed 's/^shlibs:Depends=//' "$work/needs"
}

DESTDIR=$root PREFIX=/usr LIBDIR=$libdir PYTHONDIR=$python ZSHDIR=/usr/share/zsh/vendor-completions \
    sh make/install.sh install >/dev/null
own=$root$libdir/abg
rm "$own/installed.txt"
strip --strip-unneeded "$own/abg" "$root$libdir/$SONAME"
strip --strip-debug "$own/abg-runtime.o" "$root$libdir/libabg.a"
find "$own" -name '*.so' -exec strip --strip-unneeded {} +
gzip -9n "$root/usr/share/man/man1/abg.1"

mkdir "$root/DEBIAN"
printf 'Source: abg\n\nPackage: abg\nArchitecture: any\n' >"$work/debian/control"
echo "libabg ${SONAME##*.} abg (>= $VERSION)" >"$root/DEBIAN/shlibs"
echo 'activate-noawait ldconfig' >"$root/DEBIAN/triggers"
printf '#!/bin/sh\nset -e\nrm -rf %s/abg/__pycache__\n' "$python" >"$root/DEBIAN/prerm"
chmod 755 "$root/DEBIAN/prerm"
(cd "$root" && find usr -type f -print0 | LC_ALL=C sort -z | xargs -0 md5sum) >"$root/DEBIAN/md5sums"

set -- "$own/abg" "$root$libdir/$SONAME"
[ ! -f "$own/abg-llvm.so" ] || set -- "$@" "$own/abg-llvm.so"
depends=$(needs_of "$@")
mpi=
[ ! -f "$own/abg-mpi.so" ] || mpi="$(needs_of "$own/abg-mpi.so" | sed 's/^libc6 ([^)]*), //'), openmpi-bin, "

# `abg build` runs cc. `abg serve` and `abg play` load their libraries only when they run.
cat >"$root/DEBIAN/control" <<END
Package: abg
Version: $VERSION
Architecture: $architecture
Maintainer: ${DEBFULLNAME:-abg maintainers} <${DEBEMAIL:-root@localhost}>
Installed-Size: $(du -sk "$root/usr" | cut -f 1)
Depends: $depends, gcc | c-compiler, libc6-dev, libmicrohttpd12
Recommends: libedit2, python3 (>= 3.10)
Suggests: ${mpi}pkg-config, python3-numpy
Section: games
Priority: optional
Description: language, compiler and solver for abstract board games
 abg compiles the rules of a two-player game to native code. It plays the game
 in a terminal or a browser, solves it with proofs that can be checked, and
 builds it as a standalone program.
 .
 This package also has the C library and the Python package.
END

package=$BUILD/abg_${VERSION}_$architecture.deb
dpkg-deb --root-owner-group -Zgzip --build "$root" "$work/abg.deb" >/dev/null
mv "$work/abg.deb" "$package"
echo "Wrote $package."
