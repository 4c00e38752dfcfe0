package diagnose

import (
	"context"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/method"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

func checkPieces(ctx context.Context, d *diagnosis) error {
	if d.Solution.Pieces == 1 {
		return nil
	}
	remedy, err := d.joiningRemedy(ctx, d.Solution.Pieces)
	rows := pick.Where(len(d.DistinctOf), func(row int) bool { return d.DistinctOf[row] >= 0 && d.Solution.Piece[d.DistinctOf[row]] > 0 })
	cause := "Each sizeable piece is embedded by itself"
	if d.Recipe.Settles {
		cause = "The pieces only push each other away"
	}
	d.report(Finding{Kind: Disconnected, Rows: rows, Remedy: remedy, evident: true},
		"The graph is in %d pieces, with %s outside the largest. %s, so distances between pieces mean nothing.",
		d.Solution.Pieces, advice.Count(len(rows), "row"), cause)
	return err
}

func checkClosedGroups(ctx context.Context, d *diagnosis) error {
	p := d.params
	if d.Recipe.Loose == "" || p.K == 0 {
		return nil
	}
	groups, err := d.chooser().Groups(ctx, p.K)
	if err != nil || groups <= d.Solution.Pieces {
		return err
	}
	remedy, err := d.joiningRemedy(ctx, groups)
	d.report(Finding{Kind: ClosedGroups, Remedy: remedy},
		"%d groups of rows list only each other as neighbours. %s can move each at no cost, so its answer is arbitrary.", groups, d.Recipe.Title)
	return err
}

// joiningRemedy returns a setting that leaves fewer groups of rows, if one is near.
func (d *diagnosis) joiningRemedy(ctx context.Context, groups int) (*advice.Remedy, error) {
	p := d.params
	if p.Sigma2 > 0 {
		usual, err := d.chooser().WithUsualSigma2(ctx, d.params)
		if err != nil || usual.Sigma2 > p.Sigma2 {
			return d.remedy(usual), err
		}
	}
	switch {
	case p.Radius > 0:
		spacing, err := d.Problem.Spacing(ctx, d.Backend)
		if err != nil {
			return nil, err
		}
		p.Radius = max(2*p.Radius, spacing)
	case p.K > 0 && (p.K < method.UsualK || d.Problem.Len() <= method.ExactLimit): // Otherwise the search would take as long as the fit.
		k, err := d.chooser().CohesiveK(ctx, min(max(p.K, d.Recipe.SteadyK(p.Dims)), d.Problem.Len()-1))
		if err != nil {
			return nil, err
		}
		if fewer, err := d.chooser().Groups(ctx, k); err != nil || fewer >= groups {
			return nil, err
		}
		p.K = k
	}
	return d.remedy(p), nil
}
