#!/bin/sh
# Runs every linter, first installing the missing ones under build/tools.
set -eu
cd "$(dirname "$0")/.."

golangci=2.12.2
tools=$PWD/build/tools
PATH=$tools/conda/bin:$tools/venv/bin:$tools/go:$PATH

# golangci-lint caches findings by content but records absolute paths, so a cache
# that two checkouts share reports files that may no longer exist.
GOLANGCI_LINT_CACHE=$tools/cache/$(pwd -P | cksum | cut -d' ' -f1)
export GOLANGCI_LINT_CACHE

have() { command -v "$1" >/dev/null; }
have_golangci() { have golangci-lint && golangci-lint linters >/dev/null 2>&1; }
have_python() { ruff --version >/dev/null 2>&1 && mypy --version >/dev/null 2>&1; }

# conda-forge has all three ready built, which saves minutes of compiling.
if ! { have_golangci && have_python; } && have micromamba; then
	echo "Installing golangci-lint, ruff and mypy in build/tools with micromamba" >&2
	micromamba create -qy -p "$tools/conda" -c conda-forge "golangci-lint=$golangci" ruff mypy || true
	hash -r
fi
if ! have_golangci; then
	echo "Building golangci-lint in build/tools; this takes a few minutes, once" >&2
	GOBIN=$tools/go CGO_ENABLED=0 go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$golangci"
	hash -r
fi
if ! have_python; then
	echo "Installing ruff and mypy in build/tools with pip" >&2
	scripts/packages.sh python3-venv
	python3 -m venv "$tools/venv" && "$tools/venv/bin/pip" install -q --retries 1 ruff mypy || true
	hash -r
fi

unformatted=$(gofmt -l app assets cmd compute render scripts shaders)
if [ -n "$unformatted" ]; then
	printf 'Run gofmt -w on:\n%s\n' "$unformatted" >&2
	exit 1
fi
go vet ./...
golangci-lint run

if have_python; then
	cd scripts
	ruff check -q .
	ruff format -q --diff .
	mypy .
else
	echo "ruff and mypy could not be installed, so the Python scripts were NOT checked." >&2
	[ -z "${CI:-}" ]
fi
