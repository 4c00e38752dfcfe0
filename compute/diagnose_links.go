package compute

import (
	"context"
	"math"
	"slices"

	"github.com/unroll-app/unroll/compute/internal/method"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// These checks look at what ties the rows together: the graph or the kernel.

func (x *exam) checkKernel(ctx context.Context) error {
	const (
		faint = 0.25 // a row's weight on all the others, its own being 1
		flat  = 0.9  // the mean weight at which Kernel PCA is just PCA
		broad = 0.02 // the mean weight at which a walk ignores the shape of the data
		blunt = 0.97 // if even its nearest neighbour gets this much
		odd   = 12   // times the default, before the width is blamed
	)
	o, d := x.Options, x.data
	if o.Sigma2 == 0 || o.Method == KernelPCA && math.Abs(math.Log(o.Sigma2/d.globalSigma2())) < math.Log(odd) {
		return nil
	}
	sum, largest, err := d.problem.KernelRow(ctx, x.backend, d.params(o).Sigma2)
	mean := sum / float64(d.problem.Len()-1)
	tooWide := o.Method == KernelPCA && mean > flat || o.Method == Diffusion && mean > broad && largest > blunt
	if err != nil || sum >= faint && !tooWide {
		return err
	}
	usual, err := x.usualSigma2(ctx)
	switch {
	case err != nil:
		return err
	case sum < faint && usual.Sigma2 > 2*o.Sigma2:
		x.report(Finding{Kind: NarrowKernel, Remedy: x.remedy(usual)},
			"The kernel is too narrow: a typical row gives all the others together a weight of %.2g, and itself 1, so the coordinates pick out chance clumps.", sum)
	case tooWide && o.Sigma2 > odd*usual.Sigma2:
		x.report(Finding{Kind: WideKernel, Remedy: x.remedy(usual)},
			"The kernel is too wide: a typical row reaches %.0f%% of the data in one step, so the result follows straight lines, as PCA does.", 100*mean)
	}
	return nil
}

// usualSigma2 returns the embedding's options with the default σ².
func (x *exam) usualSigma2(ctx context.Context) (o Options, err error) {
	if o = x.Options; o.Method == KernelPCA {
		o.Sigma2 = x.data.globalSigma2()
	} else {
		o.Sigma2, err = x.data.localSigma2(ctx, x.backend)
	}
	return o, err
}

// kernelSpansData says whether the fit's kernel links most pairs of rows. Such a
// fit has no use for a neighbour search, which would cost as much again.
func (x *exam) kernelSpansData() bool {
	const varianceShare = 1.0 / 16
	return x.recipe.Links != method.ByGraph && x.Options.Sigma2 > varianceShare*x.data.globalSigma2()
}

func (x *exam) checkPieces(ctx context.Context) error {
	if x.Pieces == 1 {
		return nil
	}
	remedy, err := x.joiningRemedy(ctx, x.Pieces)
	rows := pick.Where(len(x.Piece), func(row int) bool { return x.Piece[row] > 0 })
	x.report(Finding{Kind: Disconnected, Rows: rows, Remedy: remedy},
		"The graph is in %d pieces, with %s outside the largest. Each sizeable piece is embedded by itself, so distances between pieces mean nothing.",
		x.Pieces, counted(len(rows), "row"))
	return err
}

// joiningRemedy returns a setting that leaves fewer groups of rows, if one is near.
func (x *exam) joiningRemedy(ctx context.Context, groups int) (*Remedy, error) {
	o, d := x.Options, x.data
	if o.Sigma2 > 0 {
		usual, err := x.usualSigma2(ctx)
		if err != nil || usual.Sigma2 > 1.1*o.Sigma2 {
			return x.remedy(usual), err
		}
	}
	switch {
	case o.Radius > 0:
		const enough, share = 6, 0.99 // so many neighbours, for this share of the rows
		nb, err := d.problem.Neighbors(ctx, x.backend, min(enough, d.problem.Len()-1))
		if err != nil {
			return nil, err
		}
		lengths := slices.Sorted(slices.Values(nb.Distance))
		o.Radius = max(d.widened(o).Radius, d.unit*lengths[int((1-(1-share)/enough)*float64(len(lengths)-1))])
	case o.K > 0 && (o.K < usualK || d.problem.Len() <= method.ExactLimit): // else the search would take as long as the fit
		k, err := d.cohesiveK(ctx, x.backend, o.Method, min(max(o.K, leastK(o, x.recipe)), d.problem.Len()-1))
		if err != nil {
			return nil, err
		}
		if fewer, err := d.groups(ctx, x.backend, o.Method, k); err != nil || fewer >= groups {
			return nil, err
		}
		o.K = k
	}
	return x.remedy(o), nil
}

func (x *exam) checkClosedGroups(ctx context.Context) error {
	o := x.Options
	if o.Method != LLE || o.K == 0 {
		return nil
	}
	groups, err := x.data.groups(ctx, x.backend, LLE, o.K)
	if err != nil || groups <= x.Pieces {
		return err
	}
	remedy, err := x.joiningRemedy(ctx, groups)
	x.report(Finding{Kind: ClosedGroups, Remedy: remedy},
		"%d groups of rows list only each other as neighbours. LLE can move each at no cost, so its answer is arbitrary.", groups)
	return err
}

func (x *exam) checkShortCircuits(ctx context.Context) error {
	o, d := x.Options, x.data
	if x.recipe.Links == method.AllPairs || x.kernelSpansData() || len(x.Removed) > 0 {
		return nil
	}
	params := d.params(o)
	if o.Method == Diffusion {
		params.K = method.JudgedK
	}
	edges, err := d.problem.ShortCircuits(ctx, x.backend, params)
	if err == nil && len(edges) == 0 {
		edges, err = d.problem.LayerCrossings(ctx, x.backend, params)
	}
	if err != nil || len(edges) == 0 || o.Sigma2 > 0 && d.leak(edges, o.Sigma2) <= harmlessLeak {
		return err
	}

	f := Finding{Kind: ShortCircuit, Edges: d.inputEdges(edges)}
	for _, e := range f.Edges {
		f.Rows = append(f.Rows, e[:]...)
	}
	const symptom = "Parts of the data that lie side by side are joined by at least %s, such as between %s, so the embedding folds."
	count, example := counted(len(edges), "short circuit"), rowList(f.Edges[0][:])
	if o.Method != Diffusion {
		f.Remedy = &Remedy{Label: "Remove the short circuits", Param: "repair", Value: 1}
	} else {
		usual, err := x.usualSigma2(ctx)
		if err != nil {
			return err
		}
		if usual.Sigma2 < o.Sigma2/sigma2Step {
			f.Remedy = x.remedy(usual)
		}
	}
	x.report(f, symptom, count, example)
	return nil
}
