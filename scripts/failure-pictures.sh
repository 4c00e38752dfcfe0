#!/bin/sh
# Redraws the pictures of docs/failure-modes.md. It needs ImageMagick, to keep them small.
set -eu
cd "$(dirname "$0")/.."

scripts/packages.sh imagemagick
go build -o build/unroll ./cmd/unroll
for name in short-circuit repaired hidden-dimension disconnected closed-groups folded harmonic localized \
	narrow-kernel wide-kernel non-euclidean nearly-apart tied unstable no-structure scale torn false-clusters; do
	picture=docs/images/failure-$name.png
	build/unroll screenshot --quiet --example "$name" --theme light --size 1280x720 -o "$picture"
	mogrify -strip +dither -colors 128 -define png:color-type=3 "$picture"
done
