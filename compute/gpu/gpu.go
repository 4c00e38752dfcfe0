//go:build cgo

// Package gpu is the back end that runs on OpenGL compute shaders.
//
// The shaders work in float32. Searches stay exact because the shaders only rule
// rows out, by bounds that cover every rounding, and the CPU ranks those that remain.
//
// A device is not trusted to report its failures. Every work group signs a receipt,
// and every result is checked against a few rows that the CPU computes.
package gpu

import (
	"fmt"
	"sync"

	"github.com/unroll-app/unroll/compute/internal/cpu"
	"github.com/unroll-app/unroll/compute/internal/memory"
	"github.com/unroll-app/unroll/shaders/device"
)

// Backend meets backend.Backend on one device. Concurrent calls take turns, a
// few milliseconds at a time.
type Backend struct {
	gl *device.Context
	tuning
	// host takes what the shaders have no part in, such as rows that are distances already.
	host    cpu.Backend
	staging staging
	closing sync.Once

	// Only the context's thread touches these.
	kernels  map[variant]*kernel
	pool     pool
	receipts receipts
	// launch is [device.Program.Dispatch], except where a test makes the device faulty.
	launch func(p *device.Program, groups int, uniforms device.Uniforms, buffers ...*device.Buffer)
}

// tuning is how work is cut up. It never changes which neighbours are found.
type tuning struct {
	tile        int // One work group's block of pairs has 32, 64 or 128 rows on a side.
	band        int // The results of so many tiles of queries are read back together.
	pageBytes   int // No buffer is larger.
	pathThreads int // So many invocations search from one panel of sources.
	pathPanels  int // So many panels are searched at once.
}

// Open starts the best device, which may be a software rasteriser.
func Open() (*Backend, error) {
	if err := memory.CheckDriver(); err != nil {
		return nil, err
	}
	gl, err := device.Open()
	if err != nil {
		return nil, err
	}
	info := gl.Info()
	if !info.Compute {
		gl.Close()
		return nil, fmt.Errorf("the shaders need OpenGL 4.4, but %s has %s", info.Renderer, info.Version)
	}
	t := tuning{tile: 128, band: 48, pathThreads: 1024, pathPanels: 1024}
	if info.Software {
		t = tuning{tile: 32, band: 32, pathThreads: 64, pathPanels: 8}
	}
	// A buffer's first use stalls in proportion to its size, and cannot be cancelled.
	const largestPage = 1 << 30
	t.pageBytes = min(info.MaxStorage, largestPage) / quadBytes * quadBytes
	b := &Backend{gl: gl, tuning: t, kernels: map[variant]*kernel{}, launch: (*device.Program).Dispatch}
	if err := gl.Do(b.mapBuffers); err != nil {
		gl.Close()
		return nil, err
	}
	return b, nil
}

func (b *Backend) mapBuffers() (err error) {
	if b.staging, err = newStaging(); err == nil {
		b.receipts, err = newReceipts()
	}
	return err
}

// Name is "gpu".
func (*Backend) Name() string { return "gpu" }

// Description names the device.
func (b *Backend) Description() string { return b.gl.Info().Renderer }

// Software reports whether the device is a rasteriser that runs on the CPU.
func (b *Backend) Software() bool { return b.gl.Info().Software }

// Close frees the device and every matrix on it. Calls in progress fail.
func (b *Backend) Close() {
	b.closing.Do(b.staging.close)
	b.gl.Close()
}

// groups is the number of groups of the given size that hold n things.
func groups(n, size int) int { return (n + size - 1) / size }
