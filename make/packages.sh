#!/bin/sh
# Installs the missing Debian or Ubuntu packages that are named, singly or by the groups below.
# With INSTALL_PACKAGES=no, or on another system, it only says what is needed.
set -eu

packages_of() {
    case $1 in
    build) echo gcc libc6-dev make flex bison libjansson-dev libxxhash-dev libzstd-dev libedit-dev libmicrohttpd-dev libnauty2-dev pkg-config ;;
    llvm) [ -n "${LLVM_CONFIG:-$(sh "$(dirname "$0")/find-llvm.sh")}" ] || echo llvm-dev ;;
    mpi) echo libopenmpi-dev openmpi-bin ;;
    test) echo libcriterion-dev python3 ;;
    fuzz) echo clang libclang-rt-dev ;;
    package-test) echo python3 python3-numpy dpkg-dev groff-base zsh fish ;;
    browser) echo python3 chromium chromium-driver fonts-dejavu-core ;;
    engines) echo stockfish fairy-stockfish gnugo ;;
    lint) echo clang-format clang-tidy shellcheck flake8 mypy ;;
    *) echo "$1" ;;
    esac
}

is_installed() {
    dpkg-query --show --showformat '${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

has() {
    command -v "$1" >/dev/null
}

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

wanted=
for group; do
    wanted="$wanted $(packages_of "$group")"
done

if ! has dpkg-query || ! has apt-get; then
    echo "This is not Debian or Ubuntu, so nothing is installed. abg needs the equivalents of:$wanted"
    exit 0
fi

set --
for package in $wanted; do
    is_installed "$package" || set -- "$@" "$package"
done
[ $# -gt 0 ] || exit 0

echo "Missing packages: $*"
if [ "${INSTALL_PACKAGES:-yes}" != yes ]; then
    echo "INSTALL_PACKAGES=$INSTALL_PACKAGES, so going on without them."
elif [ "$(id -u)" -ne 0 ] && ! has sudo; then
    echo "There is no sudo, so going on without them. As root, run: apt-get install $*"
else
    echo "Installing them (INSTALL_PACKAGES=no turns this off)."
    as_root apt-get update -qq || echo "Some package lists could not be updated; trying those at hand."
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@"
fi
