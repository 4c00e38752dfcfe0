#!/bin/sh
# Runs the benchmark, first installing the Python peers under build/peers.
# PEERS names a Python that has them already.
# Usage: [PEERS=PYTHON] bench.sh [PATTERN]
set -eu
cd "$(dirname "$0")/.."

scripts/packages.sh time
folder=build/peers
python=${PEERS:-$folder/bin/python}
missing='import importlib.util, sys; sys.exit(" ".join(m for m in sys.argv[1:] if not importlib.util.find_spec(m)) or None)'
if ! absent=$("$python" -c "$missing" openTSNE pandas pyamg pynndescent scanpy sklearn umap 2>&1); then
	if [ -n "${PEERS:-}" ]; then
		echo "PEERS is $PEERS, which lacks some of the peers: $absent" >&2
		exit 1
	fi
	echo "Installing the Python peers in $folder" >&2
	rm -rf "$folder"
	pattern=${1:-}
	set -- scikit-learn pyamg pandas umap-learn opentsne pynndescent scanpy
	if command -v micromamba >/dev/null; then
		micromamba create -qy -p "$PWD/$folder" -c conda-forge python=3.12 "$@"
	else
		scripts/packages.sh python3-venv
		python3 -m venv "$folder"
		"$python" -m pip install -q "$@"
	fi
	set -- "$pattern"
fi

# OpenBLAS must pick its own best kernels, or the peers look slow.
unset OPENBLAS_CORETYPE OPENBLAS_L2_SIZE
exec "$python" scripts/bench/run.py "$@"
