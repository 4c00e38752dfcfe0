#!/bin/sh
# Builds the Windows programs in a folder, on Debian or Ubuntu.
# Usage: windows.sh FOLDER LINKER-FLAGS [GO-BUILD-FLAG...]
set -eu
mkdir -p "$1"
folder=$(cd "$1" && pwd)
linker=$2
shift 2
cd "$(dirname "$0")/../.."

scripts/packages.sh gcc-mingw-w64-x86-64-win32 icoutils librsvg2-bin
work=$PWD/build/windows-resources
mkdir -p "$work"
for side in 16 24 32 48 64; do rsvg-convert -w $side -h $side -o "$work/$side.png" assets/icon/unroll.svg; done
icotool -c -o "$work/unroll.ico" "$work"/*.png -r assets/icon/unroll.png
x86_64-w64-mingw32-windres -I "$work" -O coff -o "$work/resources.o" scripts/dist/unroll.rc

# A shell waits only for a console program, and only a windowed one never shows a console. So there is one of each.
export GOOS=windows GOARCH=amd64 CGO_ENABLED=1 CC=x86_64-w64-mingw32-gcc
linker="$linker -linkmode external -extldflags \"'$work/resources.o'\""
go build "$@" -o "$folder/unroll.exe" -ldflags "$linker" ./cmd/unroll
go build "$@" -o "$folder/unroll-desktop.exe" -ldflags "$linker -H windowsgui" ./cmd/unroll
sed 's/$/\r/' scripts/dist/file-types.cmd >"$folder/file-types.cmd"
