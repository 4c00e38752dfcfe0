//go:build cgo

package gpu

import (
	"context"
	"flag"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/unroll-app/unroll/compute/dataset"
	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/cpu"
	"github.com/unroll-app/unroll/compute/internal/neighbors"
)

var tableFile = flag.String("table", "", "the `file` that BenchmarkTable searches")

const benchK = 12

// BenchmarkTable times an exact search of -table, from the host's memory and
// back, checks it against the CPU's, and times how soon a cancel ends it.
func BenchmarkTable(b *testing.B) {
	if *tableFile == "" {
		b.Skip("no -table")
	}
	p := backend.Points{X: must(dataset.Read(b.Context(), *tableFile, dataset.ReadOptions{Standardize: new(false)})).X}
	device := open(b)
	start := time.Now()
	want := must(cpu.Backend{}.Nearest(b.Context(), p, nil, benchK))
	onCPU := time.Since(start)

	var times, delays []time.Duration
	for b.Loop() {
		start = time.Now()
		got := must(device.Nearest(b.Context(), p, nil, benchK))
		times = append(times, time.Since(start))
		if !slices.Equal(got.Index, want.Index) || !slices.Equal(got.Distance, want.Distance) {
			b.Fatal("the back ends disagree")
		}
	}
	median := slices.Sorted(slices.Values(times))[len(times)/2]
	for tenths := range time.Duration(10) {
		ctx, cancel := context.WithTimeout(b.Context(), median*tenths/10)
		_, _ = device.Nearest(ctx, p, nil, benchK)
		deadline, _ := ctx.Deadline()
		delays = append(delays, time.Since(deadline))
		cancel()
	}
	for unit, t := range map[string]time.Duration{"median": median, "first": times[0], "cpu": onCPU, "cancel": slices.Max(delays)} {
		b.ReportMetric(t.Seconds(), unit+"-s")
	}
}

// BenchmarkStages times each stage on both back ends, with the device already open.
// A matrix is made and then multiplied about as often as an eigensolver would.
func BenchmarkStages(b *testing.B) {
	ctx, device := b.Context(), open(b)
	use := func(m backend.Matrix) {
		defer m.Release()
		vectors := slices.Repeat([]float64{1}, vectorsPerPass*m.Size())
		for range 10 {
			must(0, m.Apply(ctx, make([]float64, len(vectors)), vectors))
		}
	}
	for _, spec := range []dataset.Spec{
		{Name: "classic", N: 1000}, {Name: "classic", N: 3500}, {Name: "classic", N: 10000},
		{Name: "mnist", N: 1000}, {Name: "mnist", N: 3500}, {Name: "mnist", N: 10000},
	} {
		p := backend.Points{X: must(dataset.Generate(b.Context(), spec)).X}
		graph := must(neighbors.Graph(ctx, must(cpu.Backend{}.Nearest(ctx, p, nil, benchK))))
		for _, stage := range []struct {
			name string
			run  func(on backend.Backend)
		}{
			{"neighbours", func(on backend.Backend) { must(on.Nearest(ctx, p, nil, benchK)) }},
			{"kernel", func(on backend.Backend) {
				use(must(on.Pairwise(ctx, p, backend.Entry{Form: backend.GaussianMinusOne, Sigma2: 50})))
			}},
			{"paths", func(on backend.Backend) { use(must(on.Geodesics(ctx, graph))) }},
		} {
			for _, on := range []backend.Backend{cpu.Backend{}, device} {
				b.Run(fmt.Sprintf("%s/%s/%d/%s", stage.name, spec.Name, spec.N, on.Name()), func(b *testing.B) {
					stage.run(on)
					for b.Loop() {
						stage.run(on)
					}
				})
			}
		}
	}
}
