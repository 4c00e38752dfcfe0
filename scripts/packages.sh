#!/bin/sh
# Installs the system packages that Unroll needs and this machine lacks.
# Usage: packages.sh [EXTRA-DEBIAN-PACKAGE...]
set -eu

build="gcc libc6-dev pkg-config libegl-dev libwayland-dev libx11-xcb-dev libxkbcommon-x11-dev libxcursor-dev libvulkan-dev"
run="libegl1 libgles2 libgl1 libgl1-mesa-dri"

if ! command -v apt-get >/dev/null; then
	if [ "$(uname)" = Linux ]; then
		pkg-config --exists egl gl wayland-client x11-xcb xkbcommon-x11 xcursor vulkan 2>/dev/null && command -v cc >/dev/null && exit
		echo "Install your distribution's equivalents of these Debian packages, then try again:" >&2
		echo "  $build $run libhdf5-103-1 $*" >&2
	else
		command -v "$(go env CC)" >/dev/null && exit
		echo "Install a C compiler (macOS: xcode-select --install; Windows: MinGW-w64), then try again." >&2
	fi
	exit 1
fi

missing=
for package in $build $run "$@"; do
	dpkg-query -W -f='${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
done
# Each release has its own name for the HDF5 library, so look for the library itself.
hdf5=
/sbin/ldconfig -p | grep -Eq 'libhdf5(_serial)?\.so' || hdf5=yes
[ -n "$missing$hdf5" ] || exit 0

sudo=
if [ "$(id -u)" != 0 ]; then
	sudo=sudo
	if ! command -v sudo >/dev/null; then
		echo "Packages are missing and sudo is not available. As root, run: apt-get install$missing${hdf5:+ libhdf5-dev}" >&2
		exit 1
	fi
fi
echo "Installing system packages${sudo:+ with sudo}:$missing${hdf5:+ libhdf5}" >&2
$sudo apt-get update -qq
if [ -n "$hdf5" ]; then
	missing="$missing $(apt-cache search --names-only '^libhdf5-[0-9]' | cut -d' ' -f1 | sort -V | tail -n 1)"
fi
# shellcheck disable=SC2086 # one word per package
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $missing
