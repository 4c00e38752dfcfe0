package diagnose

import (
	"context"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/method"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

func checkShortCircuits(ctx context.Context, d *diagnosis) error {
	p := d.params
	if d.Recipe.Links == method.AllPairs || d.Recipe.Links == method.ByAffinity || d.kernelSpansData() || d.Solution.Graph != nil && len(d.Solution.Graph.Removed) > 0 {
		return nil
	}
	// They bend geodesics even where every neighbour is kept. Any other method shows their harm.
	if !d.Recipe.Geodesic && d.needsNoMore() {
		return nil
	}
	params := p
	if d.Recipe.Links == method.ByKernel {
		params.K = method.JudgedK
	}
	edges, err := d.Problem.Jumps(ctx, d.Backend, params)
	if err != nil || len(edges) == 0 || p.Sigma2 > 0 && !d.Problem.Leaks(edges, p.Sigma2) {
		return err
	}

	f := Finding{Kind: ShortCircuit, Edges: pick.Edges(d.InputRow, edges)}
	for _, e := range f.Edges {
		f.Rows = append(f.Rows, e[:]...)
	}
	const symptom = "Parts of the data that lie side by side are joined by at least %s, such as between %s, so the embedding folds."
	count := advice.Count(len(edges), "short circuit")
	example := rowList(f.Edges[0][:])
	if d.Recipe.Links == method.ByGraph {
		f.Remedy = &advice.Remedy{Label: "Remove the short circuits", Param: "repair", Value: 1}
	} else {
		usual, err := d.chooser().WithUsualSigma2(ctx, d.params)
		if err != nil {
			return err
		}
		if usual.Sigma2 < p.Sigma2 {
			f.Remedy = d.remedy(usual)
		}
	}
	d.report(f, symptom, count, example)
	return nil
}
