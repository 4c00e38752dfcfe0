package inspect

import (
	"context"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/quality"
)

type plots struct {
	spectrum  []float64
	pairs     workspace.Derived[pairsKey, *measured]
	shepard   workspace.Derived[shepardKey, *Shepard]
	residuals workspace.Derived[coordsKey, []float64]
	dimension workspace.Derived[*workspace.Sample, float64]
	heat      workspace.Derived[heatKey, *Heat]
	rnx       map[string]*workspace.Derived[coordsKey, *quality.RNX] // by view ID
}

type pairsKey struct {
	result *workspace.Result
	graph  *compute.Embedding
}

// measured is the distances that all plots draw on, with what they were measured for.
type measured struct {
	*quality.Pairs
	pairsKey
}

// fromPairs asks d for a value that work makes from the Subject's distances.
// Plots wait for all views, so that they never slow a step through the levels.
func fromPairs[K comparable, V any](in *Inspector, d *workspace.Derived[K, V], key func(*measured) K, work func(context.Context, K) (V, error)) Answer[V] {
	subject := pairsKey{in.Subject(), in.lender(hasGraph)}
	if subject.result == nil || !in.w.Ready() {
		return Answer[V]{Value: d.Last()}
	}
	pairs := ask(in, &in.plots.pairs, subject, subject.measure)
	if !pairs.Ready {
		return Answer[V]{Value: d.Last(), Err: pairs.Err}
	}
	k := key(pairs.Value)
	return ask(in, d, k, func(ctx context.Context) (V, error) { return work(ctx, k) })
}

func (k pairsKey) measure(ctx context.Context) (*measured, error) {
	var graph *sparse.CSR
	if k.graph != nil {
		graph = k.graph.Graph()
	}
	pairs, err := k.result.Sample.Engine.Pairs(ctx, k.result.Coords, graph)
	return &measured{pairs, k}, err
}

// Sampled returns the number of rows that the plots draw on, or 0 if that is all of them.
func (in *Inspector) Sampled() int {
	if m := in.plots.pairs.Last(); m != nil && len(m.Rows) < m.Total {
		return len(m.Rows)
	}
	return 0
}

// Shepard sets pairs' distances in the input against those in the embedding.
type Shepard struct {
	Input, Embedded []float64
	Correlation     float64
	// Geodesic says that Input runs through a graph, and HasGraph that it could.
	Geodesic, HasGraph bool
}

type shepardKey struct {
	*measured
	direct bool
}

// Shepard returns the Subject's diagram, of geodesic distances if some view has a graph and direct is not set.
func (in *Inspector) Shepard(direct bool) Answer[*Shepard] {
	return fromPairs(in, &in.plots.shepard, func(m *measured) shepardKey { return shepardKey{m, direct} }, plotShepard)
}

func plotShepard(_ context.Context, k shepardKey) (*Shepard, error) {
	const dots = 1200
	s, distances := &Shepard{HasGraph: k.Geodesic != nil}, k.Direct
	if s.Geodesic = s.HasGraph && !k.direct; s.Geodesic {
		distances = k.Geodesic
	}
	pairs, embedded := k.Shepard(distances, k.result.Coords, dots)
	s.Embedded, s.Correlation = embedded, quality.Correlation(pairs, embedded)
	for _, pair := range pairs {
		s.Input = append(s.Input, pair.Distance)
	}
	return s, nil
}

type coordsKey struct {
	*measured
	coords *mat.Dense
}

// RNX returns the R_NX curve of any embedding's view.
func (in *Inspector) RNX(v *workspace.View) Answer[*quality.RNX] {
	d := byView(&in.plots.rnx, v)
	if !in.current(v) {
		return Answer[*quality.RNX]{Value: d.Last(), Err: v.Err}
	}
	return fromPairs(in, d, func(m *measured) coordsKey { return coordsKey{m, v.Result.Coords} }, plotRNX)
}

// plotRNX keeps as many sizes as a logarithmic axis can show.
func plotRNX(ctx context.Context, k coordsKey) (*quality.RNX, error) {
	full, err := k.RNX(ctx, k.coords)
	if err != nil {
		return nil, err
	}
	curve := &quality.RNX{Area: full.Area}
	for i := 0; i < len(full.K); i += 1 + i/6 {
		curve.K, curve.R = append(curve.K, full.K[i]), append(curve.R, full.R[i])
	}
	return curve, nil
}

// Spectrum returns the Subject's leading eigenvalues: none for another tool's coordinates.
func (in *Inspector) Spectrum() Answer[[]float64] {
	v := in.w.Focused()
	if in.Subject() != nil && v.Result.Embedding == nil {
		return Answer[[]float64]{Ready: true}
	}
	var a Answer[[]float64]
	if in.Subject() != nil && in.w.Ready() {
		var e *compute.Embedding
		if e, a.Err = in.w.Extended(v); e != nil {
			in.plots.spectrum, a.Ready = e.Eigenvalues, true
		}
	}
	a.Value = in.plots.spectrum
	return a
}

// ResidualVariance returns the Subject's residual variance in 1, 2 and more dimensions.
func (in *Inspector) ResidualVariance() Answer[[]float64] {
	if spectrum := in.Spectrum(); !spectrum.Ready {
		return Answer[[]float64]{Value: in.plots.residuals.Last(), Err: spectrum.Err}
	}
	coords := in.Subject().Coords
	if e, _ := in.w.Extended(in.w.Focused()); e != nil {
		coords = e.Coords
	}
	return fromPairs(in, &in.plots.residuals, func(m *measured) coordsKey { return coordsKey{m, coords} }, plotResiduals)
}

// plotResiduals judges a method by its own graph's distances, and one that has none by direct ones.
func plotResiduals(_ context.Context, k coordsKey) ([]float64, error) {
	pairs := *k.Pairs
	if k.graph != k.result.Embedding {
		pairs.Geodesic = nil
	}
	return pairs.ResidualVariance(k.coords), nil
}

// Dimension estimates the data's intrinsic dimension from distances between neighbours.
func (in *Inspector) Dimension() Answer[float64] {
	s := in.w.Sample
	if s == nil || !in.w.Ready() {
		return Answer[float64]{Value: in.plots.dimension.Last()}
	}
	return ask(in, &in.plots.dimension, s, s.Engine.IntrinsicDimension)
}
