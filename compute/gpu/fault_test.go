//go:build cgo

package gpu

import (
	"errors"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/shaders/device"
)

// dropDispatch makes the device keep at most that many work groups of its n-th
// dispatch from now, counting from 0. It returns a function that tells whether any were dropped.
func dropDispatch(b *Backend, n int, kept func(groups int) int) (dropped func() bool) {
	b.launch = func(p *device.Program, groups int, uniforms device.Uniforms, buffers ...*device.Buffer) {
		if n--; n == -1 {
			groups = kept(groups)
		}
		p.Dispatch(groups, uniforms, buffers...)
	}
	return func() bool { return n < 0 }
}

func noGroups(int) int { return 0 }

// The pool's buffers hold the right answer of the first call, so only a receipt can tell that work was skipped.
func TestEverySkippedDispatchIsNoticed(t *testing.T) {
	b := openCramped(t)
	allButOne := func(groups int) int { return groups - 1 }
	for name, call := range everyCall(t.Context()) {
		want := must(call(t.Context(), b))
		for n := 0; ; n++ {
			dropped := dropDispatch(b, n, []func(int) int{noGroups, allButOne}[n%2])
			got, err := call(t.Context(), b)
			if !dropped() {
				if n == 0 || err != nil || !slices.Equal(got, want) {
					t.Errorf("%s, after %d failures, changed its answer with error %v", name, n, err)
				}
				break
			}
			if !errors.Is(err, errDropped) {
				t.Fatalf("%s without dispatch %d gave the error %v", name, n, err)
			}
		}
		b.launch = (*device.Program).Dispatch
	}
}

func TestWrongResultsWithGoodReceiptsAreNoticed(t *testing.T) {
	b := open(t)
	b.launch = func(p *device.Program, groups int, uniforms device.Uniforms, buffers ...*device.Buffer) {
		// Tiles read their left rows from the wrong buffer, products square the wrong entries, and springs pull too weakly.
		if _, tiled := uniforms["slabs"]; tiled {
			buffers[1] = must(device.NewBuffer(buffers[1].Size()))
			device.Write(buffers[1], 0, slices.Repeat([]float32{0.1}, buffers[1].Size()/4))
		} else if _, product := uniforms["square"]; product {
			uniforms["square"] = false
		} else if _, move := uniforms["rate"]; move {
			uniforms["attraction"] = float32(2)
		}
		p.Dispatch(groups, uniforms, buffers...)
	}
	for name, call := range everyCall(t.Context()) {
		if _, err := call(t.Context(), b); !errors.Is(err, errWrong) {
			t.Errorf("%s gave the error %v", name, err)
		}
	}
}

// Mesa 22's zink has been seen to run a shader with the uniforms of an earlier dispatch.
func TestStaleShortlistsAreAnErrorAndNoPanic(t *testing.T) {
	b := open(t)
	search := everyCall(t.Context())["Nearest"]
	must(search(t.Context(), b))
	b.launch = func(p *device.Program, groups int, uniforms device.Uniforms, buffers ...*device.Buffer) {
		uniforms["collect"] = false
		p.Dispatch(groups, uniforms, buffers...)
	}
	if _, err := search(t.Context(), b); !errors.Is(err, errWrong) {
		t.Errorf("got the error %v", err)
	}
}

// asHardware has the engine treat a software rasteriser as a GPU.
type asHardware struct{ *Backend }

func (asHardware) Software() bool { return false }

func TestSkippedWorkFallsBackUnlessTheGPUWasDemanded(t *testing.T) {
	x, options := table(200, 3, normal), compute.Options{Method: compute.Isomap, K: 10}
	want, b := must(compute.Embed(t.Context(), x, options)), open(t)
	embed := func(policy compute.Policy, dispatch int) (*compute.Embedding, error) {
		dropDispatch(b, dispatch, noGroups)
		processor := compute.NewProcessor(policy, func() (compute.Device, error) { return asHardware{b}, nil })
		return must(compute.Prepare(t.Context(), x, compute.Config{Processor: processor})).Embed(t.Context(), options)
	}
	for dispatch := range 12 {
		if got := must(embed(compute.PreferGPU, dispatch)); got.Fallback != errDropped.Error() || !mat.Equal(got.Coords, want.Coords) {
			t.Errorf("without dispatch %d the fallback is %q, or the coordinates are not the CPU's", dispatch, got.Fallback)
		}
		if _, err := embed(compute.GPU, dispatch); !errors.Is(err, errDropped) {
			t.Errorf("without dispatch %d, demanding the GPU gave the error %v", dispatch, err)
		}
	}
}
