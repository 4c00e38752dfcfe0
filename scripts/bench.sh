#!/bin/sh
# Runs the benchmark, first installing the Python peers under build/peers.
# Usage: bench.sh [PATTERN]
set -eu
cd "$(dirname "$0")/.."

peers=build/peers
scripts/packages.sh time
if ! "$peers/bin/python" -c 'import openTSNE, pandas, pyamg, sklearn, umap' 2>/dev/null; then
	echo "Installing the Python peers in $peers" >&2
	rm -rf "$peers"
	if command -v micromamba >/dev/null; then
		micromamba create -qy -p "$PWD/$peers" -c conda-forge python scikit-learn pyamg pandas umap-learn opentsne
	else
		scripts/packages.sh python3-venv
		python3 -m venv "$peers"
		"$peers/bin/pip" install -q scikit-learn pyamg pandas umap-learn opentsne
	fi
fi

# OpenBLAS must pick its own best kernels, or the peers look slow.
unset OPENBLAS_CORETYPE OPENBLAS_L2_SIZE
exec "$peers/bin/python" scripts/bench/run.py "$@"
