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
		echo "  $build $run $*" >&2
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
[ -n "$missing" ] || exit 0

sudo=
if [ "$(id -u)" != 0 ]; then
	sudo=sudo
	if ! command -v sudo >/dev/null; then
		echo "Packages are missing and sudo is not available. As root, run: apt-get install$missing" >&2
		exit 1
	fi
fi
echo "Installing system packages${sudo:+ with sudo}:$missing" >&2
$sudo apt-get update -qq
# shellcheck disable=SC2086 # one word per package
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $missing
