//go:build cgo

package gpu

import (
	"testing"

	"github.com/unroll-app/unroll/compute/internal/backend/backendtest"
)

// open returns the best device, which is Mesa's llvmpipe on a machine with no GPU.
func open(t testing.TB) *Backend {
	t.Helper()
	b, err := Open()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(b.Close)
	return b
}

// openCramped returns a device whose limits make a few hundred rows span many tiles, bands and pages.
func openCramped(t testing.TB) *Backend {
	b := open(t)
	b.tuning = tuning{tile: 32, band: 3, pageBytes: 170 << 10, pathThreads: 64, pathPanels: 3}
	return b
}

func TestConformanceWithSmallLimits(t *testing.T) { backendtest.Run(t, openCramped(t)) }

func TestConformanceOnHardware(t *testing.T) {
	b := open(t)
	if b.Software() {
		t.Skip("no hardware GPU")
	}
	backendtest.Run(t, b)
}

// must returns a value, or panics and so fails the test.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
