package diagnose

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/method"
	"github.com/unroll-app/unroll/compute/internal/pick"
	"github.com/unroll-app/unroll/compute/internal/quality"
	"github.com/unroll-app/unroll/compute/internal/threshold"
)

// checkTears looks for mutual pairs that the picture stretches far, where the data is thin
// enough to lie flat. Thicker data cannot keep all its neighbours near in any picture.
func checkTears(ctx context.Context, d *diagnosis) error {
	n := d.Problem.Len()
	if !d.Recipe.Settles || n <= method.JudgedK {
		return nil
	}
	dims, err := d.Problem.LocalDimension(ctx, d.Backend, method.JudgedK)
	if err != nil || dims > float64(d.params.Dims+1) {
		return err
	}
	pairs, err := d.mutualPairs(ctx)
	if err != nil || len(pairs) < method.JudgedK {
		return err
	}
	y := d.Layout.Coords
	length := func(i int) float64 { return floats.Distance(y.RawRowView(pairs[i][0]), y.RawRowView(pairs[i][1]), 2) }
	var sample []float64
	for _, i := range pick.Sample(len(pairs), quality.Probes) {
		sample = append(sample, length(i))
	}
	limit := max(threshold.TornRadii*quality.Radius(y), threshold.TornSteps*pick.Median(sample))
	torn := pick.Values(pairs, pick.Where(len(pairs), func(i int) bool { return length(i) > limit }))
	across := float64(len(pairs)) * math.Pow(float64(n), -1/dims)
	if float64(len(torn)) < max(method.JudgedK, threshold.TornShare*across) {
		return nil
	}
	f := Finding{Kind: Torn, Edges: pick.Edges(d.InputRow, torn), Remedy: d.cohesiveRemedy(), evident: true}
	for _, e := range f.Edges {
		f.Rows = append(f.Rows, e[:]...)
	}
	d.report(f, "The data is joined where the picture is not: %s of close neighbours, such as %s, lie far apart in it.",
		advice.Count(len(torn), "pair"), rowList(f.Edges[0][:]))
	return nil
}

// cohesiveRemedy ties each row to more neighbours, if there are enough, so that the picture holds together better.
func (d *diagnosis) cohesiveRemedy() *advice.Remedy {
	const growth = 3
	name := "k"
	if d.params.Perplexity > 0 {
		name = "perplexity"
	}
	now := d.params.Get(name)
	return d.remedy(d.params.With(name, max(now, min(max(growth*now, method.UsualK), float64(d.Problem.Len()/4)))))
}
