package compute

import (
	"context"
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/cpu"
)

var errLost = errors.New("the device was lost")

// fakeDevice computes on the CPU, and fails at one stage.
type fakeDevice struct {
	cpu.Backend
	software bool
	failsAt  string
}

func (fakeDevice) Description() string { return "Fake" }
func (d fakeDevice) Software() bool    { return d.software }
func (fakeDevice) Close()              {}

func (d fakeDevice) Geodesics(ctx context.Context, graph *sparse.CSR) (backend.Matrix, error) {
	if d.failsAt == "paths" {
		return nil, errLost
	}
	m, err := d.Backend.Geodesics(ctx, graph)
	if d.failsAt == "product" {
		m = lostMatrix{m}
	}
	return m, err
}

type lostMatrix struct{ backend.Matrix }

func (lostMatrix) Apply(context.Context, []float64, []float64) error { return errLost }

// flat returns rows that fill the given number of dimensions.
func flat(rows, columns, dimensions int) *mat.Dense {
	random := rand.New(rand.NewPCG(1, 2))
	x := mat.NewDense(rows, columns, nil)
	x.Apply(func(_, j int, _ float64) float64 {
		if j < dimensions {
			return random.Float64()
		}
		return 0
	}, x)
	return x
}

func TestWhereWorkRuns(t *testing.T) {
	x, options := flat(200, 3, 2), Options{Method: Isomap, K: 10}
	want, err := Embed(t.Context(), x, options)
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		policy          Policy
		device          fakeDevice
		opens, fellBack bool
		backend         string // empty for a failure
	}{
		"small work":             {policy: Auto, backend: "cpu"},
		"no GPU wanted":          {policy: CPU, backend: "cpu"},
		"hardware":               {policy: PreferGPU, opens: true, backend: "gpu"},
		"software":               {policy: PreferGPU, device: fakeDevice{software: true}, opens: true, backend: "cpu"},
		"software, forced":       {policy: GPU, device: fakeDevice{software: true}, opens: true, backend: "gpu"},
		"failure":                {policy: PreferGPU, device: fakeDevice{failsAt: "paths"}, opens: true, fellBack: true, backend: "cpu"},
		"failure while solving":  {policy: PreferGPU, device: fakeDevice{failsAt: "product"}, opens: true, fellBack: true, backend: "cpu"},
		"failure, with no other": {policy: GPU, device: fakeDevice{failsAt: "paths"}, opens: true},
	} {
		t.Run(name, func(t *testing.T) {
			opened := false
			processor := NewProcessor(c.policy, func() (Device, error) { opened = true; return c.device, nil })
			defer processor.Close()
			d, err := Prepare(t.Context(), x, Config{Processor: processor})
			if err != nil {
				t.Fatal(err)
			}
			got, err := d.Embed(t.Context(), options)
			switch {
			case opened != c.opens:
				t.Errorf("opened the device: %t", opened)
			case c.backend == "":
				if !errors.Is(err, errLost) {
					t.Errorf("got %v, want the device's failure", err)
				}
			case err != nil:
				t.Error(err)
			case got.Backend != c.backend || strings.Contains(got.Fallback, errLost.Error()) != c.fellBack:
				t.Errorf("ran on %s, with fallback %q", got.Backend, got.Fallback)
			case !mat.Equal(got.Coords, want.Coords):
				t.Error("the coordinates differ from the CPU's")
			}
		})
	}
}

func TestLargeSearchesGoToTheDeviceUnlessATreeSuits(t *testing.T) {
	for _, c := range []struct {
		policy              Policy
		queries, dimensions int
		want                bool
	}{
		{Auto, 12_000, 30, false},
		{Auto, 1_000_000, 30, true},
		{Auto, 1_000_000, 2, false},
		{PreferGPU, 100, 2, true},
		{PreferGPU, 12_000, 30, true},
		{PreferGPU, 12_000, 3, false},
	} {
		r := &router{processor: NewProcessor(c.policy, nil)}
		if got := r.wantsSearch(t.Context(), backend.Points{X: flat(12_000, 30, c.dimensions)}, c.queries); got != c.want {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}
