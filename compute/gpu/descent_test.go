//go:build cgo

package gpu

import (
	"errors"
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/shaders/device"
)

// Two descents drift apart, so whole pictures can only be compared by their scores.
func TestWholePicturesScoreAsOnTheCPU(t *testing.T) {
	x, b := table(200, 4, normal), open(t)
	prepare := func(policy compute.Policy) *compute.Data {
		processor := compute.NewProcessor(policy, func() (compute.Device, error) { return asHardware{b}, nil })
		return must(compute.Prepare(t.Context(), x, compute.Config{Processor: processor}))
	}
	for _, o := range []compute.Options{{Method: compute.TSNE, Perplexity: 10, Dims: 3}, {Method: compute.UMAP}} {
		host := prepare(compute.CPU)
		want, got := must(host.Embed(t.Context(), o)), must(prepare(compute.GPU).Embed(t.Context(), o))
		score := func(e *compute.Embedding) float64 {
			return must(host.Score(t.Context(), e.Coords, compute.Truth{})).Trustworthiness
		}
		if mat.Equal(got.Coords, want.Coords) || math.Abs(score(got)-score(want)) > 0.03 {
			t.Errorf("%s has a trustworthiness of %.4f on the device and %.4f on the CPU", o.Method, score(got), score(want))
		}

		moves := 0
		b.launch = func(p *device.Program, groups int, uniforms device.Uniforms, buffers ...*device.Buffer) {
			if _, move := uniforms["rate"]; move {
				moves++
			}
			if moves < 25 {
				p.Dispatch(groups, uniforms, buffers...)
			}
		}
		if _, err := prepare(compute.GPU).Embed(t.Context(), o); !errors.Is(err, errDropped) {
			t.Errorf("%s on a device that stopped gave the error %v", o.Method, err)
		}
		moves = 0
		if e := must(prepare(compute.PreferGPU).Embed(t.Context(), o)); e.Fallback == "" || !mat.Equal(e.Coords, want.Coords) {
			t.Errorf("%s did not fall back to the CPU's picture", o.Method)
		}
		b.launch = (*device.Program).Dispatch
	}
}
