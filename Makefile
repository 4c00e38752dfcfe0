unroll := build/unroll

# Seeds the property tests. RAPID_SEED=0 RAPID_CHECKS=5000 make test searches further.
export RAPID_SEED ?= 1

.PHONY: run build test bench study dist lint clean

# Opens the window. With no display, writes its picture and the CSVs to out/.
run: build
	@if [ -n "$$DISPLAY$$WAYLAND_DISPLAY" ] || [ "$$(uname)" != Linux ]; then exec $(unroll); fi; \
	set -e; mkdir -p out; \
	$(unroll) screenshot --dataset noise --level 0 -o out/unroll.png; \
	$(unroll) generate --dataset noise --level 0 -o out/roll.csv; \
	for method in pca kpca isomap lle laplacian diffusion; do \
		$(unroll) embed --dataset noise --level 0 --method $$method -o out/$$method.csv --report out/$$method.json; \
	done; \
	echo "There is no display, so the window's picture is in out/unroll.png, the data in out/roll.csv,"; \
	echo "and each method's embedding and scores in out/METHOD.csv and out/METHOD.json."

build:
	@scripts/packages.sh
	go build -o $(unroll) ./cmd/unroll

# Lints, runs the tests, those of the NEON kernels under qemu too, and checks that the two smaller builds still compile.
test: lint
	@scripts/packages.sh xvfb xauth xdotool dbus-daemon
	go test ./...
	@if [ "$$(uname -sm)" = "Linux x86_64" ]; then scripts/platforms.sh kernels; fi
	go build -tags nowindow -o $(unroll)-nowindow ./cmd/unroll
	CGO_ENABLED=0 go build -o $(unroll)-batch ./cmd/unroll

lint:
	@scripts/packages.sh
	scripts/lint.sh

clean:
	rm -rf build dist out

# Times Unroll beside its Python peers. ONLY=lle runs the matching rows.
bench: build
	scripts/bench.sh '$(ONLY)'

# Builds the archives, the .deb and the batch binaries in dist/.
dist:
	scripts/dist/build.sh

# Runs the full study from the start, and refreshes the figures in docs/study.md.
study: build
	rm -rf build/study
	$(unroll) study -o build/study
	mkdir -p docs/study
	cp build/study/*.png docs/study/
