package inspect

import (
	"context"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
)

type plots struct {
	spectrum  []float64
	pairs     workspace.Derived[pairsKey, *compute.Pairs]
	pairsOf   *workspace.Sample
	shepard   workspace.Derived[shepardKey, *Shepard]
	residuals workspace.Derived[coordsKey, []float64]
	dimension workspace.Derived[*workspace.Sample, float64]
	heat      workspace.Derived[heatKey, []HeatMap]
	// rnx holds each view's curve, by its ID.
	rnx map[string]*workspace.Derived[coordsKey, *compute.RNX]
	// others holds the residual variances of the views that are not focused, by their IDs.
	others map[string]*workspace.Derived[*workspace.Result, []float64]
}

// pairsKey is all that the distances depend on, so that methods with one graph share them.
type pairsKey struct {
	sample *workspace.Sample
	// file is set for another tool's result, which may leave rows out.
	file *workspace.Result
	// graph holds only the options that shape the neighbour graph.
	graph compute.Options
}

// pairDistances is the distances that all plots draw on, with the Subject and the embedding whose graph they follow.
type pairDistances struct {
	*compute.Pairs
	result *workspace.Result
	graph  *compute.Embedding
}

// mayPlot reports whether there is a Subject to plot now. Plots wait for all views, so that
// they never slow a step through the levels, but not on large data, where some may take minutes.
func (in *Inspector) mayPlot() bool {
	return in.Subject() != nil && (in.w.Grid.Ready() || in.w.Large() && !in.w.Grid.Focused().Stale)
}

// fromPairs asks d for a value that work makes from the Subject's distances.
func fromPairs[K comparable, V any](in *Inspector, d *workspace.Derived[K, V], key func(pairDistances) K, work func(context.Context, K) (V, error)) Answer[V] {
	if !in.mayPlot() {
		return Answer[V]{Value: d.Last()}
	}
	pairs := in.distances()
	if !pairs.Ready {
		return Answer[V]{Value: d.Last(), Err: pairs.Err}
	}
	k := key(pairs.Value)
	return derive(in, d, k, func(ctx context.Context) (V, error) { return work(ctx, k) })
}

// distances asks for the distances among the Subject's rows. There must be a Subject.
func (in *Inspector) distances() Answer[pairDistances] {
	m := pairDistances{result: in.Subject(), graph: in.embeddingWith(hasGraph)}
	a := derive(in, &in.plots.pairs, m.key(), m.measure)
	m.Pairs = a.Value
	in.plots.pairsOf = m.result.Sample
	return Answer[pairDistances]{Value: m, Ready: a.Ready, Err: a.Err}
}

func (m pairDistances) key() pairsKey {
	key := pairsKey{sample: m.result.Sample}
	if m.result.Embedding == nil {
		key.file = m.result
	}
	if m.graph != nil {
		o := m.graph.Options
		key.graph = compute.Options{K: o.K, Radius: o.Radius, Repair: o.Repair}
	}
	return key
}

func (m pairDistances) measure(ctx context.Context) (*compute.Pairs, error) {
	var graph *sparse.CSR
	if m.graph != nil {
		graph = m.graph.Graph()
	}
	return m.result.Sample.Engine.Pairs(ctx, m.result.Coords, graph)
}

// Sampled returns the number of rows that the plots draw on, and of those from which
// exact geodesics start. Each is 0 if none is left out.
func (in *Inspector) Sampled() (rows, searched int) {
	if p := in.plots.pairs.Last(); p != nil && len(p.Rows) < p.Total {
		return len(p.Rows), p.Searched()
	}
	return 0, 0
}

// Shepard sets pairs' distances in the input against those in the embedding.
type Shepard struct {
	Input, Embedded []float64
	Correlation     float64
	// Geodesic says that Input runs through a graph, and HasGraph that it could.
	Geodesic, HasGraph bool
}

type shepardKey struct {
	pairDistances
	direct bool
}

// Shepard returns the Subject's diagram, of geodesic distances if some view has a graph and direct is not set.
func (in *Inspector) Shepard(direct bool) Answer[*Shepard] {
	return fromPairs(in, &in.plots.shepard, func(m pairDistances) shepardKey { return shepardKey{m, direct} }, plotShepard)
}

func plotShepard(_ context.Context, k shepardKey) (*Shepard, error) {
	const dots = 1200
	s := &Shepard{HasGraph: k.Geodesic != nil}
	distances := k.Direct
	if s.Geodesic = s.HasGraph && !k.direct; s.Geodesic {
		distances = k.Geodesic
	}
	pairs, embedded := k.Shepard(distances, k.result.Coords, dots)
	s.Embedded = embedded
	s.Correlation = compute.Correlation(pairs, embedded)
	for _, pair := range pairs {
		s.Input = append(s.Input, pair.Distance)
	}
	return s, nil
}

type coordsKey struct {
	pairDistances
	coords *mat.Dense
}

// RNX returns the R_NX curve of any embedding's view.
func (in *Inspector) RNX(v *workspace.View) Answer[*compute.RNX] {
	d := byView(&in.plots.rnx, v)
	if !in.current(v) {
		return Answer[*compute.RNX]{Value: d.Last(), Err: v.Err}
	}
	return fromPairs(in, d, func(m pairDistances) coordsKey { return coordsKey{pairDistances{Pairs: m.Pairs}, v.Result.Coords} }, plotRNX)
}

// plotRNX keeps as many neighbourhood sizes as a logarithmic axis can show.
func plotRNX(ctx context.Context, k coordsKey) (*compute.RNX, error) {
	full, err := k.RNX(ctx, k.coords)
	if err != nil {
		return nil, err
	}
	curve := &compute.RNX{Area: full.Area}
	for i := 0; i < len(full.K); i += 1 + i/6 {
		curve.K, curve.R = append(curve.K, full.K[i]), append(curve.R, full.R[i])
	}
	return curve, nil
}

// extendedEmbedding returns the Subject's embedding with as many eigenvectors as the plots show, or nil while there is none to plot.
// Large data takes long to get more, so its own stand in meanwhile, and partial is set.
func (in *Inspector) extendedEmbedding() (e *compute.Embedding, partial bool, err error) {
	if !in.mayPlot() || in.Subject().Embedding == nil {
		return nil, false, nil
	}
	// The solve would hold up the distances, which give all the other plots far sooner.
	if e = in.Subject().Extended(); e == nil && (!in.w.Large() || !in.distances().pending()) {
		e, err = in.w.Grid.Extended(in.w.Grid.Focused())
	}
	if e == nil && err == nil && in.w.Large() {
		return in.Subject().Embedding, true, nil
	}
	return e, false, err
}

// Spectrum returns the Subject's leading eigenvalues: none for another tool's coordinates.
func (in *Inspector) Spectrum() Answer[[]float64] {
	if r := in.Subject(); r != nil && r.Embedding == nil {
		return Answer[[]float64]{Ready: true}
	}
	e, partial, err := in.extendedEmbedding()
	if e != nil {
		in.plots.spectrum = e.Eigenvalues
	}
	return Answer[[]float64]{Value: in.plots.spectrum, Ready: e != nil, Partial: partial, Err: err}
}

// ResidualVariance returns the Subject's residual variance in 1, 2 and more dimensions.
func (in *Inspector) ResidualVariance() Answer[[]float64] {
	spectrum := in.Spectrum()
	if !spectrum.Ready {
		return Answer[[]float64]{Value: in.plots.residuals.Last(), Err: spectrum.Err}
	}
	coords := in.Subject().Coords
	if e, _, _ := in.extendedEmbedding(); e != nil {
		coords = e.Coords
	}
	a := fromPairs(in, &in.plots.residuals, func(m pairDistances) coordsKey { return coordsKey{m, coords} }, plotResiduals)
	a.Partial = spectrum.Partial
	return a
}

// plotResiduals judges a method by its own graph's distances, and one that has none by direct ones.
func plotResiduals(_ context.Context, k coordsKey) ([]float64, error) {
	pairs := *k.Pairs
	if k.graph != k.result.Embedding {
		pairs.Geodesic = nil
	}
	return pairs.ResidualVariance(k.coords), nil
}

// ResidualVariances returns the residual variances of every embedding, in the order of the grid.
// They are computed one after another, the focused one first, and those still to come are not Ready.
func (in *Inspector) ResidualVariances() (all []Answer[[]float64]) {
	focused := in.ResidualVariance()
	busy := focused.pending() || focused.Partial
	for _, v := range in.w.Grid.Views {
		d := byView(&in.plots.others, v)
		r := v.Result
		a := Answer[[]float64]{Value: d.Last(), Err: v.Err}
		if v == in.w.Grid.Focused() {
			a = focused
		} else if !v.Stale && in.current(v) && !busy {
			a = derive(in, d, r, func(ctx context.Context) ([]float64, error) { return residualsOf(ctx, r) })
			busy = a.pending()
		}
		all = append(all, a)
	}
	return all
}

// residualsOf does for any result what ResidualVariance does with the distances that the Subject's plots share.
func residualsOf(ctx context.Context, r *workspace.Result) ([]float64, error) {
	m := pairDistances{result: r}
	coords := r.Coords
	if e := r.Embedding; e != nil {
		extended, err := e.Extended(ctx, workspace.Eigenvectors)
		if err != nil {
			return nil, err
		}
		if coords = extended.Coords; hasGraph(e.Options) {
			m.graph = e
		}
	}
	pairs, err := m.measure(ctx)
	if err != nil {
		return nil, err
	}
	return pairs.ResidualVariance(coords), nil
}

// Dimension estimates the data's intrinsic dimension from distances between neighbours.
func (in *Inspector) Dimension() Answer[float64] {
	s := in.w.Sample
	if s == nil || !in.w.Grid.Ready() && !in.mayPlot() {
		return Answer[float64]{Value: in.plots.dimension.Last()}
	}
	return derive(in, &in.plots.dimension, s, s.Engine.IntrinsicDimension)
}
